"""Looks again at every frame, where a skipped one leaves a transition in doubt."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tailslate import Look, Span, Video
from tailslate.pipelines.shots.changes import JUMP_CONTEXT, SIZE, SKIP_GAIN, Change, context
from tailslate.pipelines.shots.transitions import CUT_MARGIN, flashes_in, jumps_in, neighbour_ticks

# Around a doubtful dissolve, the windows that end within this many frames are tried again.
_RETRY_FRAMES = 4


class _Doubt(NamedTuple):
    span: Span
    """The frames to observe again."""
    context: int
    fields: tuple[str, ...]
    """The fields of their `Change` to correct."""


def closer_looks(video: Video, history: Sequence[tuple[int, Change]]) -> Iterator[Look]:
    """Each look's purpose is the time at which its observations begin. Earlier ones are context."""
    for (start, end), frames, _ in _doubts(video, _round(history, closer=False)):
        span = Span(start - (frames + 1) * video.frame_ticks, end + neighbour_ticks(video))
        yield Look(span=span, size=SIZE, context=context(video.frame_rate), purpose=str(start))


def settled(video: Video, history: Sequence[tuple[int, Change]]) -> dict[int, Change]:
    """The changes in time order, corrected by the closer looks."""
    changes, exact = _round(history, closer=False), _round(history, closer=True)
    times, reach = list(exact), neighbour_ticks(video)
    for (start, end), _, fields in list(_doubts(video, changes)):
        for time in times[bisect_left(times, start) : bisect_left(times, end + reach)]:
            # Later frames keep their blank edges, which pair with those that were not seen again.
            names = ["motion_after", *(fields if time < end else ())]
            corrected = {name: getattr(exact[time], name) for name in names}
            changes[time] = changes.get(time, Change())._replace(**corrected)
    return dict(sorted(changes.items()))


def _round(history: Sequence[tuple[int, Change]], closer: bool) -> dict[int, Change]:
    return dict(sorted((time, change) for time, change in history if change.closer == closer))


def _doubts(video: Video, changes: Mapping[int, Change]) -> Iterator[_Doubt]:
    yield from _doubtful_cuts(video, changes)
    yield from _doubtful_dissolves(video, changes)


def _doubtful_cuts(video: Video, changes: Mapping[int, Change]) -> Iterator[_Doubt]:
    """For each possible cut that a skipped frame obscures, the one or two frames it may be at."""
    times = {
        time for time, each in changes.items() if abs(each.blank) == 2 and each.since_skip == 1
    }
    for time, near, motion in jumps_in(video, changes):
        change = changes[time]
        possible = change.jump - motion / SKIP_GAIN >= CUT_MARGIN
        certain = change.jump - motion >= CUT_MARGIN and change.since_skip != 1
        if possible and not certain and any(each.since_skip for each in near):
            times.add(time)
    flashes = flashes_in(video, changes)
    one_frame = video.frame_ticks * 3 // 2  # Timestamps may be rounded.
    for time in sorted(times):
        if not flashes.overlaps(Span(time, time + 1)):
            start = time - one_frame if changes[time].since_skip == 1 else time
            yield _Doubt(Span(start, time + 1), JUMP_CONTEXT, ("jump", "motion_before", "blank"))


def _doubtful_dissolves(video: Video, changes: Mapping[int, Change]) -> Iterator[_Doubt]:
    """Around each window that fits a dissolve where no other does, if it has skipped frames."""
    ends = [time for time, change in changes.items() if change.dissolve]
    reach = _RETRY_FRAMES * video.frame_ticks + video.frame_ticks // 2
    for time in ends:
        half = changes[time].window_frames * video.frame_ticks // 2
        alone = bisect_left(ends, time + half) - bisect_left(ends, time - half) == 1
        if alone and changes[time].since_skip:
            frames = max(JUMP_CONTEXT, changes[time].window_frames)
            yield _Doubt(Span(time - reach, time + reach), frames, ("dissolve", "window_frames"))
