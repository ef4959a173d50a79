"""Where `credits` looks next: back from the end, sparsely, and closer wherever something changes.

Each gap between two frames seen has a spacing that it should have. A round looks into those gaps
that are too wide, and the search is over when none is.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from math import ceil

from tailslate import Look, Span, Video
from tailslate.lettering.lines import detection_size
from tailslate.pipelines.credits.evidence import Evidence, Shows
from tailslate.pipelines.credits.sighting import Depth
from tailslate.pipelines.credits.timeline import FADE_S, Stretch, Timeline

# How far to look before the earliest credits, for more of them: longer than any scene between two
# blocks. With none found, a recording may have run on past its programme.
_HORIZON_S = 300
_HORIZON_WITHOUT_CREDITS_S = 1200
# Credits that come before a scene are looked for more closely within this of the later ones.
_NEAR_S = 120
# The shortest credits come last, so this much of the end is looked at as closely as credits are.
_ENDING_S = 30

# The widest gaps, in seconds. Each is shorter than what must not be missed there.
_LONG_ROLL_S = 72  # nothing: it is a first pass, and narrower gaps follow
_FAR_S = 24  # a block of credits
_STORY_S = 12  # a few cards
_CREDITS_S = 4.2  # a scene; just over a common GOP, so that keyframes will do
_FINE_S = 2  # one card, or a last gag in the black after the credits
_EDGE_S = 0.3  # nothing: from here on, pixels place the boundary
_BLANK_EDGE_S = 0.7  # the same, beside an empty frame, unless credits start there

# Before the first card found, earlier ones may have fallen between two frames seen.
_LEAD_IN_S = 8

_GLANCE_SIZE = (64, 48)


def next_looks(video: Video, timeline: Timeline, made: Collection[Look]) -> Iterator[Look]:
    frames = timeline.frames
    earliest = frames[timeline.blocks[0].first].time if timeline.blocks else video.span.end
    horizon = _horizon(video, timeline, earliest)
    edges = {edge for s in (*timeline.blocks, *timeline.scenes) for edge in (s.first, s.last + 1)}

    # The video's last moment counts as seen only once a frame near it has been.
    yield _look(video, _last_moment(video), Depth.SURVEY, every=video.span.end)

    # Lettering that was taken on trust must be read once a scene turns up beside it.
    cores = [_core(frames, block) for block in timeline.blocks]
    for place, frame in enumerate(frames):
        if frame.unread and not any(place in core for core in cores):
            yield _look(video, Span(frame.time, frame.time + 1), Depth.SURVEY)

    for block in timeline.blocks:
        yield from _past_fade(video, frames[block.last : block.last + 3])

    times = [horizon - 1, *(frame.time for frame in frames), video.span.end]
    for place, (before, after) in enumerate(pairwise(times)):
        gap = Span(max(horizon, before + 1), after)
        depth = Depth.INSIDE if any(place in core for core in cores) else Depth.SURVEY
        widest_s = _spacing(video, timeline, place, gap, depth, earliest)
        if gap.length > video.ticks(widest_s):
            yield from _fill(video, gap, depth, widest_s, made)
        elif place in edges:
            yield from _narrow(video, timeline, place, gap)


def _core(frames: Sequence[Evidence], block: Stretch) -> range:
    """The places after a block's first frame that is beyond doubt, up to its last such."""
    sure = [p for p in range(block.first, block.last + 1) if frames[p].sure]
    return range(sure[0] + 1, sure[-1] + 1) if sure else range(0)


def _past_fade(video: Video, frames: Sequence[Evidence]) -> Iterator[Look]:
    """A picture that comes right after the last card may be only the end of its fade."""
    if len(frames) == 3 and frames[1].shows == Shows.PICTURE:
        card, picture, later = (frame.time for frame in frames)
        faded = picture + video.ticks(FADE_S)
        if picture - card <= video.ticks(_EDGE_S) + video.frame_ticks and faded < later:
            span = Span(max(picture + 1, faded - video.frame_ticks), later)
            yield _look(video, span, Depth.SURVEY, every=video.span.end)


def _horizon(video: Video, timeline: Timeline, earliest: int) -> int:
    """How far back to look by now. It recedes in steps, so that little is looked at in vain."""
    limit = earliest - video.ticks(_HORIZON_S if timeline.blocks else _HORIZON_WITHOUT_CREDITS_S)
    if not timeline.blocks:  # Credits any earlier would be opening ones.
        limit = max(limit, video.span.start + video.span.length // 3)
    reached = timeline.frames[0].time if timeline.frames else video.span.end
    return max(video.span.start, limit, reached - video.ticks(_NEAR_S))


def _spacing(
    video: Video, timeline: Timeline, place: int, gap: Span, depth: Depth, earliest: int
) -> float:
    """The widest that the gap before a frame may be."""
    if depth == Depth.SURVEY and gap.length > video.ticks(_FAR_S):
        # New ground, sparsely. What proves to be credits can then be filled in cheaply.
        rolling = gap.end == earliest and gap.length > video.ticks(_LONG_ROLL_S)
        return _LONG_ROLL_S if rolling and timeline.blocks else _FAR_S

    beside = timeline.frames[max(0, place - 1) : place + 1]
    closer = _FINE_S if gap.length <= video.ticks(_CREDITS_S) else _CREDITS_S  # Keyframes first.
    for block in timeline.blocks:
        if block.first < place <= block.last:
            paused = any(frame.shows == Shows.PICTURE for frame in beside)
            return _FINE_S if paused else _CREDITS_S
        lead_s = video.seconds(timeline.frames[block.first].time - gap.end)
        if 0 <= lead_s < _LEAD_IN_S:
            return closer

    if any(frame.shows == Shows.LETTERING and frame.odds > -1 for frame in beside):
        return closer
    if gap.start > earliest and any(frame.shows != Shows.PICTURE for frame in beside):
        return closer
    near = earliest - gap.end < video.ticks(_NEAR_S)
    between_cards = near and any(frame.shows == Shows.NOTHING for frame in beside)
    if between_cards or video.span.end - gap.end < video.ticks(_ENDING_S):
        return _CREDITS_S
    return _STORY_S if near else _FAR_S


def _fill(
    video: Video, gap: Span, depth: Depth, widest_s: float, made: Collection[Look]
) -> Iterator[Look]:
    """Keyframes first, which cost little to decode; then any frames, evenly spread."""
    step = video.ticks(widest_s * 2 / 3)
    inner = Span(gap.start + step // 2, gap.end - step // 2)
    tried = any(
        look.keyframes
        and look.every <= step
        and look.span.clip(inner).length >= inner.length - step
        for look in made
        if look.span.clip(inner).length
    )
    if widest_s >= _CREDITS_S and not tried:
        # A part of a cell would give a keyframe right beside the next cell's.
        whole = Span(-(-inner.start // step) * step, inner.end)
        sliver = whole.start - inner.start < step // 2 and whole.length > 0
        yield _look(video, whole if sliver else inner, depth, every=step, keyframes=True)
    else:
        yield from _divide(video, gap, ceil(gap.length / video.ticks(widest_s)), depth)


def _narrow(video: Video, timeline: Timeline, place: int, gap: Span) -> Iterator[Look]:
    """Close in on the boundary before a frame."""
    starts = any(place == block.first for block in timeline.blocks)
    blank = any(f.shows == Shows.NOTHING for f in timeline.frames[max(0, place - 1) : place + 1])
    if gap.length > video.ticks(_BLANK_EDGE_S if blank and not starts else _EDGE_S):
        yield from _divide(video, gap, 3, Depth.SURVEY)
    elif gap.length >= video.frame_ticks and place < len(timeline.frames):
        yield _look(video, gap, Depth.GLANCE)


def _divide(video: Video, gap: Span, parts: int, depth: Depth) -> Iterator[Look]:
    cuts = [gap.start + gap.length * part // parts for part in range(1, parts + 1)]
    for span in pairwise(cuts):
        yield _look(video, Span(*span), depth, every=video.span.end)  # Its first frame alone.


def _last_moment(video: Video) -> Span:
    return Span(video.span.end - max(video.ticks(_EDGE_S), video.frame_ticks), video.span.end)


def _look(video: Video, span: Span, depth: Depth, every: int = 0, keyframes: bool = False) -> Look:
    glance = depth == Depth.GLANCE
    size = _GLANCE_SIZE if glance else detection_size(video)
    return Look(
        span=span, size=size, every=every, keyframes=keyframes, crops=not glance, purpose=depth
    )
