"""What happens at a frame, judged from the frames before it."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from tailslate import Pixels
from tailslate.pipelines.shots.likeness import detail, distance, novelty, recolouring

SIZE = (80, 48)
# The middle three quarters leave out the bars of a letterbox or pillarbox, and most subtitles.
_MIDDLE = np.s_[:, 6:42, 10:70]

# A frame is blank when each colour varies by no more than this many levels.
_BLANK_SPREAD = 10
# A fade of four frames or more arrives at blank from no more than this spread.
_FADED_SPREAD = 56

# A frame that is nearer than this to the one before is still, and needs no closer look.
_STIRS = 0.2

# A jump has this much novelty, and stands out this far from the frames before it.
_JUMP = 0.4
_STANDS_OUT = 1.2
_RECENT_FRAMES = 5
# Movement is noted for this many frames on each side of a jump.
BESIDE_FRAMES = 2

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
# No one frame of a dissolve brings this share of its change.
_STEP_SHARE = 0.6
# How near its middle is to the mix of its ends: 1 with no movement, and 0.5 for a cut.
_MIX = 0.58
# That, times how far the ends differ. Haze and slow pans fit a little less.
_FIT = 0.5


class Change(NamedTuple):
    """What is noted of a frame. Lengths are in frames."""

    jump: float = 0
    """Its novelty and recolouring together, if it stands out from the frames before."""
    lead: float = 0
    """At a jump, the most novelty just before it."""
    wake: float = 0
    """Just after a jump, its own novelty."""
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
    return round(seconds * min(max(float(rate), 12), 60))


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
        # Not a cache of a method: that cycle would keep the pictures until a full collection.
        self._judged: dict[int, bool] = {}

    def change(self, at: int) -> Change | None:
        before = range(max(1, at - BESIDE_FRAMES), at)
        jump = lead = wake = 0.0
        if self._jumps(at):
            jump = self._novelty(at) + recolouring(self._pictures[at - 1], self._pictures[at])
            lead = max(map(self._movement, before), default=0)
        if any(map(self._jumps, before)):
            wake = self._movement(at)
        rounded = round(jump, 2), round(lead, 2), round(wake, 2)
        change = Change(*rounded, self._resumes(at), self._blank(at), *self._dissolve(at))
        return change if any(change) else None

    def _movement(self, at: int) -> float:
        return self._novelty(at) if self._distance(at) >= _STIRS else 0

    def _jumps(self, at: int) -> bool:
        def stands_out(measure: Callable[[int], float]) -> bool:
            if measure(at) < _JUMP:
                return False
            # The second largest, as the largest may be another cut.
            recent = sorted(map(measure, range(max(1, at - _RECENT_FRAMES), at)))
            return len(recent) < 2 or measure(at) > _STANDS_OUT * recent[-2]

        if at not in self._judged:
            self._judged[at] = at > 0 and stands_out(self._distance) and stands_out(self._novelty)
        return self._judged[at]

    def _resumes(self, at: int) -> int:
        if not at or self._distance(at) < _STIRS:
            return 0
        for jump in range(max(1, at - self._flash), at):
            if self._jumps(jump):
                since = novelty(self._pictures[jump - 1], self._pictures[at])
                lit = min(self._levels[jump:at]) - max(self._levels[jump - 1], self._levels[at])
                allowed = _RESUMED_FROM_GLARE if lit > _GLARE else _RESUMED
                if since < min(self._novelty(jump), allowed):
                    return at - jump + 1
        return 0

    def _blank(self, at: int) -> int:
        before, now = self._spreads[at - 1] if at else _BLANK_SPREAD + 1, self._spreads[at]
        edge = (now <= _BLANK_SPREAD) - (before <= _BLANK_SPREAD)
        return edge * (2 if max(before, now) > _FADED_SPREAD else 1)

    def _dissolve(self, at: int) -> tuple[float, int]:
        """The fit and the length of the best window that ends here."""
        promise, mix, length = max(self._mix(at, half) for half in self._halves)
        if promise >= _FIT:
            changed = novelty(self._pictures[at - length], self._pictures[at])
            if (fit := mix * min(1, changed)) >= _FIT:
                return round(fit, 2), length
        return 0, 0

    def _mix(self, at: int, half: int) -> tuple[float, float, int]:
        """The most that a window may fit, how near its middle is to its ends' mix, its length."""
        start, unmixed = at - 2 * half, (0, 0, 0)
        if start < 0 or min(self._spreads[start : at + 1]) <= _BLANK_SPREAD:
            return unmixed
        ends = (self._details[start] + self._details[at]) / 2
        if self._details[at - half] >= _MIXED_DETAIL * ends:
            return unmixed
        window = self._pictures[start : at + 1]
        first, last = window[0], window[-1]
        whole = cv2.norm(first, last)
        if max(map(cv2.norm, window, window[1:])) >= _STEP_SHARE * whole:
            return unmixed
        mix = 1 - cv2.norm(window[half], cv2.addWeighted(first, 0.5, last, 0.5, 0)) / whole
        return (mix * min(1, distance(first, last)), mix, 2 * half) if mix >= _MIX else unmixed
