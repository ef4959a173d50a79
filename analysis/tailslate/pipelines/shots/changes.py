"""What happens at a frame, judged from the frames before it."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from tailslate import Pixels
from tailslate.pipelines.shots.likeness import detail, distance, novelty

SIZE = (80, 48)
# The middle three quarters leave out the bars of a letterbox or pillarbox, and most subtitles.
_MIDDLE = np.s_[:, 6:42, 10:70]

# A frame is blank when each colour varies by no more than this many levels.
_BLANK_SPREAD = 10
# A fade of four frames or more arrives at blank from no more than this spread.
_FADED_SPREAD = 56

# A jump has this much novelty, and stands out this far from the frames before it.
_JUMP = 0.4
_STANDS_OUT = 1.2
_RECENT_FRAMES = 5

# The picture comes back from a flash within this long, with no more novelty than this.
_FLASH_S = Fraction(1, 4)
_RESUMED = 0.45
# After frames this many levels brighter than both sides, it may have moved on further.
_GLARE = 30
_RESUMED_FROM_GLARE = 0.75

# Windows to look for a dissolve in, by their half lengths. The longest fits in the context.
_HALF_WINDOWS_S = tuple(Fraction(frames, 24) for frames in (4, 6, 8, 12, 16))
# Halfway through a dissolve, the detail is half that of the ends' mean. Elsewhere it is all.
_MIXED_DETAIL = 0.7
# How far the frames may stray from a mix of the ends, over the ends' difference. A cut gives 0.5.
_STRAY = 0.5
# The ends of a dissolve have this much novelty, and no one frame brings this share of the change.
_DISSOLVED = 0.55
_STEP_SHARE = 0.6


class Change(NamedTuple):
    """What is noted of a frame. Lengths are in frames."""

    jump: float = 0
    """Its novelty over the frame before, if that stands out."""
    resumes: int = 0
    """How far back its picture was last seen, if there has been a jump since."""
    blank: int = 0
    """1 at the first of some blank frames and -1 after the last; doubled if that is abrupt."""
    dissolve: float = 0
    """How well the window that ends here fits a dissolve, up to 1."""
    window: int = 0


def context(rate: Fraction) -> int:
    return max(2 * _frames(_HALF_WINDOWS_S[-1], rate), _frames(_FLASH_S, rate) + _RECENT_FRAMES + 1)


def _frames(seconds: Fraction, rate: Fraction) -> int:
    """A length in frames. Some files claim absurd rates, so the rate is kept to usual ones."""
    return round(seconds * min(max(rate, 12), 60))


class Strip:
    """Consecutive frames. `change` reads no further back than `context`."""

    def __init__(self, pixels: Pixels, rate: Fraction) -> None:
        self._pictures = pictures = np.ascontiguousarray(pixels[_MIDDLE])
        self._flash = _frames(_FLASH_S, rate)
        self._halves = [_frames(half, rate) for half in _HALF_WINDOWS_S]
        self._spreads = [int(np.ptp(cv2.split(picture), axis=(1, 2)).max()) for picture in pictures]
        self._levels = [sum(cv2.mean(picture)) / 3 for picture in pictures]
        self._details = [detail(picture) for picture in pictures]
        self._distance = cache(lambda at: distance(pictures[at - 1], pictures[at]))
        self._novelty = cache(lambda at: novelty(pictures[at - 1], pictures[at]))
        self._jump = cache(self._judge_jump)

    def change(self, at: int) -> Change | None:
        fits = ((self._dissolve(at, half), 2 * half) for half in self._halves)
        best = max((fit for fit in fits if fit[0]), default=(0, 0))
        change = Change(self._jump(at), self._resumes(at), self._blank(at), *best)
        return change if any(change) else None

    def _judge_jump(self, at: int) -> float:
        def stands_out(measure: Callable[[int], float]) -> bool:
            if measure(at) < _JUMP:
                return False
            # The second largest, as the largest may be another cut.
            recent = sorted(map(measure, range(max(1, at - _RECENT_FRAMES), at)))
            return len(recent) < 2 or measure(at) > _STANDS_OUT * recent[-2]

        if at and stands_out(self._distance) and stands_out(self._novelty):
            return round(self._novelty(at), 2)
        return 0

    def _resumes(self, at: int) -> int:
        for jump in range(max(1, at - self._flash), at):
            if size := self._jump(jump):
                since = novelty(self._pictures[jump - 1], self._pictures[at])
                lit = min(self._levels[jump:at]) - max(self._levels[jump - 1], self._levels[at])
                if since < min(size, _RESUMED_FROM_GLARE if lit > _GLARE else _RESUMED):
                    return at - jump + 1
        return 0

    def _blank(self, at: int) -> int:
        before, now = self._spreads[at - 1] if at else _BLANK_SPREAD + 1, self._spreads[at]
        edge = (now <= _BLANK_SPREAD) - (before <= _BLANK_SPREAD)
        return edge * (2 if max(before, now) > _FADED_SPREAD else 1)

    def _dissolve(self, at: int, half: int) -> float:
        start, middle = at - 2 * half, at - half
        if start < 0:
            return 0
        ends = (self._details[start] + self._details[at]) / 2
        if self._details[middle] >= _MIXED_DETAIL * ends:
            return 0
        if min(self._spreads[start : at + 1]) <= _BLANK_SPREAD:
            return 0
        window = self._pictures[start : at + 1]
        first, last = window[0], window[-1]
        if distance(first, last) < _DISSOLVED:
            return 0
        whole = cv2.norm(first, last)
        stray = cv2.norm(window[half], cv2.addWeighted(first, 0.5, last, 0.5, 0)) / whole
        if stray > _STRAY or max(map(cv2.norm, window, window[1:])) > _STEP_SHARE * whole:
            return 0
        if (changed := novelty(first, last)) < _DISSOLVED:
            return 0
        return round((1 - stray) * min(1, changed), 2)
