"""Turns the changes at single frames into the transitions between shots."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from math import exp
from statistics import fmean
from typing import Literal, NamedTuple

from tailslate import Span, Video
from tailslate.pipelines.shots.changes import NEIGHBOUR_FRAMES, Change, is_slow

# At a cut, the jump exceeds the motion in the neighbouring frames by this much. An object that
# rushes into the picture also makes a jump, but keeps moving and leaves most colours unchanged.
CUT_MARGIN = 0.6

# A blank for this long is a shot. A shorter one is the middle of a fade.
_BLANK_SHOT_S = 1
# An apparent cut, or dissolve, within this many seconds of a fade is part of that fade.
_CUT_NEAR_FADE_S = 0.25
_DISSOLVE_NEAR_FADE_S = 1.25

# In placing a dissolve, a window counts e times less for each this much that it fits worse.
_FIT_SCALE = 0.04


class Transition(NamedTuple):
    time: int
    kind: Literal["cut", "fade", "dissolve"]
    confidence: float


class _Window(NamedTuple):
    """Frames that fit a dissolve."""

    span: Span
    middle: int
    fit: float
    slow: bool


def transitions(video: Video, changes: Mapping[int, Change]) -> list[Transition]:
    """The transitions inside the video, in time order."""
    near = video.ticks(_CUT_NEAR_FADE_S)
    flashes = flashes_in(video, changes)

    def is_flash(blank: Span) -> bool:
        onset = changes[blank.start]
        sudden = onset.blank == 2 or onset.jump > 0
        ends = Span(blank.start, blank.start + 1), Span(blank.end - 1, blank.end)
        return sudden and all(map(flashes.overlaps, ends))

    blanks = [blank for blank in _blanks(video, changes) if not is_flash(blank)]
    found = [each for blank in blanks for each in _blank_transitions(blank, video, changes)]
    explained = _SpanSet(
        Span(edge - near, edge + near) if abs(changes[edge].blank) == 1 else Span(edge, edge + 1)
        for blank in blanks
        for edge in blank
        if edge in changes
    )
    for cut in _cuts(video, changes):
        if not (flashes.overlaps(at := Span(cut.time, cut.time + 1)) or explained.overlaps(at)):
            found.append(cut)
            explained.add(at)
    ramp = video.ticks(_DISSOLVE_NEAR_FADE_S)
    for time, change in changes.items():
        if abs(change.blank) == 1:
            explained.add(Span(time - ramp, time + ramp))
    found += _dissolves(video, changes, explained)
    return sorted(each for each in found if video.span.start < each.time < video.span.end)


def flashes_in(video: Video, changes: Mapping[int, Change]) -> "_SpanSet":
    # Start half a frame late, because timestamps may be rounded.
    return _SpanSet(
        Span(time - change.flash_frames * video.frame_ticks + video.frame_ticks // 2, time + 1)
        for time, change in changes.items()
        if change.flash_frames
    )


def jumps_in(
    video: Video, changes: Mapping[int, Change]
) -> Iterator[tuple[int, list[Change], float]]:
    """Each jump's time, the changes at it and just after, and the most motion around it."""
    times, reach = list(changes), neighbour_ticks(video)
    for index, (time, change) in enumerate(changes.items()):
        if change.jump:
            near = [changes[each] for each in times[index : bisect_right(times, time + reach)]]
            yield time, near, max([change.motion_before, *(each.motion_after for each in near[1:])])


def neighbour_ticks(video: Video) -> int:
    """How long after a jump its neighbours end, with half a frame for rounded timestamps."""
    return NEIGHBOUR_FRAMES * video.frame_ticks + video.frame_ticks // 2


def _cuts(video: Video, changes: Mapping[int, Change]) -> Iterator[Transition]:
    for time, near, motion in jumps_in(video, changes):
        if (margin := near[0].jump - motion) >= CUT_MARGIN:
            yield Transition(time, "cut", min(1, margin))


def _dissolves(
    video: Video, changes: Mapping[int, Change], explained: "_SpanSet"
) -> Iterator[Transition]:
    """One for each best window that nothing else explains. It adds that window to `explained`."""
    windows = [
        _Window(
            Span(time - change.window_frames * video.frame_ticks, time),
            _add_frames(video, time, -change.window_frames // 2),
            change.dissolve,
            is_slow(change.window_frames, video.frame_rate),
        )
        for time, change in changes.items()
        if change.dissolve
    ]
    ends = [window.span.end for window in windows]
    # A slow window also fits around a quick dissolve, but places it less exactly.
    for best in sorted(windows, key=lambda window: (window.slow, -window.fit)):
        if explained.overlaps(best.span):
            continue
        near = windows[
            bisect_right(ends, best.middle) : bisect_left(ends, best.span.end + best.span.length)
        ]
        alike = [
            each
            for each in near
            if each.span.start < best.middle
            and each.slow == best.slow
            and not explained.overlaps(each.span)
        ]
        # Several fit nearly as well, so their mean is steadier than the best alone.
        offset = fmean(
            [(each.middle - best.middle) / video.frame_ticks for each in alike],
            [exp((each.fit - best.fit) / _FIT_SCALE) for each in alike],
        )
        yield Transition(_add_frames(video, best.middle, round(offset)), "dissolve", best.fit)
        explained.add(best.span)


def _blanks(video: Video, changes: Mapping[int, Change]) -> list[Span]:
    edges = [time for time, change in changes.items() if change.blank]
    blanks: list[Span] = []
    for start, end in zip(edges[::2], [*edges[1::2], video.span.end], strict=False):
        if blanks and start - blanks[-1].end < video.ticks(_CUT_NEAR_FADE_S):
            start = blanks.pop().start  # A slow fade flickers around the threshold.
        blanks.append(Span(start, end))
    return blanks


def _blank_transitions(
    blank: Span, video: Video, changes: Mapping[int, Change]
) -> list[Transition]:
    edges = [
        Transition(edge, "cut" if abs(changes[edge].blank) == 2 else "fade", 1)
        for edge in blank
        if video.span.start < edge < video.span.end
    ]
    if blank.length >= video.ticks(_BLANK_SHOT_S):
        return edges
    if cuts := [edge for edge in edges if edge.kind == "cut"]:
        return cuts
    if len(edges) < 2:  # The video opens or closes with this fade.
        return []
    middle = _add_frames(video, blank.start, blank.length // video.frame_ticks // 2)
    return [Transition(middle, "fade", 1)]


def _add_frames(video: Video, time: int, frames: int) -> int:
    """The time that is this many frames after `time`, assuming a constant frame rate."""
    return time + round(frames / video.frame_rate / video.time_base)


class _SpanSet:
    """A set of times, held as the sorted edges of spans that do not overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._edges: list[int] = []
        for span in spans:
            self.add(span)

    def add(self, span: Span) -> None:
        first, last = bisect_left(self._edges, span.start), bisect_right(self._edges, span.end)
        self._edges[first:last] = span[first % 2 : 2 - last % 2]

    def overlaps(self, span: Span) -> bool:
        index = bisect_right(self._edges, span.start)
        return index % 2 == 1 or index < bisect_left(self._edges, span.end)
