"""Finds a recap or a preview: a run of short clips from scattered places in other episodes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tailslate.pipelines.series.clips import LONGEST_CLIP_S, Clip
from tailslate.pipelines.series.episode import Stretch

_SHORTEST_S = 4
# It takes clips from this many places, of which this many are certain.
_MIN_PLACES, _MIN_CERTAIN = 3, 2
# A source's keyframes miss some clips, so this much between two clips may match nothing.
_LONGEST_GAP_S = 7
# Shots with no more than this between them follow each other, perhaps through a flash.
_ADJACENT_S = 0.6
# Clips whose offsets differ by less than this were taken from the source in one piece.
_SAME_OFFSET_S = 1
# No story is this short. It is a card such as "Previously", or a clip that matched nothing.
_MARGIN_S = 5


class Montage(NamedTuple):
    stretch: Stretch
    certain_clips: int


def find_montage(clips: Iterable[Clip], may_be_story: Callable[[Clip], bool]) -> Montage | None:
    """The longest one. A shot may have clips from several sources, of which the best counts.

    A montage begins and ends with a clip that is certain, and of which `may_be_story` is false.
    """
    best = {clip.shot: clip for clip in sorted(clips, key=lambda c: (c.certain, c.similarity))}
    found = [
        Montage(Stretch(sure[0].start_s, sure[-1].end_s), len(sure))
        for run in filter(_is_montage, _runs(sorted(best.values())))
        if (sure := [clip.shot for clip in run if clip.certain and not may_be_story(clip)])
    ]
    return max(found, key=lambda montage: montage.stretch.length_s, default=None)


def widened(stretch: Stretch, limits: Stretch, chapters: Iterable[Stretch]) -> Stretch:
    """Out to a chapter that it mostly fills, or else to `limits` where they are near."""
    for chapter in chapters:
        if chapter.overlap_s(stretch) >= 0.6 * max(chapter.length_s, stretch.length_s):
            return Stretch(max(chapter.start_s, limits.start_s), min(chapter.end_s, limits.end_s))
    pairs = zip(stretch, limits, strict=True)
    return Stretch(*(limit if abs(limit - edge) <= _MARGIN_S else edge for edge, limit in pairs))


def _runs(clips: Sequence[Clip]) -> Iterator[Sequence[Clip]]:
    starts = [at for at in range(len(clips)) if not at or _gap_s(clips, at) > _LONGEST_GAP_S]
    for start, end in pairwise([*starts, len(clips)]):
        if not (certain := [at for at in range(start, end) if clips[at].certain]):
            continue
        # Story may resemble other episodes too, so a doubtful clip must adjoin a certain one.
        first, last = certain[0], certain[-1]
        if first > start and _adjoins(clips, first, clips[first - 1]):
            first -= 1
        if last + 1 < end and _adjoins(clips, last + 1, clips[last + 1]):
            last += 1
        yield clips[first : last + 1]


def _gap_s(clips: Sequence[Clip], at: int) -> float:
    return clips[at].shot.start_s - clips[at - 1].shot.end_s


def _adjoins(clips: Sequence[Clip], at: int, doubtful: Clip) -> bool:
    return _gap_s(clips, at) <= _ADJACENT_S and doubtful.shot.length_s <= _MARGIN_S


def _is_montage(run: Sequence[Clip]) -> bool:
    length_s = run[-1].shot.end_s - run[0].shot.start_s
    places = [[run[0]]]
    for before, clip in pairwise(run):
        if clip.source != before.source or abs(clip.offset_s - before.offset_s) > _SAME_OFFSET_S:
            places.append([])
        places[-1].append(clip)
    # Story matches the montage that was cut from it, too. But a montage is shorter than the story
    # that it draws on.
    origins = [clip.origin for clip in run]
    drawn_on_s = max(each.end_s for each in origins) - min(each.start_s for each in origins)
    return (
        length_s >= _SHORTEST_S
        and len(places) >= _MIN_PLACES
        and sum(any(clip.certain for clip in place) for place in places) >= _MIN_CERTAIN
        and sum(clip.shot.length_s for clip in run) >= length_s / 2
        and length_s / len(places) <= LONGEST_CLIP_S
        and (len({clip.source for clip in run}) > 1 or drawn_on_s > 1.5 * length_s)
    )
