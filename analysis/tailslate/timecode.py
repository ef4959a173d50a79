"""Times as text: SMPTE timecodes, and hours, minutes and seconds."""

from fractions import Fraction

# Drop-frame timecode skips this many frame numbers a minute, except in every tenth minute.
_DROPPED = {Fraction(30000, 1001): 2, Fraction(60000, 1001): 4}


def timecode(frame: int, rate: Fraction) -> str:
    """The timecode of a frame number, from 0. Drop-frame rates put `;` before the frames."""
    nominal_fps = max(1, round(rate))
    if dropped := _DROPPED.get(rate, 0):
        frames_a_minute = 60 * nominal_fps - dropped
        tens, rest = divmod(frame, 10 * frames_a_minute + dropped)
        frame += dropped * (9 * tens + max(0, rest - dropped) // frames_a_minute)
    seconds, frames = divmod(frame, nominal_fps)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours:02}:{minutes:02}:{seconds:02}{';' if dropped else ':'}{frames:02}"


def clock(ms: int) -> str:
    """Milliseconds as `H:MM:SS.mmm`."""
    return f"{ms // 3_600_000}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"
