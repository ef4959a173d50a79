"""Small videos for the tests, rendered on the spot."""

from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

SHARED_MEDIA = Path(__file__).parents[2] / "shared" / "media"


def shared(name):
    """A real film from the folder beside the checkout. Skips the test where there is none."""
    if not (SHARED_MEDIA / name).exists():
        pytest.skip(f"needs ../shared/media/{name}")
    return SHARED_MEDIA / name


def encode(
    path,
    pictures,
    *,
    rate=24,
    times=None,
    codec="libx264",
    pix_fmt="yuv420p",
    options=None,
    muxing=None,
    prepare=lambda stream: None,
):
    """Write RGB pictures as a video. `times` counts in frames, and may skip or start late."""
    with av.open(str(path), "w", container_options=muxing or {}) as container:
        stream = container.add_stream(codec, rate=rate, options=options or {})
        for number, picture in enumerate(pictures):
            if number == 0:
                stream.height, stream.width = picture.shape[:2]
                stream.pix_fmt = pix_fmt
                stream.thread_count = 1
                prepare(stream)
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24")
            frame.pts = number if times is None else times[number]
            frame.time_base = 1 / Fraction(rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def growing(path, small, large):
    """A transport stream whose frames change size after a second."""
    parts = [
        encode(path, shot(0, 24, size), times=range(start, start + 24)).read_bytes()
        for start, size in [(24, small), (48, large)]
    ]
    path.write_bytes(b"".join(parts))
    return path


def without_mxf_index(path):
    """The file, with the keys of its index segments changed to ones that no reader knows."""
    key = bytes.fromhex("060e2b34025301010d01020101100100")
    path.write_bytes(path.read_bytes().replace(key, key[:-3] + b"\x7f\x7f\x00"))
    return path


def shot(seed, frames, size=(160, 96)):
    """A slow pan over coloured blotches, which differ with the seed."""
    width, height = size
    blotches = np.random.default_rng(seed).integers(0, 256, (6, 20, 3), np.uint8)
    scenery = cv2.resize(blotches, (2 * width, height), interpolation=cv2.INTER_CUBIC)
    for number in range(frames):
        yield np.roll(scenery, -number * width // 160, axis=1)[:, :width]


def film(path, seconds=10, shot_s=2, seed=0, size=(160, 96)):
    """A film at 24 frames a second, with a cut every `shot_s` and a keyframe every second."""
    frames, each = round(24 * seconds), round(24 * shot_s)
    pictures = (
        picture
        for start in range(0, frames, each)
        for picture in shot([seed, start], min(each, frames - start), size)
    )
    return encode(path, pictures, options={"g": "24", "preset": "veryfast"})
