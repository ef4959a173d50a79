"""Times as text: SMPTE timecodes, and hours, minutes and seconds.

The web app's `timebase.js` counts in the same way, and a test compares the two.
"""

import math
import re
from fractions import Fraction
from functools import lru_cache

# A header may round 30000/1001 to 2997/100. A rate within this share of an NTSC rate is that rate.
_NTSC_TOLERANCE = Fraction(1, 100_000)

_TIMECODE = re.compile(r"[0-9]{2}:[0-5][0-9]:[0-5][0-9][:;][0-9]{2,3}")


def frame_at(seconds: float, rate: Fraction) -> int:
    """The frame that begins nearest to a time, once that is rounded to the millisecond."""
    ms = round(seconds * 1000)
    return (2 * ms * rate.numerator + 1000 * rate.denominator) // (2000 * rate.denominator)


def timecode(frame: int, rate: Fraction, start: str | None = None) -> str:
    """The timecode of a frame number, from 0. Drop-frame timecodes put `;` before the frames.

    Given the timecode of frame 0, this counts on from it: drop-frame only if that is, and back to
    zero at midnight.
    """
    fps = _frames_a_second(rate)
    dropped = _dropped(rate) if start is None or ";" in start else 0
    frame += frame_number(start, rate) if start else 0
    if dropped:
        frames_a_minute = int(60 * fps) - dropped
        tens, rest = divmod(frame, 10 * frames_a_minute + dropped)
        frame += dropped * (9 * tens + max(0, rest - dropped) // frames_a_minute)
    seconds = frame // fps
    frames = frame - math.ceil(seconds * fps)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    hours = hours % 24 if start else hours
    return f"{hours:02}:{minutes:02}:{seconds:02}{';' if dropped else ':'}{frames:02}"


def is_timecode(text: str) -> bool:
    return bool(_TIMECODE.fullmatch(text))


def frame_number(label: str, rate: Fraction) -> int:
    """How many frames a timecode comes after `00:00:00:00`."""
    fps = _frames_a_second(rate)
    hours, minutes, seconds, frames = map(int, re.split("[:;]", label))
    minutes += 60 * hours
    dropped = _dropped(rate) if ";" in label else 0
    return math.ceil((60 * minutes + seconds) * fps) + frames - dropped * (minutes - minutes // 10)


@lru_cache
def _dropped(rate: Fraction) -> int:
    """How many frame numbers drop-frame timecode skips a minute, except in every tenth minute."""
    fps = _frames_a_second(rate)
    return fps // 15 if fps != rate and fps % 30 == 0 else 0


@lru_cache
def _frames_a_second(rate: Fraction) -> Fraction | int:
    """How many frames a second of timecode has.

    SMPTE counts multiples of 24000/1001 and 30000/1001 as whole rates. It has no rule for other
    fractions, so there the seconds are the clock's: at 12.5, they have 13 and 12 frames in turn.
    """
    whole = round(rate)
    is_ntsc = abs(rate * Fraction(1001, 1000) - whole) < whole * _NTSC_TOLERANCE
    return whole if whole == rate or (is_ntsc and (whole % 24 == 0 or whole % 30 == 0)) else rate


def clock(ms: int) -> str:
    """Milliseconds as `H:MM:SS.mmm`."""
    return f"{ms // 3_600_000}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"
