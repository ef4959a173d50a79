"""Turns the pipelines' looks into segments. It keeps no state, so any process may plan."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise

from tailslate.contract import Look
from tailslate.engine.registry import Pipelines
from tailslate.engine.segments import Scan, Segment, seen_by
from tailslate.video import Span, Video

# Long enough that seeking and queueing cost little; short enough to retry and to share out.
SEGMENT_S = 60.0

# Stops a pipeline that never runs out of new looks. `credits` needs about 10 rounds on a film.
MAX_ROUNDS = 40

# The size of later rounds is unknown, so progress is estimated as if this many frames remain.
_ASSUMED_LATER_FRAMES = 100


def plan(
    video: Video, pipelines: Pipelines, scans: Sequence[Scan], segment_s: float = SEGMENT_S
) -> list[Segment]:
    """The next round's segments, given all earlier scans. Empty when no pipeline has a new look."""
    round_ = max((scan.segment.round + 1 for scan in scans), default=0)
    if round_ >= MAX_ROUNDS:
        return []
    wanted = {}
    for name, pipeline in pipelines.items():
        seen = seen_by(name, pipeline, scans)
        made = set(seen.looks)
        wanted[name] = [
            look for look in dict.fromkeys(pipeline.look(video, seen)) if look not in made
        ]

    context = max((look.context for looks in wanted.values() for look in looks), default=0)
    parts = {span: _looks_within(span, wanted) for span in _divide(video, segment_s, context)}
    frames = {span: _estimate_frames(video, span, looks) for span, looks in parts.items() if looks}
    progress_left = 1 - sum(scan.segment.share for scan in scans)
    per_frame = progress_left / (sum(frames.values()) + _ASSUMED_LATER_FRAMES)
    return [
        Segment(round=round_, span=span, looks=parts[span], share=count * per_frame)
        for span, count in frames.items()
    ]


def _divide(video: Video, segment_s: float, context: int) -> list[Span]:
    """Cut the video so that a segment's decoding, context included, starts at a keyframe.

    This only saves decoding: the frames are the same wherever the cuts fall.
    """
    track, (start, end) = video.track, video.span
    step = video.ticks(segment_s)
    cuts: Sequence[int] = range(start + step, end, step)
    if track.keyframes:
        entries = {bisect_left(track.keyframes, cut) for cut in cuts} - {len(track.keyframes)}
        lead = track.lag + (context and (context + 1) * video.frame_ticks)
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
