"""What changes at a frame, judged from the frames before it.

A jump is a sudden change that may be a cut. A blank frame is one flat colour, as in a fade.
"""

from collections.abc import Callable, Set
from fractions import Fraction
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import cv2
import numpy as np

from tailslate import Pixels
from tailslate.pipelines.shots.likeness import (
    blend_match,
    coarse,
    correlation,
    detail,
    distance,
    novelty,
    recolouring,
)

SIZE = (80, 48)
# The middle three quarters leave out the bars of a letterbox or pillarbox, and most subtitles.
_MIDDLE = np.s_[:, 6:42, 10:70]

# A frame is blank when each colour varies by no more than this many levels.
_BLANK_SPREAD = 10
# In a fade of four frames or more, the frame next to the blank varies by no more than this.
_FADED_SPREAD = 56

# Below this `distance` from the previous frame nothing has moved, so `novelty` is not computed.
_STILL_DISTANCE = 0.2

# A jump has at least this novelty, and this many times that of the recent frames.
_JUMP_NOVELTY = 0.4
_JUMP_RATIO = 1.2
_RECENT_FRAMES = 5
# Movement is noted for this many frames on each side of a jump.
NEIGHBOUR_FRAMES = 2
# So a frame's jump and motion depend on this many frames before it.
JUMP_CONTEXT = NEIGHBOUR_FRAMES + _RECENT_FRAMES + 1
# Across a skipped frame, movement appears about this many times as large.
SKIP_GAIN = 1.5

# After a flash the old picture returns within this time, with no more novelty than this.
_FLASH_S = Fraction(1, 4)
_RETURN_NOVELTY = 0.45
# More novelty is allowed if the flash is this many levels brighter than the frames around it.
_GLARE_LEVELS = 30
_GLARE_NOVELTY = 0.75
# A flash may last this long if it only adds light: it shows the same picture, with at least this
# correlation, or next to nothing. A bright shot that is cut in shows another.
_LONG_FLASH_S = Fraction(1)
_LIT_CORRELATION = 0.5
# A faint picture is fading out if it has less than this share of its spread of two frames before.
_FADING_SHARE = 0.75

# Half the length of each window in which a dissolve is sought.
_HALF_WINDOWS_S = tuple(Fraction(frames, 24) for frames in (4, 6, 8, 12, 16))
# Halfway through a dissolve, `detail` falls to half the mean of its ends. It must be under this.
_MAX_MIDDLE_DETAIL = 0.7
# A dissolve is gradual: no single frame makes this share of the whole change.
_MAX_STEP_SHARE = 0.6
# How closely the middle frame must match a blend of the ends. A still dissolve gives 1, a cut 0.5.
_MIN_BLEND_MATCH = 0.58
# The least fit: that match times the novelty between the ends. Haze and slow pans fall just short.
_MIN_FIT = 0.5
# Where none of those fits, a window of twice this is tried. Things move further in it, which spoils
# the match, so that is judged on `coarse` pictures. Its ends must differ as two shots do.
_SLOW_HALF_WINDOW_S = Fraction(1)
_MIN_COARSE_MATCH = 0.7
_MIN_SLOW_NOVELTY = 0.8


class Change(NamedTuple):
    """The observation of a frame. It is stored as a list, so the order of its fields is fixed."""

    jump: float = 0
    """At a jump, the frame's `novelty` plus its `recolouring`."""
    motion_before: float = 0
    """At a jump, the highest novelty among the frames just before it."""
    motion_after: float = 0
    """Just after a jump, this frame's novelty."""
    flash_frames: int = 0
    """If the picture from before a flash returns here, how many frames ago it was last seen."""
    blank: int = 0
    """1 at the first of some blank frames and -1 after the last; doubled if that is abrupt."""
    dissolve: float = 0
    """How well the window that ends here fits a dissolve, up to 1."""
    window_frames: int = 0
    since_skip: int = 0
    """How many frames ago one was skipped, if that is near enough to affect this change."""
    closer: bool = False
    """Whether this is from a second look, which skips no frame."""


class _Blend(NamedTuple):
    """How well the middle frame of a window matches an equal blend of the window's ends."""

    max_fit: float = 0  # A cheap upper bound on `Change.dissolve`.
    match: float = 0
    frames: int = 0


def context(rate: Fraction) -> int:
    flash = _frames(_LONG_FLASH_S, rate) + _RECENT_FRAMES + 1
    # One more, to stand in for the earliest if that is skipped.
    return max(2 * _frames(_SLOW_HALF_WINDOW_S, rate), flash) + 1


def is_slow(window_frames: int, rate: Fraction) -> bool:
    return window_frames == 2 * _frames(_SLOW_HALF_WINDOW_S, rate)


def _frames(seconds: Fraction, rate: Fraction) -> int:
    """Seconds as frames. Some files claim absurd rates, so the rate is clamped to 12-60."""
    return round(seconds * min(max(float(rate), 12), 60))


class FrameRun:
    """Consecutive frames. `change` reads no further back than `context`.

    A skipped frame is taken to repeat the one before it.
    """

    def __init__(self, pixels: Pixels, rate: Fraction, skipped: Set[int] = frozenset()) -> None:
        self._skipped = skipped
        shown = accumulate((0 if at in skipped else at for at in range(len(pixels))), max)
        self._shown = list(shown)
        self._pictures = pictures = pixels[_MIDDLE][self._shown]
        self._max_flash_frames = _frames(_FLASH_S, rate)
        self._max_long_flash_frames = _frames(_LONG_FLASH_S, rate)
        self._slow_half_window = _frames(_SLOW_HALF_WINDOW_S, rate)
        self._half_windows = [_frames(half, rate) for half in _HALF_WINDOWS_S]
        self._spreads = [int(np.ptp(cv2.split(picture), axis=(1, 2)).max()) for picture in pictures]
        self._levels = [sum(cv2.mean(picture)) / 3 for picture in pictures]
        self._details = [detail(picture) for picture in pictures]
        self._distance = cache(lambda at: distance(pictures[at - 1], pictures[at]))
        self._novelty = cache(lambda at: novelty(pictures[at - 1], pictures[at]))
        # Caching the method would make a reference cycle, which keeps the pictures in memory.
        self._is_jump: dict[int, bool] = {}

    def change(self, at: int) -> Change | None:
        if at in self._skipped:
            return None
        before = range(max(1, at - NEIGHBOUR_FRAMES), at)
        jump = motion_before = motion_after = 0.0
        if self._jumps(at):
            jump = self._novelty(at) + recolouring(self._pictures[at - 1], self._pictures[at])
            motion_before = max(map(self._movement, before), default=0)
        if any(map(self._jumps, before)):
            motion_after = self._movement(at)
        rounded = round(jump, 2), round(motion_before, 2), round(motion_after, 2)
        flash_frames = self._long_flash_frames(at) or self._flash_frames(at)
        change = Change(*rounded, flash_frames, self._blank(at), *self._dissolve(at))
        if not any(change):
            return None
        reach = max(NEIGHBOUR_FRAMES + 1, change.window_frames)
        skips = (ago for ago in range(1, reach + 1) if at - ago in self._skipped)
        return change._replace(since_skip=next(skips, 0))

    def _movement(self, at: int) -> float:
        return self._novelty(at) if self._distance(at) >= _STILL_DISTANCE else 0

    def _jumps(self, at: int) -> bool:
        def stands_out(measure: Callable[[int], float]) -> bool:
            if measure(at) < _JUMP_NOVELTY:
                return False
            # The second largest, as the largest may be another cut.
            recent = sorted(
                measure(each) / (SKIP_GAIN if each - 1 in self._skipped else 1)
                for each in range(max(1, at - _RECENT_FRAMES), at)
            )
            return len(recent) < 2 or measure(at) > _JUMP_RATIO * recent[-2]

        if at not in self._is_jump:
            self._is_jump[at] = at > 0 and stands_out(self._distance) and stands_out(self._novelty)
        return self._is_jump[at]

    def _flash_frames(self, at: int) -> int:
        if not at or self._distance(at) < _STILL_DISTANCE:
            return 0
        for jump in range(max(1, at - self._max_flash_frames), at):
            if self._jumps(jump) and not self._is_fading_out(jump - 1):
                since = novelty(self._pictures[jump - 1], self._pictures[at])
                glare = min(self._levels[jump:at]) - max(self._levels[jump - 1], self._levels[at])
                allowed = _GLARE_NOVELTY if glare > _GLARE_LEVELS else _RETURN_NOVELTY
                if since < min(self._novelty(jump), allowed):
                    return at - jump + 1
        return 0

    def _long_flash_frames(self, at: int) -> int:
        """For a light that came on at once, and is first back within `_GLARE_LEVELS` here."""
        levels, dimmest = self._levels, 255.0
        for jump in range(at - 1, max(0, at - self._max_long_flash_frames - 1), -1):
            if (dimmest := min(dimmest, levels[jump])) <= levels[at]:
                break
            unlit = levels[jump - 1] + _GLARE_LEVELS
            if levels[at] <= unlit < dimmest and self._jumps(jump):
                old, lit = self._pictures[jump - 1 : jump + 1]
                washed_out = self._spreads[jump] <= _FADED_SPREAD
                if washed_out or correlation(old, lit) >= _LIT_CORRELATION:
                    since = novelty(old, self._pictures[at])
                    if since < min(self._novelty(jump), _GLARE_NOVELTY):
                        return at - jump + 1
        return 0

    def _is_fading_out(self, at: int) -> bool:
        """The faint pictures on each side of a dip to black look alike, but that is no flash."""
        return self._spreads[at] < min(_FADED_SPREAD, _FADING_SHARE * self._spreads[max(0, at - 2)])

    def _blank(self, at: int) -> int:
        before, now = self._spreads[at - 1] if at else _BLANK_SPREAD + 1, self._spreads[at]
        edge = (now <= _BLANK_SPREAD) - (before <= _BLANK_SPREAD)
        return edge * (2 if max(before, now) > _FADED_SPREAD else 1)

    def _dissolve(self, at: int) -> tuple[float, int]:
        """The fit and the length of the best window that ends here."""
        best = max(self._blend(at, half) for half in self._half_windows)
        if best.max_fit >= _MIN_FIT:
            changed = novelty(self._pictures[at - best.frames], self._pictures[at])
            if (fit := best.match * min(1, changed)) >= _MIN_FIT:
                return round(fit, 2), best.frames
        return self._slow_dissolve(at)

    def _slow_dissolve(self, at: int) -> tuple[float, int]:
        half = self._slow_half_window
        if self._may_dissolve(at, half):
            first, middle, last = self._pictures[at - 2 * half : at + 1 : half]
            share = self._middle_share(at, half)
            if blend_match(coarse(first), coarse(middle), coarse(last), share) >= _MIN_COARSE_MATCH:
                changed = novelty(first, last)
                fit = blend_match(first, middle, last, share) * min(1, changed)
                if changed >= _MIN_SLOW_NOVELTY and fit >= _MIN_FIT:
                    return round(fit, 2), 2 * half
        return 0, 0

    def _blend(self, at: int, half: int) -> _Blend:
        """For the window of `2 * half` frames that ends here. All zeros if it is no dissolve."""
        if not self._may_dissolve(at, half):
            return _Blend()
        first, middle, last = self._pictures[at - 2 * half : at + 1 : half]
        match = blend_match(first, middle, last, self._middle_share(at, half))
        max_fit = match * min(1, distance(first, last))
        return _Blend(max_fit, match, 2 * half) if match >= _MIN_BLEND_MATCH else _Blend()

    def _middle_share(self, at: int, half: int) -> float:
        """How far into the window its middle picture is: a half, unless frames were skipped."""
        first, middle = self._shown[at - 2 * half], self._shown[at - half]
        return (middle - first) / (at - first)

    def _may_dissolve(self, at: int, half: int) -> bool:
        """Whether the window that ends here changes gradually, and loses detail in its middle."""
        start = at - 2 * half
        if start < 0 or min(self._spreads[start : at + 1]) <= _BLANK_SPREAD:
            return False
        ends = (self._details[start] + self._details[at]) / 2
        if self._details[at - half] >= _MAX_MIDDLE_DETAIL * ends:
            return False
        window = self._pictures[start : at + 1]
        whole = cv2.norm(window[0], window[-1])
        return max(map(cv2.norm, window, window[1:])) < _MAX_STEP_SHARE * whole
