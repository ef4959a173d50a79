"""SMPTE timecodes."""

from fractions import Fraction

# How many frame numbers each minute skips, except every tenth, to keep up with the wall clock.
_DROPPED = {Fraction(30000, 1001): 2, Fraction(60000, 1001): 4}


def timecode(frame: int, rate: Fraction) -> str:
    """The label of a frame, counted from 0. Drop-frame rates put `;` before the frames."""
    base = max(1, round(rate))
    if dropped := _DROPPED.get(rate, 0):
        minute = 60 * base - dropped
        tens, rest = divmod(frame, 10 * minute + dropped)
        frame += dropped * (9 * tens + max(0, rest - dropped) // minute)
    seconds, frames = divmod(frame, base)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours:02}:{minutes:02}:{seconds:02}{';' if dropped else ':'}{frames:02}"
