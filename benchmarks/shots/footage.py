"""Takes: stretches of footage with no cut in them, to edit a film from."""

from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

from tailslate import Pixels

SHORTEST_TAKE = 48  # Frames.
_LONGEST_TAKE = 240  # Frames. Longer ones are divided, so that a take is a fair draw.
_SUFFIXES = {".mkv", ".mov", ".mp4", ".mpg", ".webm"}


class Filmed(NamedTuple):
    path: Path
    start_s: float
    frames: int

    def pictures(self) -> Iterator[Pixels]:
        with av.open(self.path) as container:
            container.seek(max(0, round((self.start_s - 1) * av.time_base)))
            frames = (f for f in container.decode(video=0) if f.time >= self.start_s)
            for frame in islice(frames, self.frames):
                yield frame.to_ndarray(format="rgb24")


class Rendered(NamedTuple):
    """A drift over coloured noise with detail at every scale, as a landscape has."""

    seed: int
    frames: int = _LONGEST_TAKE

    def pictures(self) -> Iterator[Pixels]:
        random = np.random.default_rng(self.seed)
        scenery = np.full((360, 1280, 3), random.uniform(70, 170, 3))
        for rows in (3, 6, 12, 24, 48, 96):
            noise = random.normal(size=(rows, 4 * rows, 1)) + random.normal(
                0, 0.4, (rows, 4 * rows, 3)
            )
            scenery += (
                45 / rows**0.5 * cv2.resize(noise, (1280, 360), interpolation=cv2.INTER_CUBIC)
            )
        pixels, speed = scenery.clip(0, 255).astype(np.uint8), random.uniform(0, 2.5)
        for number in range(self.frames):
            yield pixels[:, round(number * speed) :][:, :640]


Take = Filmed | Rendered


def takes_in(folder: Path) -> list[list[Take]]:
    """The takes of each video in a folder that has some."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix in _SUFFIXES)
    return [takes for path in paths if (takes := list(_takes(path)))]


def _takes(path: Path) -> Iterator[Take]:
    """Divide a video wherever it might have a cut or a fade, by a rule that errs towards yes."""
    with av.open(path) as container:
        decoded = [
            (
                frame.time,
                frame.to_ndarray(width=48, height=27, format="rgb24", interpolation="AREA"),
            )
            for frame in container.decode(video=0)
        ]
    pixels = np.array([picture for _, picture in decoded], np.int16)
    change = np.abs(np.diff(pixels, axis=0, prepend=pixels[:1])).mean(axis=(1, 2, 3))
    usual = np.array([np.median(change[max(0, n - 5) : n + 6]) for n in range(len(change))])
    suspect = (change > 1.4 * usual + 2) | (np.median(pixels, axis=(1, 2, 3)) < 20)
    margin = 6  # Frames, to stay clear of a fade's ends.
    for after, before in pairwise([0, *np.flatnonzero(suspect).tolist(), len(pixels)]):
        for start in range(after + margin, before - margin - SHORTEST_TAKE, _LONGEST_TAKE):
            yield Filmed(path, decoded[start][0], min(_LONGEST_TAKE, before - margin - start))
