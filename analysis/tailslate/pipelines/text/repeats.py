"""Finds what a frame repeats of the samples before it, so that a line is not read again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tailslate import Pixels
from tailslate.lettering.lines import Box
from tailslate.pipelines.text.tracks import CarriedLine, Line

CONTEXT = 2
"""How many earlier samples a frame is compared with. So a line is read twice before it is still."""

# Compression noise stays within this many grey levels. A changed stroke of faint text passes it.
_NOISE_LEVELS = 16
# A line that has scrolled correlates this well with itself, though it falls between two rows.
_MIN_CORRELATION = 0.85
# A roll's speed may seem to vary by this share, since samples are a whole number of frames apart.
_SPEED_SLACK = 0.15
# Where a character or two differ, they change the picture by more than this share of their ink.
_MAX_CHANGE = 0.5
# A space between words is narrower than this many line heights.
_MARGIN_HEIGHTS = 1

_Greys = NDArray[np.float32]


class Repeat(NamedTuple):
    """A part of the picture that shows what the sample before did."""

    box: Box
    rise: float = 0
    """How far that has moved up, as a share of the picture."""


WHOLE_PICTURE = Repeat(Box(0, 0, 1, 1))


class Comparison:
    """The last of these frames, against the `CONTEXT` samples before it.

    With `afresh`, nothing counts as standing still.
    """

    def __init__(self, frames: Iterable[Pixels], *, afresh: bool) -> None:
        greys = [cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in frames]
        differences = [cv2.absdiff(greys[-1], earlier) for earlier in greys[:-1]]
        self._changed = (np.max(differences, axis=0) > _NOISE_LEVELS) | afresh
        # Blurred downwards, since a roll does not move by whole rows.
        *self._earlier, self._grey = (
            cv2.GaussianBlur(grey, (1, 3), 0).astype(np.float32) for grey in greys
        )

    def is_still(self, box: Box) -> bool:
        return not self._changed[self._region(box)].any()

    def repeats(self, boxes: Sequence[Box]) -> list[Repeat]:
        """The boxes that stand still, and those that scroll together at a steady speed."""
        still = [Repeat(box) for box in boxes if self.is_still(box)]
        return [*still, *self._scrolling([box for box in boxes if not self.is_still(box)])]

    def _scrolling(self, boxes: Sequence[Box]) -> Iterator[Repeat]:
        if not boxes:
            return
        height = len(self._grey)
        rises = np.arange(-height, height)
        first, last = self._earlier
        near = np.array([self._correlations(box, last) for box in boxes]) - _MIN_CORRELATION
        # One speed for all lines keeps each from being taken for another that looks like it.
        rows = int(rises[near.clip(0).sum(axis=0).argmax()])
        once = abs(rises - rows) <= 1
        twice = abs(rises - 2 * rows) <= 1 + _SPEED_SLACK * abs(rows)
        fits = near[:, once].max(axis=1) > 0
        is_steady = any(
            (self._correlations(box, first)[twice] > _MIN_CORRELATION).any()
            for box in compress(boxes, fits)
        )
        if abs(rows) <= 1 or not is_steady:  # What changes in its place may have new words.
            return
        rise = round(rows / height, 3)
        for box, scores in compress(zip(boxes, near, strict=True), fits):
            # A line is read as it enters, and once more as it passes the middle.
            passes_middle = 0 <= (0.5 - box.top) / rise < 1
            own_rows = int(rises[once][scores[once].argmax()])
            if not passes_middle and self._has_same_words(box, own_rows):
                yield Repeat(box, rise)

    def _correlations(self, box: Box, earlier: _Greys) -> NDArray[np.float64]:
        """How like a box the earlier frame is, for each rise from minus its height in rows.

        OpenCV's `matchTemplate` gives the same, but is far slower for a search along one axis.
        """
        rows, columns = self._region(box)
        line, strip = self._grey[rows, columns], earlier[:, columns]
        line, strip = line - line.mean(), strip - strip.mean()

        def by_top(by_row: _Greys) -> _Greys:
            return sliding_window_view(by_row, len(line), axis=0)

        products = by_top(np.einsum("rc,lc->rl", strip, line)).trace(axis1=1, axis2=2)
        sums, squares = (by_top(each.sum(axis=1)).sum(axis=1) for each in (strip, strip**2))
        norms = np.sqrt((squares - sums**2 / line.size).clip(1) * ((line**2).sum() + 1))
        by_rise = np.zeros(2 * len(earlier))
        by_rise[len(earlier) - rows.start :][: len(products)] = products / norms
        return by_rise

    def _has_same_words(self, box: Box, rise_rows: int) -> bool:
        """A long line correlates well though one word has changed, so this compares each part."""
        rows, columns = self._region(box)
        now = self._grey[rows, columns]
        before = self._earlier[-1][rows.start + rise_rows : rows.stop + rise_rows, columns]
        change, ink = (
            np.convolve(each.var(axis=0), np.ones(len(now))).max() for each in (now - before, now)
        )
        return bool(change < _MAX_CHANGE * ink)

    def _region(self, box: Box) -> tuple[slice, slice]:
        """A box's rows and columns, with room at each side, where a word may have gone."""
        height, width = self._grey.shape
        margin = round(_MARGIN_HEIGHTS * box.height * height)
        return (
            slice(round(box.top * height), round(box.bottom * height)),
            slice(max(0, round(box.left * width) - margin), round(box.right * width) + margin),
        )


def carry_lines(frames: Mapping[int, Sequence[Line | Repeat]]) -> Iterator[tuple[int, list[Line]]]:
    """Each frame's lines, with those of the sample before in place of each repeat."""
    before: list[Line] = []
    for time, parts in frames.items():
        lines = [part for part in parts if isinstance(part, Line)]
        repeats = [part for part in parts if isinstance(part, Repeat)]
        lines += filter(None, (_carried(line, repeats) for line in before))
        before = sorted(lines, key=lambda line: (line.box.top, line.box.left))
        yield time, before


def _carried(line: Line, repeats: Iterable[Repeat]) -> CarriedLine | None:
    left, top, right, bottom = line.box
    for box, rise in repeats:
        moved = Box(left, max(0, round(top - rise, 3)), right, min(1, round(bottom - rise, 3)))
        if moved.height > 0 and moved.is_within(box):
            if rise and box.height < 1.5 * moved.height:  # A rise is rounded, and would drift.
                moved = Box(left, box.top, right, box.bottom)
            return CarriedLine(moved, line.text, line.confidence)
    return None
