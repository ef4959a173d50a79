"""Turns the changes at single frames into the transitions between shots."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from tailslate import Span, Video
from tailslate.pipelines.shots.changes import NEIGHBOUR_FRAMES, Change, is_slow

# At a cut, the jump exceeds the motion in the neighbouring frames by this much. An object that
# rushes into the picture also makes a jump, but keeps moving and leaves most colours unchanged.
_CUT_MARGIN = 0.6

# A blank for this long is a shot. A shorter one is the middle of a fade.
_BLANK_SHOT_S = 1
# An apparent cut, or dissolve, within this many seconds of a fade is part of that fade.
_CUT_NEAR_FADE_S = 0.25
_DISSOLVE_NEAR_FADE_S = 1.25


class Transition(NamedTuple):
    time: int
    kind: Literal["cut", "fade", "dissolve"]
    confidence: float


def transitions(video: Video, changes: Mapping[int, Change]) -> list[Transition]:
    """The transitions inside the video, in time order."""
    frame, near = video.frame_ticks, video.ticks(_CUT_NEAR_FADE_S)
    # Start half a frame late, because timestamps may be rounded.
    flashes = _SpanSet(
        Span(time - change.flash_frames * frame + frame // 2, time + 1)
        for time, change in changes.items()
        if change.flash_frames
    )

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
    for cut in _cuts(changes, frame):
        if not (flashes.overlaps(at := Span(cut.time, cut.time + 1)) or explained.overlaps(at)):
            found.append(cut)
            explained.add(at)
    ramp = video.ticks(_DISSOLVE_NEAR_FADE_S)
    for time, change in changes.items():
        if abs(change.blank) == 1:
            explained.add(Span(time - ramp, time + ramp))

    def rank(item: tuple[int, Change]) -> tuple[bool, float]:
        # A slow window also fits around a quick dissolve, but places it less exactly.
        return is_slow(item[1].window_frames, video.frame_rate), -item[1].dissolve

    for time, change in sorted(changes.items(), key=rank):
        window = Span(time - change.window_frames * frame, time)
        if change.dissolve and not explained.overlaps(window):
            middle = _add_frames(video, time, -change.window_frames // 2)
            found.append(Transition(middle, "dissolve", change.dissolve))
            explained.add(window)
    return sorted(each for each in found if video.span.start < each.time < video.span.end)


def _cuts(changes: Mapping[int, Change], frame: int) -> Iterator[Transition]:
    times, reach = list(changes), NEIGHBOUR_FRAMES * frame + frame // 2
    for index, (time, change) in enumerate(changes.items()):
        after = times[index + 1 : bisect_right(times, time + reach)]
        motion = max([change.motion_before, *(changes[later].motion_after for later in after)])
        if (margin := change.jump - motion) >= _CUT_MARGIN:
            yield Transition(time, "cut", min(1, margin))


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
