"""Facts about markers that several formats need."""

from collections import Counter
from fractions import Fraction

from tailslate.engine.registry import type_of
from tailslate.result import Marker, Result, marker_times
from tailslate.timecode import frame_at, timecode

# Two pipelines place one edge a little apart. What is left of a replaced marker must be longer.
_SLIVER_S = 2


def words(marker: Marker) -> str:
    """The attributes that identify the marker, such as the line that was read. Often empty."""
    values = map(marker.attributes.get, type_of(marker).identified_by)
    return ": ".join(str(value) for value in values if value)


def tiles(result: Result) -> list[Marker]:
    """The markers that divide the video, such as its shots. Of several such types, the finest."""
    counts = Counter(marker.type for marker in result.markers if type_of(marker).tiles)
    return [m for finest, _ in counts.most_common(1) for m in result.markers if m.type == finest]


def without_replaced(result: Result) -> Result:
    """The result, less the spans in which one type replaces another, as a preview does a scene."""
    markers, rate = result.markers, Fraction(result.video.frame_rate)
    for winner in (marker for marker in result.markers if type_of(marker).replaces):
        kept = []
        for marker in markers:
            overlaps = marker.start_s < winner.end_s and winner.start_s < marker.end_s
            if not (overlaps and marker.type in type_of(winner).replaces):
                kept.append(marker)
                continue
            for start_s, end_s in ((marker.start_s, winner.start_s), (winner.end_s, marker.end_s)):
                if end_s - start_s > _SLIVER_S:
                    kept.append(marker.model_copy(update=marker_times(start_s, end_s, rate)))
        markers = sorted(kept, key=lambda marker: marker.start_s)
    return result.model_copy(update={"markers": markers})


def frames(marker: Marker, rate: Fraction) -> range:
    return range(frame_at(marker.start_s, rate), frame_at(marker.end_s, rate))


def with_source_timecodes(result: Result) -> Result:
    """The result, with its markers' timecodes counted on from the file's own, if it has one."""
    result = without_replaced(result)  # First, as it gives the markers that it trims new timecodes.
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
