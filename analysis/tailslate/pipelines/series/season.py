"""Compares a season's episodes. This is a pure function of their artefacts and their order.

Each episode is compared with a fixed number of neighbours, so the time is linear in their number.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tailslate.pipelines.series.alignment import Shared, shared_stretches
from tailslate.pipelines.series.clips import LONGEST_CLIP_S, Clip, copied_from, short_shots
from tailslate.pipelines.series.episode import Episode, Stretch
from tailslate.pipelines.series.intros import find_intros
from tailslate.pipelines.series.montages import Montage, find_montage, widened

# How many episodes away an intro, a recap's clips and a preview's clips are looked for.
_INTRO_REACH, _RECAP_REACH, _PREVIEW_REACH = 4, 12, 2

# Two files that share this much of the shorter, or this long, are the same episode.
_DUPLICATE_SHARE, _DUPLICATE_S = 0.8, 900
# A recap starts before this share of its episode has passed, and an ending or a preview after.
_LATE_SHARE = 0.6
_SAME_CUT_S = 1


class Part(NamedTuple):
    type: str
    start_s: float
    end_s: float
    confidence: float


class _Evidence(NamedTuple):
    """What is kept of an episode once it has been compared with its neighbours."""

    whole: Stretch
    chapters: dict[str, list[Stretch]]
    shared: dict[int, list[Shared]]
    clips: dict[str, list[Clip]]
    """By the type of montage that they could be part of."""


def compare(
    artefacts: Sequence[bytes], on_progress: Callable[[], None] = lambda: None
) -> list[list[Part]]:
    """Each episode's parts, in order of time. The artefacts are in the episodes' order."""
    season = _gather(artefacts, on_progress)
    intros = find_intros([each.whole.end_s for each in season], [each.shared for each in season])
    # What recurs is neither a clip nor the source of one.
    recurring = [
        _recurring(season, number) + ([intro.stretch] if intro else [])
        for number, intro in enumerate(intros)
    ]

    def montage(kind: str, number: int, *others: Sequence[Montage | None]) -> Montage | None:
        """`others` are the montages known so far. Their clips are copies, not sources."""

        def not_story(episode: int) -> list[Stretch]:
            copies = [found.stretch for each in others if (found := each[episode])]
            return recurring[episode] + copies

        def is_usable(clip: Clip) -> bool:
            in_source = _lies_in(clip.origin, not_story(clip.source))
            return not (in_source or _lies_in(clip.shot, recurring[number]))

        def continues_story(clip: Clip) -> bool:
            """An episode may resume in the very shot in which the one before broke off."""
            whole, parts = season[clip.source].whole, not_story(clip.source)
            if clip.source == number - 1:
                ends = [whole.end_s, *(part.start_s for part in parts)]
                return any(abs(clip.source_shot.end_s - at) <= _SAME_CUT_S for at in ends)
            starts = [whole.start_s, *(part.end_s for part in parts)]
            resumes = any(abs(clip.source_shot.start_s - at) <= _SAME_CUT_S for at in starts)
            return resumes and clip.source == number + 1

        return find_montage(filter(is_usable, season[number].clips[kind]), continues_story)

    numbers = range(len(season))
    likely_previews = [montage("preview", number) for number in numbers]
    recaps: list[Montage | None] = []
    for number in numbers:
        recaps.append(montage("recap", number, likely_previews, recaps))
    previews = [montage("preview", number, likely_previews, recaps) for number in numbers]

    parts: list[list[Part]] = [[] for _ in numbers]
    for number, evidence in enumerate(season):
        if intro := intros[number]:
            parts[number].append(Part("intro", *intro.stretch, _confidence(intro.witnesses + 1)))
        for kind, found in (("recap", recaps[number]), ("preview", previews[number])):
            if found and (stretch := _placed(kind, found, evidence, recurring[number])):
                parts[number].append(Part(kind, *stretch, _confidence(found.certain_clips)))
    return [sorted(each, key=lambda part: part.start_s) for each in parts]


def _gather(artefacts: Sequence[bytes], on_progress: Callable[[], None]) -> list[_Evidence]:
    @lru_cache(maxsize=_RECAP_REACH + _PREVIEW_REACH + 2)  # A long season would not fit in memory.
    def episode(number: int) -> Episode:
        return Episode.from_bytes(artefacts[number])

    def clips(number: int, within: Stretch, sources: range) -> list[Clip]:
        shots = short_shots(episode(number), within)
        return [
            clip
            for source in sources
            if 0 <= source < len(artefacts)
            for clip in copied_from(episode(number), shots, episode(source), source)
        ]

    season: list[_Evidence] = []
    for number in range(len(artefacts)):
        own = episode(number)
        start_s, end_s = float(own.times[0]), own.duration_s
        early, late = Stretch(0, _LATE_SHARE * end_s), Stretch(_LATE_SHARE * end_s, end_s)
        found = {
            "recap": clips(number, early, range(number - _RECAP_REACH, number)),
            "preview": clips(number, late, range(number + 1, number + 1 + _PREVIEW_REACH)),
        }
        chapters = {kind: own.chapters_named(kind) for kind in found}
        season.append(_Evidence(Stretch(start_s, end_s), chapters, {}, found))
        for other in range(max(0, number - _INTRO_REACH), number):
            shared = shared_stretches(episode(other), own)
            shorter_s = min(end_s, episode(other).duration_s)
            limit_s = min(_DUPLICATE_SHARE * shorter_s, _DUPLICATE_S)
            if sum(each.here.length_s for each in shared) < limit_s:
                season[other].shared[number] = shared
                season[number].shared[other] = [each.swapped() for each in shared]
            else:
                _forget(season[other], number)
                _forget(season[number], other)
            on_progress()
    return season


def _forget(evidence: _Evidence, source: int) -> None:
    for clips in evidence.clips.values():
        clips[:] = [clip for clip in clips if clip.source != source]


def _recurring(season: Sequence[_Evidence], number: int) -> list[Stretch]:
    """What another episode has too, and is too long for a clip or lies near the end of both."""

    def is_late(episode: int, stretch: Stretch) -> bool:
        return stretch.start_s > _LATE_SHARE * season[episode].whole.end_s

    return [
        here
        for other, shared in season[number].shared.items()
        for here, there in shared
        if here.length_s > LONGEST_CLIP_S
        or (here.length_s > LONGEST_CLIP_S / 2 and is_late(number, here) and is_late(other, there))
    ]


def _lies_in(stretch: Stretch, others: Sequence[Stretch]) -> bool:
    return any(stretch.overlap_s(other) > stretch.length_s / 2 for other in others)


def _placed(
    kind: str, montage: Montage, evidence: _Evidence, recurring: Sequence[Stretch]
) -> Stretch | None:
    """The montage's stretch, between the intro, the ending or the video's ends around it."""
    middle_s = sum(montage.stretch) / 2
    before = (each.end_s for each in recurring if each.start_s <= middle_s)
    after = (each.start_s for each in recurring if each.start_s > middle_s)
    limits = Stretch(max([evidence.whole.start_s, *before]), min([evidence.whole.end_s, *after]))
    start_s, end_s = widened(montage.stretch, limits, evidence.chapters[kind])
    stretch = Stretch(max(start_s, limits.start_s), min(end_s, limits.end_s))
    return stretch if stretch.length_s > 0 else None


def _confidence(pieces_of_evidence: int) -> float:
    """Rises with the episodes that have an intro, or a montage's certain clips. Not calibrated."""
    return min(0.99, 1 - 0.5**pieces_of_evidence)
