"""Finds the stretches that two episodes share. Sound and picture propose, and picture confirms."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tailslate.pipelines.series.episode import Episode, Stretch
from tailslate.pipelines.series.sampling import CLOSE_S, LONGEST_GAP_S, SAMPLE_S
from tailslate.pipelines.series.sound_hashes import shared_offsets, shared_stretch
from tailslate.pipelines.series.thumbnails import ALIKE, SAME, are_alike, colour_distance

_SHORTEST_S = 2
_MAX_PICTURE_OFFSETS = 6
_KEYFRAME_VOTE_S = 1.5
# Two dark or plain frames match if their colours are within this many levels.
_PLAIN_LEVELS = 6
# Flashes and fast motion may fail to match for this long within a shared stretch.
_LAPSE_S = 1
# Under shared sound, a card with the episode's own title may differ for this long.
_TITLE_CARD_S = 6
# Sound places an edge to about this, and picture to about that.
_SOUND_ERROR_S, _PICTURE_ERROR_S = 0.5, 2 * CLOSE_S
# Cuts further apart than about two frames coincide only by chance.
_SAME_CUT_S = 0.09


class Shared(NamedTuple):
    """The same footage, in one episode and in another."""

    here: Stretch
    there: Stretch

    def swapped(self) -> "Shared":
        return Shared(self.there, self.here)


class _Verdict(IntEnum):
    DIFFERENT = 0
    PLAIN = 1
    ALIKE = 2
    SAME = 3


class _Comparisons(NamedTuple):
    """Each sample of either episode against the other's nearest, in order of the first's time."""

    times: NDArray[np.float64]
    verdicts: NDArray[np.int64]
    close: NDArray[np.bool_]
    """Whether the two frames are of the same moment. Keyframes may be seconds apart."""
    samples: NDArray[np.int64]
    """The first episode's sample in each."""

    def part(self, which: slice | NDArray[np.int64]) -> "_Comparisons":
        times, verdicts, close, samples = self
        return _Comparisons(times[which], verdicts[which], close[which], samples[which])


def shared_stretches(one: Episode, other: Episode) -> list[Shared]:
    offsets: list[float] = []
    for offset_s in (*_picture_offsets(one, other), *shared_offsets(one.sound, other.sound)):
        if all(abs(offset_s - tried) > CLOSE_S / 2 for tried in offsets):
            offsets.append(offset_s)
    found = [each for offset_s in offsets for each in _Overlay(one, other, offset_s).stretches()]
    kept: list[Shared] = []
    # Slow footage also matches at offsets near the true one, but for less of its length.
    for each in sorted(found, key=lambda shared: -shared.here.length_s):
        if all(each.here.overlap_s(k.here) < each.here.length_s / 2 for k in kept):
            kept.append(each)
    return kept


def _picture_offsets(one: Episode, other: Episode) -> Iterator[float]:
    """Samples that are each other's best match vote, with the time that they stand for."""
    similarity = one.detail @ other.detail.T
    best, scores = similarity.argmax(axis=1), similarity.max(axis=1)
    voting = (scores >= SAME) & (scores >= similarity.max(axis=0)[best])
    offsets = (other.times[best] - one.times)[voting]
    weights = np.where(one.dense & other.dense[best], SAMPLE_S, _KEYFRAME_VOTE_S)[voting]
    order = np.argsort(offsets, kind="stable")
    offsets, weights = offsets[order], weights[order]
    for _ in range(_MAX_PICTURE_OFFSETS):
        first, end = (np.searchsorted(offsets, offsets + side) for side in (-CLOSE_S, CLOSE_S))
        totals = np.append(0, weights.cumsum())
        if (votes := totals[end] - totals[first]).max(initial=0) < _SHORTEST_S:
            return
        yield (offset_s := float(np.median(offsets[first[votes.argmax()] : end[votes.argmax()]])))
        others = np.abs(offsets - offset_s) > 3 * CLOSE_S
        offsets, weights = offsets[others], weights[others]


def _against_nearest(
    one: Episode, other: Episode, offset_s: float
) -> tuple[NDArray[np.int64], ...]:
    """The samples of `one` that can be judged, their partners, verdicts and closeness."""
    rows = one.between(other.times[0] - offset_s - CLOSE_S, other.duration_s - offset_s)
    after = np.searchsorted(other.times, one.times[rows] + offset_s)
    partners = np.clip([after - 1, after], 0, len(other.times) - 1)
    close = np.abs(other.times[partners] - one.times[rows] - offset_s) <= CLOSE_S
    # Against keyframes, dense samples are not judged: one may lie just across a keyframe's cut.
    useful = (close & other.dense[partners]).any(axis=0) | ~one.dense[rows]
    rows, partners, close = rows[useful], partners[:, useful], close[:, useful]
    similarity = np.einsum("nd,snd->sn", one.detail[rows], other.detail[partners])
    distance = colour_distance(one.thumbnails[rows], other.thumbnails[partners])
    verdicts = np.select(
        [
            close & (similarity >= SAME),
            are_alike(similarity, distance),
            (one.blank[rows] | other.blank[partners]) & (distance <= _PLAIN_LEVELS),
        ],
        [_Verdict.SAME, _Verdict.ALIKE, _Verdict.PLAIN],
    )
    verdicts[close.any(axis=0) & ~close] = -1
    side, each = verdicts.argmax(axis=0), np.arange(len(rows))
    return rows, partners[side, each], verdicts[side, each], close[side, each]


class _Overlay:
    """Two episodes, with the second moved earlier by an offset. Times are the first's."""

    def __init__(self, one: Episode, other: Episode, offset_s: float) -> None:
        self._one, self._other, self._offset_s = one, other, offset_s
        rows, _, verdicts, close = _against_nearest(one, other, offset_s)
        columns, partners, verdicts_back, close_back = _against_nearest(other, one, -offset_s)
        times = np.concatenate([one.times[rows], other.times[columns] - offset_s])
        order = np.argsort(times, kind="stable")
        self._all = _Comparisons(
            times[order],
            np.concatenate([verdicts, verdicts_back])[order],
            np.concatenate([close, close_back]).astype(bool)[order],
            np.concatenate([rows, partners])[order],
        )

    def stretches(self) -> Iterator[Shared]:
        found: list[Stretch] = []
        for run in self._runs():
            sound = self._sound_around(float(np.median(self._all.times[run])))
            run = self._trimmed(run, sound)
            if not (len(run) and self._is_convincing(run, sound)):
                continue
            start_s, end_s = self._start(run[0], sound), self._end(run[-1], sound)
            follows_card = found and start_s - found[-1].end_s <= _TITLE_CARD_S
            if follows_card and sound and sound.start_s < found[-1].end_s - _SOUND_ERROR_S:
                start_s = found.pop().start_s
            found.append(Stretch(start_s, end_s))
        for here in (each for each in found if each.length_s >= _SHORTEST_S):
            there = Stretch(here.start_s + self._offset_s, here.end_s + self._offset_s)
            yield Shared(_on_cuts(self._one, here), _on_cuts(self._other, there))

    def _runs(self) -> Iterator[NDArray[np.int64]]:
        """The comparisons that match, divided wherever the episodes plainly differ."""
        times, verdicts, close, _ = self._all
        matching = np.flatnonzero(verdicts > _Verdict.DIFFERENT)
        differing = np.cumsum(close & (verdicts == _Verdict.DIFFERENT))[matching]
        gaps = np.diff(times[matching])
        # Between keyframes that are not of the same moment, a short shot may match nothing.
        ends = np.where(np.diff(differing) > 0, gaps > _LAPSE_S, np.diff(matching) > 4)
        for run in np.split(matching, np.flatnonzero(ends | (gaps > LONGEST_GAP_S)) + 1):
            if (verdicts[run] >= np.where(close[run], _Verdict.SAME, _Verdict.ALIKE)).sum() >= 2:
                yield run

    def _sound_around(self, time_s: float) -> Stretch | None:
        found = shared_stretch(self._one.sound, self._other.sound, self._offset_s, time_s)
        return Stretch(*found) if found else None

    def _trimmed(self, run: NDArray[np.int64], sound: Stretch | None) -> NDArray[np.int64]:
        """Without the frames at either end that are only alike, as two scenes on one set are."""
        times, verdicts, close, _ = self._all.part(run)
        heard = (times >= sound.start_s) & (times < sound.end_s) if sound else False
        sure = np.flatnonzero((verdicts == _Verdict.SAME) | (heard & ~close))
        if not len(sure):
            return run[:0]
        # A fade to or from black matches poorly, and belongs to the stretch as far as its black.
        first, last = sure[0], sure[-1]
        plain = (verdicts == _Verdict.PLAIN) & close
        for at in np.flatnonzero(plain[:first])[::-1]:
            if times[first] - times[at] <= _LAPSE_S or run[first] - run[at] == 1:
                first = at
        for at in np.flatnonzero(plain[last:]) + last:
            if times[at] - times[last] <= _LAPSE_S or run[at] - run[last] == 1:
                last = at
        return run[first : last + 1]

    def _is_convincing(self, run: NDArray[np.int64], sound: Stretch | None) -> bool:
        """A still picture matches at any offset, so it takes shared sound or a changing picture."""
        times, verdicts, close, samples = self._all.part(slice(run[0], run[-1] + 1))
        same, shown = verdicts == _Verdict.SAME, verdicts != _Verdict.PLAIN
        if same.sum() < (close & shown).sum() / 2 or not shown.any():
            return False
        whole = Stretch(times[0], times[-1])
        if not (sound and sound.overlap_s(whole) >= 0.7 * whole.length_s):
            return self._count_pictures(samples[same]) >= 2
        alike = verdicts >= _Verdict.ALIKE
        mostly_alike = alike.sum() >= 0.6 * shown.sum()
        return bool(mostly_alike and (same.any() or self._count_pictures(samples[alike]) >= 3))

    def _count_pictures(self, samples: NDArray[np.int64]) -> int:
        """How many of these frames are unlike each other, counting up to three."""
        left, count = self._one.detail[samples], 0
        while len(left) and count < 3:
            left, count = left[1:][left[1:] @ left[0] < ALIKE], count + 1
        return count

    def _start(self, first: int, sound: Stretch | None) -> float:
        """It lies after the comparison before the first match. In doubt, it is at that match."""
        times, _, close, _ = self._all
        matched_s = float(times[first])
        if not first:
            return matched_s
        # A keyframe with no partner may be the stretch's own first frame.
        earliest_s = times[first - 1] + (_SOUND_ERROR_S if close[first - 1] else -_SOUND_ERROR_S)
        for chapter in self._intro_chapters():
            if earliest_s <= chapter.start_s <= matched_s:
                return chapter.start_s
        if sound and earliest_s <= sound.start_s < matched_s - _SOUND_ERROR_S:
            if cuts := self._cuts_near(sound.start_s, _SOUND_ERROR_S):
                return cuts[0]
            if not self._cuts_near(matched_s, _PICTURE_ERROR_S):  # Or the music may lead in.
                return sound.start_s
        return matched_s

    def _end(self, last: int, sound: Stretch | None) -> float:
        """It lies no later than the comparison after the last match. In doubt, at that match."""
        times = self._all.times
        ends_s = min(self._one.duration_s, self._other.duration_s - self._offset_s)
        matched_s, latest_s = float(times[last]), float(min([*times[last + 1 : last + 2], ends_s]))
        cuts = self._cuts_near(latest_s, _PICTURE_ERROR_S)
        heard_to_it = sound is not None and sound.end_s >= latest_s - _SOUND_ERROR_S
        both_cut = len(cuts) == 2 and abs(cuts[0] - cuts[1]) <= _SAME_CUT_S
        if latest_s - matched_s <= _PICTURE_ERROR_S or both_cut or (cuts and heard_to_it):
            return latest_s
        for chapter in self._intro_chapters():
            if matched_s <= chapter.end_s <= latest_s + CLOSE_S:
                return chapter.end_s
        if sound and matched_s < sound.end_s < latest_s + _SOUND_ERROR_S:
            return min(latest_s, *self._cuts_near(sound.end_s, _SOUND_ERROR_S) or [sound.end_s])
        return matched_s

    def _cuts_near(self, time_s: float, within_s: float) -> list[float]:
        """The nearest cut of each episode that has one."""
        return [
            cut - shift_s
            for episode, shift_s in ((self._one, 0), (self._other, self._offset_s))
            if (cut := episode.cut_near(time_s + shift_s, within_s)) is not None
        ]

    def _intro_chapters(self) -> list[Stretch]:
        return [
            Stretch(start_s - shift_s, end_s - shift_s)
            for episode, shift_s in ((self._one, 0), (self._other, self._offset_s))
            for start_s, end_s in episode.chapters_named("intro")
        ]


def _on_cuts(episode: Episode, stretch: Stretch) -> Stretch:
    cuts = (episode.cut_near(edge, _PICTURE_ERROR_S) for edge in stretch)
    return Stretch(*(edge if cut is None else cut for edge, cut in zip(stretch, cuts, strict=True)))
