"""Facts about markers that several formats need."""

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
    """The marker's frame numbers. They come from its timecodes, as its seconds are rounded."""
    nominal_fps = max(1, round(rate))

    def number(timecode: str) -> int:
        hours, minutes, seconds, frame = map(int, re.split("[:;]", timecode))
        minutes += 60 * hours
        dropped = nominal_fps // 15 if ";" in timecode else 0
        return (60 * minutes + seconds) * nominal_fps + frame - dropped * (minutes - minutes // 10)

    return range(number(marker.start_timecode), number(marker.end_timecode))
