"""Writes clips as an H.264 file, and says where each of them fell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TypedDict

import av
import cv2
import numpy as np

from benchmarks.credits.frames import BLACK, Clip, planes, window


class TrueSpan(TypedDict):
    type: str
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Encoding:
    width: int
    height: int
    """Clips that are less tall than this are letterboxed."""
    rate: Fraction
    gop_s: float
    keyframes_at_cuts: bool
    b_frames: int
    crf: int
    grain: float
    """The standard deviation of the noise, in levels of luma."""


def truth(clips: Sequence[Clip], rate: Fraction) -> list[TrueSpan]:
    """The clips' spans, to the frame. Neighbours that count alike are joined."""
    spans: list[TrueSpan] = []
    frames = 0
    for clip in clips:
        start_s = round(float(frames / rate), 3)
        frames += _frames(clip, rate)
        end_s = round(float(frames / rate), 3)
        if spans and spans[-1]["type"] == clip.type:
            spans[-1]["end_s"] = end_s
        elif spans and {spans[-1]["type"], clip.type} == {"black", "either"}:
            spans[-1].update({"type": "either", "end_s": end_s})
        else:
            spans.append({"type": clip.type, "start_s": start_s, "end_s": end_s})
    return spans


def encode(
    path: Path, clips: Sequence[Clip], how: Encoding, chapters: Sequence[tuple[str, float, float]]
) -> None:
    tuning = (
        f"keyint={round(how.gop_s * how.rate)}:scenecut={40 * how.keyframes_at_cuts}"
        f":bframes={how.b_frames}:threads=1"
    )
    options = {"preset": "ultrafast", "crf": str(how.crf), "x264-params": tuning}
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", how.rate, options)
        stream.width, stream.height, stream.pix_fmt = how.width, how.height, "yuv420p"
        container.set_chapters([
            {"id": i, "start": round(start_s * 1000), "end": round(end_s * 1000),
             "time_base": Fraction(1, 1000), "metadata": {"title": title}}
            for i, (title, start_s, end_s) in enumerate(chapters, 1)
        ])  # fmt: skip
        for pts, i420 in enumerate(_render(clips, how)):
            frame = av.VideoFrame.from_numpy_buffer(i420, "yuv420p")
            frame.pts = pts
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def _frames(clip: Clip, rate: Fraction) -> int:
    return max(1, int(clip.seconds * rate))


def _render(clips: Sequence[Clip], how: Encoding) -> Iterator[np.ndarray]:
    canvas = np.full((how.height * 3 // 2, how.width), BLACK[1], np.uint8)
    canvas[: how.height] = BLACK[0]
    rng = np.random.default_rng(0)
    noise = rng.normal(0, how.grain, (2 * how.height, how.width)).round().astype(np.int8)
    for clip in clips:
        for n in range(_frames(clip, how.rate)):
            # In the middle of the frame's time, so that rounding never shows a neighbour's page.
            luma, *chroma = clip.picture((n + 0.5) / float(how.rate))
            height = len(luma)
            if how.grain:
                grain = noise[rng.integers(how.height) :][:height]
                luma = cv2.add(luma, grain, dtype=cv2.CV_8U)
            holes = window(planes(canvas), 0, (how.height - height) // 2, how.width, height)
            for hole, plane in zip(holes, (luma, *chroma), strict=True):
                hole[:] = plane
            yield canvas
