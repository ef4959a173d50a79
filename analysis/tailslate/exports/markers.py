"""Facts about markers that several formats need."""

from collections import Counter
from fractions import Fraction

from tailslate.engine.registry import type_of
from tailslate.result import Marker, Result
from tailslate.timecode import frame_at, timecode


def words(marker: Marker) -> str:
    """The attributes that identify the marker, such as the line that was read. Often empty."""
    values = map(marker.attributes.get, type_of(marker).identified_by)
    return ": ".join(str(value) for value in values if value)


def tiles(result: Result) -> list[Marker]:
    """The markers that divide the video, such as its shots. Of several such types, the finest."""
    counts = Counter(marker.type for marker in result.markers if type_of(marker).tiles)
    return [m for finest, _ in counts.most_common(1) for m in result.markers if m.type == finest]


def frames(marker: Marker, rate: Fraction) -> range:
    return range(frame_at(marker.start_s, rate), frame_at(marker.end_s, rate))


def with_source_timecodes(result: Result) -> Result:
    """The result, with its markers' timecodes counted on from the file's own, if it has one."""
    rate, start = Fraction(result.video.frame_rate), result.video.start_timecode
    markers = [
        marker.model_copy(
            update={
                "start_timecode": timecode(frame_at(marker.start_s, rate), rate, start),
                "end_timecode": timecode(frame_at(marker.end_s, rate), rate, start),
            }
        )
        for marker in result.markers
    ]
    return result.model_copy(update={"markers": markers})
