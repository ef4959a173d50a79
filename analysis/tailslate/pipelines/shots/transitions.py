"""From the changes at single frames to the transitions between shots."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from tailslate import Span, Video
from tailslate.pipelines.shots.changes import BESIDE_FRAMES, Change

# A cut's jump is this much more than the movement beside it. Something that rushes into the
# picture jumps too, but it keeps on moving, and leaves most colours as they were.
_CUT = 0.6

# A blank for this long is a shot. A shorter one is the middle of a fade.
_BLANK_SHOT_S = 1
# This close to a fade, what looks like a cut, or like a dissolve, is a part of the fade.
_FADE_S = 0.25
_RAMP_S = 1.25


class Transition(NamedTuple):
    time: int
    kind: Literal["cut", "fade", "dissolve"]
    confidence: float


def transitions(video: Video, changes: Mapping[int, Change]) -> list[Transition]:
    """In order, and all inside the video."""
    frame, near = video.frame_ticks, video.ticks(_FADE_S)
    # Half a frame short, as the frames' own times may be rounded.
    flashes = _Spans(
        Span(time - change.resumes * frame + frame // 2, time + 1)
        for time, change in changes.items()
        if change.resumes
    )

    def is_flash(blank: Span) -> bool:
        onset = changes[blank.start]
        sudden = onset.blank == 2 or (onset.jump > 0 and blank.length < 2 * frame)
        return sudden and flashes.meet(blank)

    blanks = [blank for blank in _blanks(video, changes) if not is_flash(blank)]
    found = [each for blank in blanks for each in _around(blank, video, changes)]
    taken = _Spans(
        Span(edge - near, edge + near) if abs(changes[edge].blank) == 1 else Span(edge, edge + 1)
        for blank in blanks
        for edge in blank
        if edge in changes
    )
    for cut in _cuts(changes, frame):
        if not (flashes.meet(at := Span(cut.time, cut.time + 1)) or taken.meet(at)):
            found.append(cut)
            taken.add(at)
    ramp = video.ticks(_RAMP_S)
    for time, change in changes.items():
        if abs(change.blank) == 1:
            taken.add(Span(time - ramp, time + ramp))
    for time, change in sorted(changes.items(), key=lambda item: -item[1].dissolve):
        window = Span(time - change.window * frame, time)
        if change.dissolve and not taken.meet(window):
            middle = _on_frame(video, time, -change.window // 2)
            found.append(Transition(middle, "dissolve", change.dissolve))
            taken.add(window)
    return sorted(each for each in found if video.span.start < each.time < video.span.end)


def _cuts(changes: Mapping[int, Change], frame: int) -> Iterator[Transition]:
    times, reach = list(changes), BESIDE_FRAMES * frame + frame // 2
    for place, (time, change) in enumerate(changes.items()):
        after = times[place + 1 : bisect_right(times, time + reach)]
        clear = change.jump - max([change.lead, *(changes[later].wake for later in after)])
        if clear >= _CUT:
            yield Transition(time, "cut", min(1, clear))


def _blanks(video: Video, changes: Mapping[int, Change]) -> list[Span]:
    edges = [time for time, change in changes.items() if change.blank]
    blanks: list[Span] = []
    for start, end in zip(edges[::2], [*edges[1::2], video.span.end], strict=False):
        if blanks and start - blanks[-1].end < video.ticks(_FADE_S):
            start = blanks.pop().start  # A slow fade flickers about the threshold.
        blanks.append(Span(start, end))
    return blanks


def _around(blank: Span, video: Video, changes: Mapping[int, Change]) -> list[Transition]:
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
    return [
        Transition(_on_frame(video, blank.start, blank.length // video.frame_ticks // 2), "fade", 1)
    ]


def _on_frame(video: Video, time: int, frames: int) -> int:
    """The time of a frame so many from another, if the rate is steady."""
    return time + round(frames / video.frame_rate / video.time_base)


class _Spans:
    """A set of times, held as the sorted edges of spans that do not overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._edges: list[int] = []
        for span in spans:
            self.add(span)

    def add(self, span: Span) -> None:
        first, last = bisect_left(self._edges, span.start), bisect_right(self._edges, span.end)
        self._edges[first:last] = span[first % 2 : 2 - last % 2]

    def meet(self, span: Span) -> bool:
        place = bisect_right(self._edges, span.start)
        return place % 2 == 1 or place < bisect_left(self._edges, span.end)
