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
# Samples of one moment may be a frame or two apart. In a copied shot, this share score over this.
_MATCHING_SHARE, _NEAR_COPY = 0.8, 0.7
_OFFSETS_TRIED = 5


class Clip(NamedTuple):
    """A shot, and where another episode has it."""

    shot: Stretch
    source: int
    offset_s: float
    similarity: float
    certain: bool
    """False if it only resembles a keyframe, as a clip from between two keyframes does."""
    source_shot: Stretch
    """The shot of the source that it is from, as far as the source's cuts are known."""

    @property
    def origin(self) -> Stretch:
        return Stretch(self.shot.start_s + self.offset_s, self.shot.end_s + self.offset_s)


class _Match(NamedTuple):
    offset_s: float
    source_s: float
    """The time of the source's sample that matches best."""
    similarity: float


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
        copy = _copy(episode, shot, source, similarity)
        if match := copy or _resemblance(episode, shot, source, similarity):
            offset_s, matched_s, score = match
            source_shot = source.shot_at(matched_s)
            yield Clip(shot.stretch, number, offset_s, score, bool(copy), source_shot)


def _copy(
    episode: Episode, shot: Shot, source: Episode, similarity: NDArray[np.float32]
) -> _Match | None:
    """An offset at which the source has the shot from end to end."""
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
        ends_match = not len(scores) or min(scores[:3].max(), scores[-3:].max()) >= _NEAR_COPY
        if fits and ends_match and (scores >= _NEAR_COPY).sum() >= _MATCHING_SHARE * len(scores):
            return _Match(offset_s, float(source.times[partners[row]]), float(best[row]))
    return None


def _resemblance(
    episode: Episode, shot: Shot, source: Episode, similarity: NDArray[np.float32]
) -> _Match | None:
    """The most alike of the source's frames, if that is a lone keyframe."""
    row, column = np.unravel_index(similarity.argmax(), similarity.shape)
    sample, score = shot.samples[row], similarity[row, column]
    distance = colour_distance(episode.thumbnails[sample], source.thumbnails[column])
    if source.dense[column] or not are_alike(np.asarray(score), distance):
        return None
    source_s = float(source.times[column])
    return _Match(source_s - float(episode.times[sample]), source_s, float(score))
