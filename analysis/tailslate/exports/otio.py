"""OpenTimelineIO: one video track, cut at the shots, with every other marker on the timeline."""

import json
from fractions import Fraction
from urllib.parse import quote

from tailslate.engine.registry import type_of
from tailslate.exports.markers import frames, tiles, with_source_timecodes, without_replaced, words
from tailslate.result import Marker, Result
from tailslate.timecode import frame_number

_COLORS = {
    "end_credits": "CYAN",
    "extra_scene": "YELLOW",
    "opening_credits": "BLUE",
    "intro": "BLUE",
    "recap": "PINK",
    "preview": "ORANGE",
    "black": "PURPLE",
    "color_bars": "MAGENTA",
    "slate": "MAGENTA",
}

_Node = dict[str, object]


def render_from_source_timecode(result: Result, name: str) -> str:
    rate, start = Fraction(result.video.frame_rate), result.video.start_timecode
    return render(with_source_timecodes(result), name, frame_number(start, rate) if start else 0)


def render(result: Result, name: str, first_frame: int = 0) -> str:
    """The media and the timeline both start at `first_frame`. Markers count from the latter."""
    result, rate = without_replaced(result), Fraction(result.video.frame_rate)
    ends = [frames(marker, rate).stop for marker in result.markers]
    whole = range(max(1, round(result.video.duration_s * rate), *ends))
    media = _node(
        "ExternalReference.1",
        name=name,
        target_url=quote(name, errors="surrogateescape"),
        available_range=_range(whole, rate, first_frame),
    )

    def clip(title: str, span: range, shot: Marker | None = None) -> _Node:
        return _node(
            "Clip.2",
            name=title,
            source_range=_range(span, rate, first_frame),
            media_references={"DEFAULT_MEDIA": media},
            active_media_reference_key="DEFAULT_MEDIA",
            metadata={"tailslate": shot.model_dump()} if shot else {},
        )

    # The clips leave no gap, so that a time on the timeline is that time in the video.
    shots = tiles(result)
    cuts = [0, *(frames(shot, rate).start for shot in shots[1:]), whole.stop]
    clips = [
        clip(f"{type_of(shot).title} {index + 1}", span, shot)
        for index, shot in enumerate(shots)
        if (span := range(cuts[index], cuts[index + 1]))
    ]
    track = _node("Track.1", name="V1", kind="Video", children=clips or [clip(name, whole)])
    markers = [_marker(m, rate) for m in result.markers if not shots or m.type != shots[0].type]
    timeline = _node(
        "Timeline.1",
        name=name,
        global_start_time=_time(first_frame, rate),
        tracks=_node("Stack.1", name="tracks", children=[track], markers=markers),
        metadata={"tailslate": result.model_dump(include={"schema_version", "video", "warnings"})},
    )
    return json.dumps(timeline, indent=2, ensure_ascii=False) + "\n"


def _marker(marker: Marker, rate: Fraction) -> _Node:
    return _node(
        "Marker.2",
        name=words(marker) or marker.type,
        color=_COLORS.get(marker.type, "GREEN"),
        marked_range=_range(frames(marker, rate), rate),
        metadata={"tailslate": marker.model_dump()},
    )


def _range(span: range, rate: Fraction, first_frame: int = 0) -> _Node:
    start = _time(first_frame + span.start, rate)
    return _node("TimeRange.1", start_time=start, duration=_time(len(span), rate))


def _time(frame: int, rate: Fraction) -> _Node:
    return _node("RationalTime.1", rate=float(rate), value=float(frame))


def _node(schema: str, **fields: object) -> _Node:
    return {"OTIO_SCHEMA": schema, **fields}
