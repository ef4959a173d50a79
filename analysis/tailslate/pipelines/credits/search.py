"""Where `credits` looks next: back from the end, sparsely, and closer wherever something changes.

Each gap between two frames has a largest allowed width. A round looks into the gaps that are too
wide, and the search is over when none is.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise

from tailslate import Look, Span, Video
from tailslate.lettering.lines import detection_size
from tailslate.pipelines.credits.evidence import Link, Shows
from tailslate.pipelines.credits.observation import SIGLIP_SIZE, DetailLevel
from tailslate.pipelines.credits.timeline import DOUBT, FADE_S, Timeline

# How far to look before the earliest credits, for more of them: longer than any scene between two
# blocks. With none found, a recording may have run on past its programme.
_HORIZON_S = 300
_HORIZON_WITHOUT_CREDITS_S = 1200
# Each round goes back this much further. Gaps are narrower within this of the credits.
_NEAR_S = 120
# The shortest credits come last, so this much of the end is looked at as closely as credits are.
_ENDING_S = 30
# Before the first card found, earlier ones may have fallen between two frames.
_LEAD_IN_S = 8

# The widest gaps, in seconds. Each is shorter than what must not be missed there.
_LONG_ROLL_S = 72  # nothing: it is a first pass, and narrower gaps follow
_FAR_S = 24  # a block of credits
_STORY_S = 12  # a few cards
_CREDITS_S = 4.2  # a scene; just over a common GOP, so that keyframes will do
_FINE_S = 2.1  # one card, or a last gag in the black after the credits
_BLANK_EDGE_S = 0.6  # a boundary beside an empty frame, unless credits start there
_EDGE_S = 0.3  # any other boundary; from here on, pixels place it

# Between two frames with these odds, credits need only be seen to go on.
_SURE_ODDS = 2.0
# Lettering above these odds is looked at closely, in case it is part of something.
_POSSIBLE_ODDS = -1.0
# No one look is likely to gain more than this, so frames with a lower margin get no second one.
_REACH = 20.0

_SIZES = {DetailLevel.GLANCE: (64, 48), DetailLevel.APPEARANCE: SIGLIP_SIZE}


class Search:
    def __init__(self, timeline: Timeline, made: Collection[Look]) -> None:
        self._timeline, self._made = timeline, set(made)
        self._video, self._frames = timeline.video, timeline.frames
        blocks = timeline.blocks
        self._earliest = self._frames[blocks[0].start].time if blocks else self._video.span.end
        self._cores = [self._core(block) for block in blocks]

    def looks(self) -> Iterator[Look]:
        video, timeline = self._video, self._timeline
        last_moment = video.span.end - max(video.ticks(_EDGE_S), video.frame_ticks)
        yield self._first_frame(Span(last_moment, video.span.end), DetailLevel.SURVEY)

        doubts = [look for look in self._doubts() if look not in self._made]
        yield from doubts

        stretches = (*timeline.blocks, *timeline.scenes)
        edges = {edge for stretch in stretches for edge in (stretch.start, stretch.stop)}
        horizon = self._horizon()
        times = [horizon - 1, *(frame.time for frame in self._frames), video.span.end]
        for index, (before, after) in enumerate(pairwise(times)):
            gap = Span(max(horizon, before + 1), after)
            inside = any(core.start < index < core.stop for core in self._cores)
            detail = DetailLevel.INSIDE if inside else DetailLevel.SURVEY
            widest_s = self._widest_s(index, gap, inside)
            if doubts and widest_s < _STORY_S:
                continue  # What is learnt of the frames in doubt may make this needless.
            if gap.length > video.ticks(widest_s):
                yield from self._fill(gap, detail, widest_s)
            elif index in edges and not doubts:
                yield from self._narrow(index, gap)

    def listens(self) -> Iterator[Span]:
        """Around the frames where talk would change the answer."""
        for index, frame in enumerate(self._frames):
            candidate = frame.lettered and self._within_reach(index)
            black_after = frame.shows == Shows.NOTHING and frame.time > self._earliest
            if candidate or black_after or self._timeline.margins[index] > 0:
                yield frame.around

    def _core(self, block: range) -> range:
        """From a block's first frame that is sure to be credits, to its last such."""
        frames = self._frames
        sure = [i for i in block if frames[i].odds >= _SURE_ODDS and not self._unread(i)]
        return range(sure[0], sure[-1] + 1) if sure else range(0)

    def _within_reach(self, index: int, unseen_s: float = 0) -> bool:
        """Whether a frame could still prove to be credits, if so many seconds beside it were."""
        return bool(self._timeline.margins[index] > -_REACH - _SURE_ODDS * unseen_s)

    def _unread(self, index: int) -> bool:
        return self._frames[index].lacks == DetailLevel.SURVEY

    def _doubts(self) -> Iterator[Look]:
        """Second looks at lettering that is not between sure frames: one for each card or roll."""
        asked = False
        for index, frame in enumerate(self._frames):
            asked = asked and frame.link == Link.LETTERING
            inside = any(index in core[1:-1] for core in self._cores)
            if frame.lacks and not inside and self._within_reach(index):
                look = self._look(Span(frame.time, frame.time + 1), frame.lacks)
                if self._unread(index) or not asked:
                    asked = look not in self._made
                    yield look

    def _horizon(self) -> int:
        """How far back to look by now. It recedes in steps, so that little is looked at in vain."""
        video = self._video
        if self._timeline.blocks:
            limit = self._earliest - video.ticks(_HORIZON_S)
        else:
            limit = video.span.end - video.ticks(_HORIZON_WITHOUT_CREDITS_S)
            # Credits in the first third would be opening ones.
            limit = max(limit, video.span.start + video.span.length // 3)
            limit = min(limit, video.span.end - video.ticks(_ENDING_S))
        reached = self._frames[0].time if self._frames else video.span.end
        return max(video.span.start, limit, reached - video.ticks(_NEAR_S))

    def _widest_s(self, index: int, gap: Span, inside: bool) -> float:
        """How wide the gap before a frame may be."""
        video, blocks = self._video, self._timeline.blocks
        length_s = video.seconds(gap.length)
        if length_s > _FAR_S and not inside:
            # New ground, sparsely. What proves to be credits can then be filled in cheaply.
            rolling = blocks and gap.end == self._earliest and length_s > _LONG_ROLL_S
            return _LONG_ROLL_S if rolling else _FAR_S

        beside = {i: self._frames[i] for i in (index - 1, index) if 0 <= i < len(self._frames)}
        shows = {frame.shows for frame in beside.values()}
        closer = _FINE_S if length_s <= _CREDITS_S else _CREDITS_S  # Keyframes first.
        for block in blocks:
            if index in block[1:]:
                return closer if Shows.PICTURE in shows else _CREDITS_S
            if 0 <= self._frames[block.start].time - gap.end < video.ticks(_LEAD_IN_S):
                return closer
        possible = [
            i for i, frame in beside.items() if frame.lettered and frame.odds > _POSSIBLE_ODDS
        ]
        if any(-DOUBT < self._timeline.margins[i] <= 0 for i in possible):
            return closer
        if any(self._within_reach(i, length_s) for i in possible):
            return _CREDITS_S
        if gap.start > self._earliest and shows != {Shows.PICTURE}:
            return closer
        near = self._earliest - gap.end < video.ticks(_NEAR_S)
        if (near and Shows.NOTHING in shows) or video.span.end - gap.end < video.ticks(_ENDING_S):
            return _CREDITS_S
        return _STORY_S if near else _FAR_S

    def _fill(self, gap: Span, detail: DetailLevel, widest_s: float) -> Iterator[Look]:
        """Keyframes first, which cost little to decode; then any frames."""
        step = self._video.ticks(widest_s * 2 / 3)
        inner = Span(gap.start + step // 2, gap.end - step // 2)
        tried = any(
            look.keyframes and look.every <= step and shared >= inner.length - step
            for look in self._made
            if (shared := look.span.clip(inner).length)
        )
        if widest_s >= _CREDITS_S and not tried:
            # A part of a cell would give a keyframe right beside the next cell's.
            whole = Span(-(-inner.start // step) * step, inner.end)
            sliver = whole.start - inner.start < step // 2 and whole.length > 0
            yield self._look(whole if sliver else inner, detail, every=step, keyframes=True)
        else:
            yield from self._divide(gap, self._video.ticks(widest_s), detail)

    def _narrow(self, index: int, gap: Span) -> Iterator[Look]:
        """Close in on the boundary before a frame."""
        video = self._video
        starts = any(index == block.start for block in self._timeline.blocks)
        blank = any(f.shows == Shows.NOTHING for f in self._frames[max(0, index - 1) : index + 1])
        if gap.length > video.ticks(_BLANK_EDGE_S if blank and not starts else _EDGE_S):
            yield from self._divide(gap, gap.length - 1, DetailLevel.SURVEY)
        elif gap.length >= video.frame_ticks and index < len(self._frames):
            yield self._look(gap, DetailLevel.GLANCE)
            if not blank and any(index == each.stop for each in self._timeline.blocks):
                # The picture after credits may be only their backdrop, on its way to black.
                faded = gap.end + video.ticks(FADE_S / 2)
                if faded < video.span.end:
                    yield self._first_frame(Span(faded, video.span.end), DetailLevel.SURVEY)

    def _divide(self, gap: Span, widest: int, detail: DetailLevel) -> Iterator[Look]:
        """Halve a gap until no part is wider than `widest` ticks."""
        if gap.length > widest:
            middle = min(_round_time(self._video, gap), gap.end - 1)
            yield from self._divide(Span(gap.start, middle), widest, detail)
            yield self._first_frame(Span(middle, self._video.span.end), detail)
            yield from self._divide(Span(middle + self._video.frame_ticks, gap.end), widest, detail)

    def _first_frame(self, span: Span, detail: DetailLevel) -> Look:
        second = Span(span.start, span.start + max(self._video.ticks(1), self._video.frame_ticks))
        return self._look(span.clip(second), detail, every=self._video.span.end)

    def _look(
        self, span: Span, detail: DetailLevel, every: int = 0, keyframes: bool = False
    ) -> Look:
        return Look(
            span=span,
            size=_SIZES.get(detail) or detection_size(self._video),
            every=every,
            keyframes=keyframes,
            crops=detail not in _SIZES,
            purpose=detail,
        )


def _round_time(video: Video, gap: Span) -> int:
    """A time near the middle of a gap, on a grid that halves from 64 s down.

    Gaps that differ a little then get the same frame, which the fit's cache depends on.
    """
    middle, step_s = video.seconds(gap.start + gap.end) / 2, 64.0
    while step_s > video.seconds(gap.length) / 3:
        step_s /= 2
    return video.ticks(round(middle / step_s) * step_s)
