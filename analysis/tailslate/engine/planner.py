"""Turns the pipelines' requests into segments. It keeps no state, so any process may plan."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any

from tailslate.contract import Excerpt, Look, Pipeline
from tailslate.engine.registry import Pipelines
from tailslate.engine.segments import Scan, Segment, seen_by
from tailslate.errors import PipelineError
from tailslate.video import Span, SubtitleTrack, Video

# Long enough that seeking and queueing cost little; short enough to retry and to share out.
SEGMENT_S = 60.0

# Stops a pipeline that never runs out of new looks. `credits` needs about 10 rounds on a film.
MAX_ROUNDS = 60

# The size of later rounds is unknown, so progress is estimated as if this many frames remain.
_ASSUMED_LATER_FRAMES = 100

# For progress, a window of sound, an excerpt and a track of subtitles count as this many frames.
_FRAMES_PER_WINDOW, _FRAMES_PER_EXCERPT, _FRAMES_PER_TRACK = 1, 100, 100

# Each window is decoded with a lead-in, which would dwarf a shorter one. Longer ones cost memory.
_MIN_WINDOW_S, _MAX_WINDOW_S = 0.1, 60


def plan(
    video: Video, pipelines: Pipelines, scans: Sequence[Scan], segment_s: float = SEGMENT_S
) -> list[Segment]:
    """The next round's segments, given all earlier scans. Empty when no pipeline wants more."""
    if again := _outdated(video, pipelines, scans):
        return again
    return [] if _next_round(scans) >= MAX_ROUNDS else _wanted(video, pipelines, scans, segment_s)


def out_of_rounds(video: Video, pipelines: Pipelines, scans: Sequence[Scan]) -> list[str]:
    """The pipelines that still wanted more when the rounds ran out."""
    if _next_round(scans) < MAX_ROUNDS:
        return []
    segments = _wanted(video, pipelines, scans, SEGMENT_S)
    return [name for name in pipelines if any(name in each.pipelines for each in segments)]


def _next_round(scans: Sequence[Scan]) -> int:
    return max((scan.segment.round + 1 for scan in scans), default=0)


def _outdated(video: Video, pipelines: Pipelines, scans: Sequence[Scan]) -> list[Segment]:
    """Segments to scan again, because a worker of an earlier release took them."""
    again: dict[tuple[int, Span], dict[str, list[Look]]] = {}
    for name, pipeline in pipelines.items():
        own = [scan for scan in scans if name in scan.segment.looks]
        if old := [scan.segment for scan in own if scan.format < pipeline._min_scan_format]:
            wanted = set(pipeline.look(video, seen_by(name, pipeline, scans)))
            current = [scan.segment for scan in own if scan.format >= pipeline._min_scan_format]
            done = {(segment.round, segment.span) for segment in current}
            for segment in old:
                looks = [look for look in segment.looks[name] if look in wanted]
                if looks and (segment.round, segment.span) not in done:
                    again.setdefault((segment.round, segment.span), {})[name] = looks
    return [
        Segment(round=round_, span=span, looks=looks, share=0)
        for (round_, span), looks in again.items()
    ]


def _wanted(
    video: Video, pipelines: Pipelines, scans: Sequence[Scan], segment_s: float
) -> list[Segment]:
    looks, windows, excerpts, tracks = {}, {}, {}, {}
    for name, pipeline in pipelines.items():
        seen = seen_by(name, pipeline, scans)
        made = set(seen.looks)
        looks[name] = [
            look for look in dict.fromkeys(pipeline.look(video, seen)) if look not in made
        ]
        asked = dict.fromkeys(pipeline.listen(video, seen) if _can_listen(video) else ())
        spans = [each for each in asked if not isinstance(each, Excerpt | SubtitleTrack)]
        heard = {window for scan in scans for window in scan.segment.windows.get(name, ())}
        windows[name] = sorted(_windows_asked(video, pipeline, spans) - heard)
        excerpts[name] = [e for e in _excerpts_asked(video, name, asked) if e not in seen.excerpts]
        if unread := [t for t in video.subtitles if t in asked and t not in seen.subtitles]:
            tracks[name] = unread

    round_ = _next_round(scans)
    segments = [
        Segment(
            round=round_,
            span=span,
            looks=_looks_within(span, looks),
            windows=windows_within(video, span, windows),
            excerpts=_excerpts_within(video, span, excerpts),
            subtitles=tracks if span.start == video.span.start else {},
            share=0,
        )
        for span in divide(video, video.span, segment_s, chain(*looks.values()))
    ]
    segments = [each for each in segments if each.pipelines or each.subtitles]
    frames = [
        _estimate_frames(video, each.span, each.looks)
        + _FRAMES_PER_WINDOW * sum(map(len, each.windows.values()))
        + _FRAMES_PER_EXCERPT * sum(map(len, each.excerpts.values()))
        + _FRAMES_PER_TRACK * sum(map(len, each.subtitles.values()))
        for each in segments
    ]
    progress_left = 1 - sum(scan.segment.share for scan in scans)
    later_excerpts = sum(len(windows[n]) * p._excerpts_per_window for n, p in pipelines.items())
    later_frames = _ASSUMED_LATER_FRAMES + _FRAMES_PER_EXCERPT * later_excerpts
    per_frame = progress_left / (sum(frames) + later_frames)
    return [
        segment.model_copy(update={"share": count * per_frame})
        for segment, count in zip(segments, frames, strict=True)
    ]


def _can_listen(video: Video) -> bool:
    return video.has_sound or bool(video.subtitles)


def _excerpts_asked(video: Video, name: str, asked: Iterable[object]) -> list[Excerpt]:
    excerpts = [each for each in asked if isinstance(each, Excerpt) and each.span.length]
    for start, end in (excerpt.span for excerpt in excerpts):
        if start < 0 or end - start > video.ticks(_MAX_WINDOW_S):
            raise PipelineError(
                f"{name} asked for an excerpt from {video.seconds(start):g} to "
                f"{video.seconds(end):g} s; one starts at 0 or later, and lasts at most "
                f"{_MAX_WINDOW_S} s"
            )
    return excerpts if video.has_sound else []


def _excerpts_within(
    video: Video, span: Span, excerpts: Mapping[str, list[Excerpt]]
) -> dict[str, list[Excerpt]]:
    """Those that start in a span. The first span and the last take those outside the picture."""

    def start(excerpt: Excerpt) -> int:
        return min(max(excerpt.span.start, video.span.start), video.span.end - 1)

    return {
        name: inside
        for name, own in excerpts.items()
        if (inside := [each for each in own if span.start <= start(each) < span.end])
    }


def _windows_asked(video: Video, pipeline: Pipeline[Any], spans: Iterable[Span]) -> set[Span]:
    """The windows that overlap the spans which a pipeline listens to."""
    if not _MIN_WINDOW_S <= pipeline.sound_window_s <= _MAX_WINDOW_S:
        raise PipelineError(
            f"{type(pipeline).__name__}.sound_window_s must be from {_MIN_WINDOW_S} to "
            f"{_MAX_WINDOW_S}, not {pipeline.sound_window_s}"
        )
    if not video.has_sound:
        return set()
    length = video.ticks(pipeline.sound_window_s)
    whole = Span(0, video.span.end)  # Sound may start before the picture.
    return {
        Span(start, start + length)
        for span in map(whole.clip, spans)
        if span.length
        for start in range(span.start // length * length, span.end, length)
    }


def windows_within(
    video: Video, span: Span, windows: Mapping[str, list[Span]]
) -> dict[str, list[Span]]:
    """Those of each pipeline's sorted windows that start in a span, or before the first span."""

    def start(window: Span) -> int:
        return max(window.start, video.span.start)

    return {
        name: inside
        for name, own in windows.items()
        if (inside := own[slice(*(bisect_left(own, edge, key=start) for edge in span))])
    }


def divide(video: Video, span: Span, segment_s: float, looks: Iterable[Look]) -> list[Span]:
    """Cut a span so that a segment's decoding, context included, starts at a keyframe.

    This only saves decoding: the frames are the same wherever the cuts fall.
    """
    track, (start, end) = video.track, span
    step = video.ticks(segment_s)
    # The context of a very sparse look is sought frame by frame, wherever the cut falls.
    context = max(
        (look.context * max(min(look.every, step // 10), video.frame_ticks) for look in looks),
        default=0,
    )
    cuts: Sequence[int] = range(start + step, end, step)
    if track.keyframes:
        entries = {bisect_left(track.keyframes, cut) for cut in cuts} - {len(track.keyframes)}
        lead = track.lag + (context and context + video.frame_ticks)
        cuts = sorted(track.keyframes[entry] + lead for entry in entries)
    return [Span(*ends) for ends in pairwise([start, *(cut for cut in cuts if cut < end), end])]


def _looks_within(span: Span, wanted: Mapping[str, list[Look]]) -> dict[str, list[Look]]:
    return {
        name: inside
        for name, looks in wanted.items()
        if (inside := [look for look in looks if look.span.clip(span).length])
    }


def _estimate_frames(video: Video, span: Span, wanted: Mapping[str, list[Look]]) -> float:
    """Roughly how many frames the looks take from a span."""
    keyframe_ticks = video.ticks(2)  # A usual interval between keyframes.
    return sum(
        look.span.clip(span).length
        / max(look.every, keyframe_ticks if look.keyframes else video.frame_ticks)
        for looks in wanted.values()
        for look in looks
    )
