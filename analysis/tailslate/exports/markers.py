"""What several formats need to know of a marker."""

import re
from collections import Counter
from fractions import Fraction

from tailslate.engine.registry import type_of
from tailslate.result import Marker, Result


def words(marker: Marker) -> str:
    """The attributes that identify the marker, such as the line that was read. Often empty."""
    values = map(marker.attributes.get, type_of(marker).identified_by)
    return ": ".join(str(value) for value in values if value)


def tiles(result: Result) -> list[Marker]:
    """The markers that divide the video, such as its shots. Of several such types, the finest."""
    counts = Counter(marker.type for marker in result.markers if type_of(marker).tiles)
    return [m for finest, _ in counts.most_common(1) for m in result.markers if m.type == finest]


def frames(marker: Marker, rate: Fraction) -> range:
    """The marker's frame numbers. From its timecodes: rounded seconds could be a frame off them."""
    return range(_frame(marker.start_timecode, rate), _frame(marker.end_timecode, rate))


def _frame(label: str, rate: Fraction) -> int:
    hours, minutes, seconds, frames = map(int, re.split("[:;]", label))
    minutes += 60 * hours
    base = max(1, round(rate))
    dropped = base // 15 if ";" in label else 0
    return (60 * minutes + seconds) * base + frames - dropped * (minutes - minutes // 10)
