"""What several formats need to know of a marker."""

import re
from fractions import Fraction

from tailslate.result import Marker


def words(marker: Marker) -> str:
    """The line that a `text` marker read, the phrase of a `label`, or a `credit`'s pair."""
    said = map(marker.attributes.get, ("text", "label", "role", "name"))
    return ": ".join(str(part) for part in said if part)


def frames(marker: Marker, rate: Fraction) -> range:
    """The marker's frame numbers. From its timecodes: rounded seconds could be a frame off them."""
    return range(_frame(marker.start_timecode, rate), _frame(marker.end_timecode, rate))


def _frame(label: str, rate: Fraction) -> int:
    hours, minutes, seconds, frames = map(int, re.split("[:;]", label))
    minutes += 60 * hours
    base = max(1, round(rate))
    dropped = base // 15 if ";" in label else 0
    return (60 * minutes + seconds) * base + frames - dropped * (minutes - minutes // 10)
