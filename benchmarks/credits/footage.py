"""The pictures that stand for story: takes from real videos, or rendered landscapes."""

import re
import tempfile
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from random import Random

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw

from benchmarks.credits.frames import Frame, Overlay, Picture, frame_of, planes, window

WIDTH, HEIGHT = 640, 360
TAKE_S = 7

# Each take is decoded once and kept raw in a temporary file, where these two make 1.4 GB.
_RATE = 24
_MOST_TAKES = 24

_SUFFIXES = {".mp4", ".mkv", ".mov", ".webm", ".mpg", ".avi", ".ts"}


class Take:
    """`TAKE_S` seconds of a video, cropped to fill the frame."""

    def __init__(self, path: Path, start_s: float) -> None:
        self._path, self._start_s = path, start_s

    def __call__(self, t: float) -> Frame:
        return planes(self._frames[min(int(t * _RATE), len(self._frames) - 1)])

    @cached_property
    def _frames(self) -> np.ndarray:
        with tempfile.TemporaryFile() as file:
            shape = (TAKE_S * _RATE, HEIGHT * 3 // 2, WIDTH)
            frames = np.asarray(np.memmap(file, np.uint8, "w+", shape=shape))
        filled = 0
        with av.open(self._path) as container:
            start = (container.start_time or 0) + int(self._start_s * av.time_base)
            container.seek(start)
            for frame in container.decode(video=0):
                due = min(len(frames), int((frame.time - start / av.time_base) * _RATE + 1.5))
                if due > filled:
                    for plane, source in zip(planes(frames[filled]), _fill(frame), strict=True):
                        plane[:] = source
                    frames[filled + 1 : due] = frames[filled]
                    filled = due
                if filled == len(frames):
                    break
        return frames[:filled]


def _fill(frame: av.VideoFrame) -> Frame:
    scale = max(WIDTH / frame.width, HEIGHT / frame.height)
    width, height = (round(side * scale / 2) * 2 for side in (frame.width, frame.height))
    scaled = planes(frame.to_ndarray(width=width, height=height, format="yuv420p"))
    return window(scaled, (width - WIDTH) // 2, (height - HEIGHT) // 2, WIDTH, HEIGHT)


def takes(sources: Sequence[str]) -> list[Picture]:
    """Takes spread over each FOLDER, FILE or FILE:START-END, with the times in seconds."""
    ranges: list[tuple[Path, float, float]] = []
    for source in sources:
        if match := re.fullmatch(r"(.+):([\d.]+)-([\d.]+)", source):
            path = Path(match[1])
            ranges.append((path, float(match[2]), min(float(match[3]), _seconds(path))))
        elif Path(source).is_dir():
            videos = sorted(p for p in Path(source).iterdir() if p.suffix.lower() in _SUFFIXES)
            ranges += [(path, 0, _seconds(path)) for path in videos]
        else:
            ranges.append((Path(source), 0, _seconds(Path(source))))
    ranges = [(path, start, end) for path, start, end in ranges if end - start >= TAKE_S]
    if not ranges:
        raise ValueError(f"the footage has no video that lasts {TAKE_S} s")
    # By the root of the length, so that one long film does not crowd out the rest.
    total = sum((end - start) ** 0.5 for _, start, end in ranges)
    found: list[Picture] = []
    for path, start, end in ranges:
        share = max(1, int(_MOST_TAKES * (end - start) ** 0.5 / total))
        count = min(share, int((end - start) // TAKE_S))
        found += [Take(path, at) for at in np.linspace(start, end - TAKE_S, count)]
    return found


def _seconds(path: Path) -> float:
    with av.open(path) as container:
        return (container.duration or 0) / av.time_base


def clouds(
    rng: Random, size: tuple[int, int], dark: Sequence[int], light: Sequence[int]
) -> Image.Image:
    """Noise at several scales, between two colours."""
    noise = np.random.default_rng(rng.getrandbits(32))
    level = sum(
        cv2.resize(noise.random((n, 2 * n), np.float32), size, interpolation=cv2.INTER_CUBIC) * part
        for n, part in ((3, 0.5), (9, 0.25), (30, 0.15), (120, 0.1))
    )
    mask = Image.fromarray(np.uint8(np.clip(level, 0, 1) * 255))
    ends = (Image.new("RGB", size, tuple(colour)) for colour in (light, dark))
    return Image.composite(*ends, mask)


@cache
def landscape(number: int) -> Picture:
    """A pan over hills and trees, with a figure that walks by."""
    rng = Random(number)
    size = (WIDTH + 200, HEIGHT)
    image = clouds(rng, size, (rng.randint(40, 220), rng.randint(90, 150), 190), (250, 240, 225))
    for depth in range(3):
        shade = [rng.randint(60, 150) - 25 * depth for _ in range(3)]
        mask = Image.new("L", size)
        draw = ImageDraw.Draw(mask)
        ridge = [(x, 130 + 65 * depth + rng.randint(-30, 30)) for x in range(0, size[0] + 70, 70)]
        draw.polygon([(0, HEIGHT), *ridge, size], 255)
        for x, y in rng.sample(ridge, 4):
            r = rng.randint(8, 14) * (depth + 1)
            draw.polygon([(x - r, y + 8), (x, y - 3 * r), (x + r, y + 8)], 255)
        image.paste(clouds(rng, size, shade, [c + 80 for c in shade]), mask=mask)
    body = Image.new("RGBA", (WIDTH, HEIGHT))
    draw = ImageDraw.Draw(body)
    draw.rounded_rectangle((20, 215, 100, HEIGHT), 28, tuple(rng.choices(range(220), k=3)))
    draw.ellipse((38, 165, 82, 220), (205, 155, 120))
    scenery, figure = frame_of(image), Overlay(body)
    pan, pace = rng.uniform(4, 200 / TAKE_S), rng.uniform(20, 70)
    return lambda t: figure.over(window(scenery, int(pan * t), 0, WIDTH, HEIGHT), dx=pace * t)
