"""From observations to features: the numbers that describe each frame's lettering."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tailslate.lettering.lines import Box
from tailslate.lettering.wording import Wording, wording
from tailslate.pipelines.credits.motion import Lettering, rise, same_style
from tailslate.pipelines.credits.observation import MANY_LINES, Line, Observation, in_margin


class Features(NamedTuple):
    """Each is 0 or 1, unless it says otherwise."""

    # Layout
    flat: float
    """The ground is flat."""
    light: float
    """The mean grey level, from 0 to 1."""
    lines: float
    """The logarithm of their number."""
    centred: float
    """From 1 in the middle of the picture's width, to 0 a fifth of it to either side."""
    marginal: float
    """All lines stand over a picture, where subtitles and captions go."""
    # Words
    role: float
    """This card or roll names a role, here or in another frame."""
    names: float
    """The share of the lines read that are names."""
    prose: float
    """It has a sentence or a phrase, in a language whose small words we know, or is a table."""
    long: float
    """The share of the lines read that hold no role, and are too long for a name."""
    # Motion
    rolls: float
    """These lines move up at a steady speed."""
    series: float
    """Up to 1 for the card before this, and for the one after, if it is in the same style.

    As much is taken off if either holds prose or long lines and no name, as epilogues and songs do.
    """


# Lettering in one place off the centre, in this share of the pictures, is a logo or a clock.
_OVERLAY_SHARE = 0.6
_OVERLAY_SAMPLES = 5
_SAME_PLACE = 0.8  # Intersection over union.
# Following lines from frame to frame takes cubic time, and this many are enough for it.
_MOST_LINES = 24
# Frames further apart than this share no lines of a roll, and their cards are not in a series.
_NEIGHBOUR_S = 6
# A roll's speed, measured between two pairs of frames, agrees within this factor.
_STEADY = 1.4
# Over less time than this, the detector's jitter hides the speed.
_SPEED_S = 0.7
_DISSOLVE_S = 1.5
_OFF_CENTRE = 0.2
# Most names have no more words than this, and are no wider than this for their height.
_NAME_WORDS, _NAME_ASPECT = 2, 10


@dataclass
class Sample:
    """A frame that was looked at."""

    at_s: float
    seen: Observation
    lettering: Lettering
    """Without a channel's logo and the like."""
    speed: float | None = None
    """How fast the previous sample's lettering rose to get here, or None if this is other text."""
    features: Features | None = None
    """None where it has no lettering, or none was read."""
    run: list["Sample"] = field(default_factory=list, repr=False)
    """The consecutive samples of the same card or roll."""
    stands: bool = True
    """Whether the lettering of its run stays as it is. A roll does not, and nor does a crawl."""

    @property
    def lines(self) -> list[Line]:
        """Those of its lettering that were read."""
        return [line for line in self.seen.lines if line.box in self.lettering.boxes]


def describe(observations: Mapping[float, Observation]) -> list[Sample]:
    """The samples for these observations, which are by seconds and in time order."""
    overlays = _overlays([seen.boxes or () for seen in observations.values() if not seen.flat])
    samples = [Sample(at, seen, _lettering(seen, overlays)) for at, seen in observations.items()]
    runs = list(_group_into_runs(samples))
    for index, run in enumerate(runs):
        before, after = runs[max(0, index - 1) : index], runs[index + 1 : index + 2]
        series = sum(_series(*pair) for pair in pairwise([*before, run, *after]))
        read = [sample for sample in run if sample.lines]
        role = any(wording(line.text) == Wording.ROLE for sample in read for line in sample.lines)
        stands, rolls = _stands(run), _steady(run)
        # Only some lines of each frame are read, so a table's figures may be in another.
        table = stands and any(map(_is_table, read))
        for sample in run:
            sample.stands = stands
        for sample in read:
            sample.features = _features(sample, role, table, rolls, series)
    return samples


def _overlays(pictures: Sequence[Sequence[Box]]) -> list[Box]:
    needed = max(_OVERLAY_SAMPLES, _OVERLAY_SHARE * len(pictures))
    candidates = [box for boxes in pictures[:: len(pictures) // 4 + 1] for box in boxes]
    candidates = [box for box in candidates if in_margin(box) or not box.left < 0.5 < box.right]
    counts = sum((_among(candidates, boxes) for boxes in pictures), np.zeros(len(candidates)))
    return list(compress(candidates, counts >= needed))


def _among(boxes: Sequence[Box], others: Sequence[Box]) -> NDArray[np.bool_]:
    """For each box, whether one of the others is in its place. A screen may have hundreds."""
    a, b = np.reshape(boxes, (-1, 1, 2, 2)), np.reshape(others, (1, -1, 2, 2))
    sides = np.minimum(a[:, :, 1], b[:, :, 1]) - np.maximum(a[:, :, 0], b[:, :, 0])
    shared = sides.clip(0).prod(axis=2)
    areas = [(each[:, :, 1] - each[:, :, 0]).prod(axis=2) for each in (a, b)]
    return np.asarray((shared > _SAME_PLACE * (sum(areas) - shared)).any(axis=1))


def _lettering(seen: Observation, overlays: Sequence[Box]) -> Lettering:
    found = seen.boxes or ()
    free = list(compress(found, ~_among(found, overlays)) if overlays else found)
    widest = sorted(free, key=lambda box: box.width)[-_MOST_LINES:]
    read = {line.box: line.text for line in seen.lines}
    boxes = tuple(box for box in free if box in read or box in widest)
    texts = tuple(read.get(box, "") for box in boxes)
    stray = len(boxes) == 1 and not seen.flat and len(texts[0]) < 3  # Such as a railing.
    return Lettering((), ()) if stray else Lettering(boxes, texts)


def _group_into_runs(samples: Sequence[Sample]) -> Iterator[list[Sample]]:
    """Set each sample's speed and run, and give each run once, as it begins."""
    for before, sample in zip([None, *samples], samples, strict=False):
        if not sample.lettering.boxes:
            continue
        if before and before.run and before.seen.flat == sample.seen.flat:
            moved, elapsed_s = rise(before.lettering, sample.lettering), sample.at_s - before.at_s
            near = elapsed_s <= _NEIGHBOUR_S or not moved
            if moved is not None and near and not _dissolved(before, sample):
                sample.speed, sample.run = moved / elapsed_s, before.run
        sample.run.append(sample)
        if sample.speed is None:
            yield sample.run


def _dissolved(before: Sample, sample: Sample) -> bool:
    """Whether the frame before shows two cards at once, so that it is like both."""
    earlier = before.run[-2:][0]
    recent = sample.at_s - earlier.at_s <= _DISSOLVE_S
    return recent and rise(earlier.lettering, sample.lettering) is None


def _stands(run: Sequence[Sample]) -> bool:
    fading = len(run) // 4
    early, late = run[fading].lettering, run[-1 - fading].lettering
    return not any(sample.speed for sample in run) and rise(early, late) is not None


def _steady(run: Sequence[Sample]) -> bool:
    speeds = [b.speed or 0 for a, b in pairwise(run) if b.at_s - a.at_s >= _SPEED_S]
    agree = [0 < max(pair) < _STEADY * min(pair) for pair in pairwise(speeds)]
    return any(agree) and sum(agree) >= len(agree) / 3


def _series(earlier: Sequence[Sample], later: Sequence[Sample]) -> float:
    a, b = earlier[-1], later[0]
    close = b.at_s - a.at_s <= _NEIGHBOUR_S and a.seen.flat == b.seen.flat
    # A line that is on both belongs to a watermark, or to a sign that the camera has moved past.
    shared = {line.text for line in a.lines} & {line.text for line in b.lines}
    repeated = any(text and wording(text) != Wording.ROLE for text in shared)
    if repeated or not (close and same_style(a.lettering, b.lettering)):
        return 0
    return 1 - 2 * max(_wordiness(run[len(run) // 2]) for run in (earlier, later))


def _wordiness(sample: Sample) -> float:
    """From 0 to 1. Beside a name, a long line is more likely a role that we do not know."""
    if any(map(_is_name, sample.lines)):
        return 0
    return max(_has_prose(sample), _share(_is_long, sample.lines))


def _features(sample: Sample, role: bool, table: bool, rolls: bool, series: float) -> Features:
    boxes = sample.lettering.boxes
    middle = (min(box.left for box in boxes) + max(box.right for box in boxes)) / 2
    return Features(
        flat=sample.seen.flat,
        light=float(np.mean(sample.seen.greys)) / 255,
        lines=log(min(len(boxes), 2 * MANY_LINES)),
        centred=max(0, 1 - abs(middle - 0.5) / _OFF_CENTRE),
        marginal=all(map(in_margin, boxes)) and sample.stands and not sample.seen.flat,
        role=role,
        names=_share(_is_name, sample.lines),
        prose=table or _has_prose(sample),
        long=_share(_is_long, sample.lines),
        rolls=rolls,
        series=series,
    )


def _has_prose(sample: Sample) -> bool:
    said = [wording(line.text) for line in sample.lines]
    if len(sample.lettering.boxes) < MANY_LINES:
        return Wording.SENTENCE in said or Wording.PHRASE in said
    # A roll has its notices and its odd job titles. A page of prose has little else.
    return _is_table(sample) or said.count(Wording.SENTENCE) >= 2


def _is_table(sample: Sample) -> bool:
    figures = any(line.text.replace(" ", "").isdigit() for line in sample.lines)
    return figures and len(sample.lettering.boxes) >= MANY_LINES


def _share(test: Callable[[Line], bool], lines: Sequence[Line]) -> float:
    return sum(map(test, lines)) / max(1, len(lines))


def _is_name(line: Line) -> bool:
    """In capitals any words look like a name, so there it must be short too."""
    return wording(line.text) == Wording.NAME and not (line.text.isupper() and _is_long(line))


def _is_long(line: Line) -> bool:
    crawls = line.box.right > 0.99 and line.box.top > 0.5
    if crawls or wording(line.text) == Wording.ROLE:
        return False
    # Where the script has no spaces or is unknown, only the width tells.
    words = sum(any(map(str.isalnum, word)) for word in line.text.split())
    return words > _NAME_WORDS if words > 1 else line.aspect > _NAME_ASPECT
