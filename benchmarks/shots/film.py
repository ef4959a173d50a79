"""Edits takes into a film, with transitions to find and with flashes and fast motion to ignore."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import av
import cv2
import numpy as np

from benchmarks.shots.footage import Take
from tailslate import Pixels

RATE = 24
_BITS_PER_PIXEL = 0.1  # 5 Mbit/s at 1080p.


class Transition(NamedTuple):
    """The old shot is last seen pure at `first - 1`, and the new one first at `last`."""

    kind: str
    first: int
    last: int


def edit(
    videos: Sequence[Sequence[Take]], seed: int, shots: int, truth: list[Transition]
) -> Iterator[Pixels]:
    """The film's pictures, at 960x540. Its transitions are added to `truth` as they pass."""
    random = Random(seed)
    video = random.choice(videos)
    take = random.choice(video)
    playing, done = _shot(take, random), 0
    for _ in range(shots - 1):
        # Most cuts are within one film, where colours and sets are alike.
        last = take
        while take == last or _adjoin(take, last):
            if random.random() < 0.4:
                video = random.choices(videos, [len(takes) ** 0.5 for takes in videos])[0]
            take = random.choice(video)
        coming = _shot(take, random)
        kind = random.choices(["cut", "dissolve", "fade"], [3, 1, 1])[0]
        longest = min(36, len(playing) - 8, len(coming) - 16)
        length = 0 if kind == "cut" else random.randint(6, max(6, longest))
        kept = len(playing) - length
        between = _join(kind, playing[kept:], coming[:length], random)
        yield from playing[:kept] + between
        truth.append(Transition(kind, done + kept, done + kept + len(between)))
        playing, done = coming[length:], truth[-1].last
    yield from playing


def encode(path: Path, pictures: Iterable[Pixels], height: int) -> None:
    width = height * 16 // 9
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate=RATE, options={"preset": "veryfast"})
        stream.width, stream.height = width, height
        stream.bit_rate = round(_BITS_PER_PIXEL * width * height * RATE)
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())


def _adjoin(one: Take, other: Take) -> bool:
    """Whether two takes may be parts of one, so that a cut between them would not show."""
    return one[0] == other[0] and abs(one[1] - other[1]) < 21


def _shot(take: Take, random: Random) -> list[Pixels]:
    effect = random.choices(["none", "flash", "fast", "whip", "dark"], [5, 2, 1, 1, 1])[0]
    step = min(3, take.frames // 48) if effect == "fast" else 1
    count = min(take.frames // step, random.randint(48, 84))
    shot = [cv2.resize(p, (960, 540)) for p in islice(take.pictures(), 0, count * step, step)]
    middle = len(shot) // 2
    if effect == "flash":
        strength = random.uniform(0.4, 1)
        for offset, share in enumerate(random.choice([[1], [1, 1], [1, 0.6, 0.3], [1, 0, 0, 1]])):
            lit = share * strength
            shot[middle + offset] = cv2.convertScaleAbs(shot[middle + offset], None, 1, 255 * lit)
    if effect == "whip":  # The camera swings by half of its view in a few frames.
        swing = np.clip((np.arange(len(shot)) - middle) / random.randint(4, 10), 0, 1)
        lefts = (320 * (3 * swing**2 - 2 * swing**3)).astype(int)
        views = (p[90:450, left : left + 640] for p, left in zip(shot, lefts, strict=True))
        shot = [cv2.resize(view, (960, 540)) for view in views]
    if effect == "dark":
        shot = [cv2.convertScaleAbs(picture, None, 0.25) for picture in shot]
    return shot


def _join(kind: str, old: list[Pixels], new: list[Pixels], random: Random) -> list[Pixels]:
    shares = np.linspace(0, 1, len(old) + 2)[1:-1]
    if kind != "fade":
        return [_mix(*pair) for pair in zip(old, new, shares, strict=True)]
    blank = np.full_like(old[0], random.choice([0, 0, 0, 255]))
    return [
        *(_mix(picture, blank, share) for picture, share in zip(old, shares, strict=True)),
        *[blank] * random.randint(1, 8),
        *(_mix(blank, picture, share) for picture, share in zip(new, shares, strict=True)),
    ]


def _mix(one: Pixels, other: Pixels, share: float) -> Pixels:
    return cv2.addWeighted(one, 1 - share, other, share, 0)
