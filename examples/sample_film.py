"""Draws a short film to try Tailslate on: python examples/sample_film.py OUT.mp4

Its story ends at 42 s. Credits run from 43 s to 67 s, and one more scene follows from 68 s.
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, cycle, islice
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]

WIDTH, HEIGHT, RATE = 640, 360, 24

SKIES = [
    ((70, 130, 220), (215, 235, 250)),
    ((60, 40, 120), (255, 170, 90)),
    ((20, 120, 140), (240, 240, 170)),
    ((150, 60, 90), (255, 215, 180)),
]
CARDS = [("Directed by", "Morning Wind"), ("Written by", "Slow River"), ("Music by", "Tall Grass")]
ROLL = [
    ("Producer", "Red Balloon"),
    ("Editor", "Evening Sun"),
    ("Camera", "High Cloud"),
    ("Sound", "Far Thunder"),
    ("Lighting", "Pale Moon"),
    ("Animation", "Green Valley"),
    ("Casting", "Blue Mountain"),
]


def scene(seed: int, seconds: float) -> Iterator[Picture]:
    """A balloon drifts over hills."""
    random = np.random.default_rng(seed)
    top, horizon = (np.array(colour) for colour in SKIES[seed % len(SKIES)])
    sky = np.linspace(top, horizon, HEIGHT).astype(np.uint8)[:, None].repeat(WIDTH, axis=1)
    sun = (int(random.uniform(0.15, 0.85) * WIDTH), int(random.uniform(0.15, 0.4) * HEIGHT))
    cv2.circle(sky, sun, 30, (255, 245, 210), cv2.FILLED, cv2.LINE_AA)
    phases, x = random.uniform(0, 2000, 3), np.arange(0, WIDTH + 8, 8)
    for frame in range(round(seconds * RATE)):
        picture = sky.copy()
        for depth, phase in enumerate(phases, 1):
            along = x + phase + frame * depth / 2
            y = HEIGHT * (0.4 + 0.14 * depth) + 30 * np.sin(along / 90) + 10 * np.sin(along / 37)
            ridge = np.array([(0, HEIGHT), *zip(x, y, strict=True), (WIDTH, HEIGHT)]) * 16
            shade = (top * 0.6 + (0, 70, 0)) / depth
            cv2.fillPoly(picture, [ridge.astype(np.int32)], shade.tolist(), cv2.LINE_AA, shift=4)
        left, high = 120 + 70 * (seed % 5) + frame // 2, 120 + round(12 * np.sin(frame / 30))
        cv2.ellipse(picture, (left, high), (24, 30), 0, 0, 360, (220, 50, 40), -1, cv2.LINE_AA)
        cv2.rectangle(picture, (left - 6, high + 38), (left + 6, high + 48), (90, 55, 30), -1)
        yield picture


def write(picture: Picture, text: str, x: float, y: float, scale: float, align: float) -> None:
    """`align` is the share of the text that lies left of `x`."""
    (width, _), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
    origin = (round(x - align * width), round(y))
    cv2.putText(picture, text, origin, cv2.FONT_HERSHEY_SIMPLEX, scale, (240,) * 3, 1, cv2.LINE_AA)


def black(seconds: float) -> Iterator[Picture]:
    return (np.zeros((HEIGHT, WIDTH, 3), np.uint8) for _ in range(round(seconds * RATE)))


def lettered(pictures: Iterable[Picture], *lines: str, y: float = 0.47) -> Iterator[Picture]:
    for picture in pictures:
        for row, line in enumerate(lines):
            write(picture, line, WIDTH / 2, y * HEIGHT + 32 * row, 0.7, align=0.5)
        yield picture


def cards(seconds_each: float = 3) -> Iterator[Picture]:
    return chain.from_iterable(lettered(black(seconds_each), *card) for card in CARDS)


def roll(seconds: float) -> Iterator[Picture]:
    frames, spacing, speed = round(seconds * RATE), 36, 2
    sheet = np.zeros((HEIGHT + speed * frames, WIDTH, 3), np.uint8)
    for row, (role, name) in enumerate(islice(cycle(ROLL), len(sheet) // spacing)):
        write(sheet, role, WIDTH / 2 - 20, HEIGHT - 30 + row * spacing, 0.55, align=1)
        write(sheet, name, WIDTH / 2 + 20, HEIGHT - 30 + row * spacing, 0.55, align=0)
    return (sheet[speed * frame :][:HEIGHT] for frame in range(frames))


def story(shots: int) -> Iterator[Picture]:
    return chain.from_iterable(scene(seed, 7) for seed in range(shots))


def render(path: Path, *parts: Iterable[Picture]) -> Path:
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", RATE, {"preset": "veryfast", "g": "48"})
        stream.width, stream.height = WIDTH, HEIGHT
        for picture in chain(*parts):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    return path


def sample_film(path: Path) -> Path:
    return render(path, story(6), black(1), cards(), roll(15), black(1), scene(7, 7))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sample_film(Path(sys.argv[1]))
