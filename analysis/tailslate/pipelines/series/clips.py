"""Finds the short shots of one episode that are copied from another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tailslate.pipelines.series.episode import Episode, Stretch
from tailslate.pipelines.series.sampling import CLOSE_S
from tailslate.pipelines.series.thumbnails import are_alike, colour_distance

LONGEST_CLIP_S = 12

# A copy of the very frame scores over this. A later moment of a slow shot rarely does.
_COPY = 0.9
# This share of a copied shot's samples match, wherever the source has one of the same moment.
_MATCHING_SHARE = 0.8
_OFFSETS_TRIED = 5


class Clip(NamedTuple):
    """A shot, and where another episode has it."""

    shot: Stretch
    source: int
    offset_s: float
    similarity: float
    certain: bool
    """False if it only resembles a keyframe, as a clip from between two keyframes does."""

    @property
    def origin(self) -> Stretch:
        return Stretch(self.shot.start_s + self.offset_s, self.shot.end_s + self.offset_s)


class Shot(NamedTuple):
    stretch: Stretch
    samples: NDArray[np.int64]


def short_shots(episode: Episode, within: Stretch) -> list[Shot]:
    """The shots that start in a stretch and were decoded whole. A blank frame ends a shot too."""
    outside = episode.blank | ~episode.dense
    starts = np.flatnonzero(episode.cuts | outside | np.append(True, outside[:-1])).tolist()
    times = [*episode.times.tolist(), episode.duration_s]
    partial = np.concatenate([[False], ~episode.dense, [False]])
    return [
        Shot(Stretch(times[first], times[end]), np.arange(first, end))
        for first, end in zip(starts, [*starts[1:], len(outside)], strict=True)
        if not (outside[first] or partial[end + 1] or (partial[first] and not episode.cuts[first]))
        and within.start_s <= times[first] < within.end_s
        and times[end] - times[first] <= LONGEST_CLIP_S
    ]


def copied_from(
    episode: Episode, shots: Sequence[Shot], source: Episode, number: int
) -> Iterator[Clip]:
    """Those of an episode's shots that `source`, which is episode `number`, seems to have."""
    for shot in shots:
        similarity = episode.detail[shot.samples] @ source.detail.T
        if clip := _copy(episode, shot, source, similarity):
            yield Clip(shot.stretch, number, *clip, certain=True)
        elif clip := _resemblance(episode, shot, source, similarity):
            yield Clip(shot.stretch, number, *clip, certain=False)


def _copy(
    episode: Episode, shot: Shot, source: Episode, similarity: NDArray[np.float32]
) -> tuple[float, float] | None:
    """An offset at which the source has the shot from end to end, and the best similarity."""
    times, partners, best = episode.times[shot.samples], similarity.argmax(1), similarity.max(1)
    for row in np.argsort(-best, kind="stable")[:_OFFSETS_TRIED]:
        if best[row] < _COPY:
            break
        offset_s = float(source.times[partners[row]] - times[row])
        start_s, end_s = (edge + offset_s for edge in shot.stretch)
        inside = source.between(start_s + CLOSE_S, end_s - CLOSE_S)
        close = np.abs(source.times[inside] - offset_s - times[:, None]) <= CLOSE_S
        scores = np.where(close, similarity[:, inside], 0).max(axis=0)
        fits = start_s > source.times[0] - CLOSE_S and end_s < source.duration_s + CLOSE_S
        # Fast motion spoils a few samples, but a shot that outlasts its source is no copy.
        ends_match = not len(scores) or min(scores[:3].max(), scores[-3:].max()) >= _LOOSE
        if fits and ends_match and (scores >= _LOOSE).sum() >= _MATCHING_SHARE * len(scores):
            return offset_s, float(best[row])
    return None


_LOOSE = 0.7


def _resemblance(
    episode: Episode, shot: Shot, source: Episode, similarity: NDArray[np.float32]
) -> tuple[float, float] | None:
    """The same for the most alike of the source's frames, if that is a lone keyframe."""
    row, column = np.unravel_index(similarity.argmax(), similarity.shape)
    sample, score = shot.samples[row], similarity[row, column]
    distance = colour_distance(episode.thumbnails[sample], source.thumbnails[column])
    if source.dense[column] or not are_alike(np.asarray(score), distance):
        return None
    return float(source.times[column] - episode.times[sample]), float(score)
