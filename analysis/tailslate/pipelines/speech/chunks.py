"""Finds where someone is talking, and packs that into chunks which Whisper takes in one piece.

Chunks do not overlap and end in pauses, so no word is cut or heard twice. They depend only on
the sound, and not on where segments join. Times are in milliseconds.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tailslate import Models, Sound, Span
from tailslate.sound.voice import SPEECH_SCORE, STEP_SAMPLES, speech_scores, steps_of

Chunk = tuple[Span, ...]
"""Stretches of speech, in order. Whisper hears them joined, without what lies between."""

_STEP_MS = 1000 * STEP_SAMPLES // Sound.rate

# Once speech has begun, it lasts while the score stays at this: a probability of 0.2.
_GOING_ON_SCORE = 51
# The detector is late to a word's start and early to its end, so a stretch has these margins.
_BEFORE_MS, _AFTER_MS = 400, 400
# It is usually within this much.
_SLACK_MS = 100

# Whisper takes 30 s. It may drop a word that touches the end.
_MAX_SPEECH_MS = 29_000
# An excerpt lasts at most 60 s, which includes rounding its edges to ticks.
_MAX_SPAN_MS = 56_000
# Unbroken speech is cut at its best pause after this long. A later start would leave few to choose.
_MIN_PIECE_MS = 18_000
# What a cut leaves is at least this long, as Whisper misreads a word or two alone.
_MIN_REST_MS = 3000

# A pause is judged over this many steps, which is longer than the silence in a "p" or a "t".
_PAUSE_STEPS = 7
# In choosing a pause, the detector's whole range counts as this many decibels.
_SPEECH_DB = 20


class Voice(NamedTuple):
    """A window of sound, as a byte for each step, in hexadecimal."""

    scores: str
    decibels: str


async def detect_voice(sound: Sound, models: Models) -> list[Voice | None]:
    scores = await speech_scores(sound, models)
    power = np.square(steps_of(sound), dtype=np.int64).mean(axis=2)
    decibels = (10 * np.log10(1 + power)).round().astype(np.uint8)
    return [
        Voice(score.tobytes().hex(), level.tobytes().hex())
        if score.max() >= _GOING_ON_SCORE
        else None
        for score, level in zip(scores, decibels, strict=True)
    ]


class VoiceTrack:
    """The detector's findings for a whole video, from its windows by their start."""

    def __init__(self, windows: Mapping[int, Voice], duration_ms: int) -> None:
        self._whole = Span(0, duration_ms)
        self._scores, self._decibels = np.zeros((2, duration_ms // _STEP_MS + 1), np.uint8)
        for start_ms, voice in windows.items():
            for track, steps in zip((self._scores, self._decibels), voice, strict=True):
                room = track[start_ms // _STEP_MS :]
                values = np.frombuffer(bytes.fromhex(steps), np.uint8)[: len(room)]
                room[: len(values)] = values

    def chunks(self) -> list[Chunk]:
        found: list[Chunk] = []
        for piece in (piece for each in self._stretches() for piece in self._pieces(each)):
            if found and _fits(longer := (*found[-1], piece)):
                found[-1] = longer
            else:
                found.append((piece,))
        return found

    def halves(self, chunk: Chunk) -> list[Chunk]:
        """The chunk as two, divided at a pause near its middle."""
        ends = list(accumulate(stretch.length for stretch in chunk))
        low, high = ends[-1] // 3, ends[-1] * 2 // 3
        for count, end in enumerate(ends, 1):
            if low <= end <= high:
                return [chunk[:count], chunk[count:]]
        index = next(index for index, end in enumerate(ends) if end > high)
        start, end = chunk[index]
        cut = self._best_pause(Span(end - ends[index] + low, end - ends[index] + high))
        return [(*chunk[:index], Span(start, cut)), (Span(cut, end), *chunk[index + 1 :])]

    def speech_ms(self, chunk: Chunk, apart_from: Iterable[Span] = ()) -> int:
        """How much of a chunk the detector is sure of."""
        is_speech = self._scores >= SPEECH_SCORE
        for span in apart_from:
            is_speech[_steps(span)] = False
        return _STEP_MS * sum(int(is_speech[_steps(stretch)].sum()) for stretch in chunk)

    def last_voiced(self, span: Span) -> Span:
        """The last part of a span in which a voice goes on, or all of it if there is none."""
        steps = _steps(span)
        if not (runs := _runs(self._scores[steps] >= _GOING_ON_SCORE)):
            return span
        first, last = ((steps.start + edge) * _STEP_MS for edge in runs[-1])
        return Span(first - _SLACK_MS, last + _SLACK_MS).clip(span)

    def _stretches(self) -> list[Span]:
        found: list[Span] = []
        for first, last in _runs(self._scores >= _GOING_ON_SCORE):
            if self._scores[first:last].max() < SPEECH_SCORE:
                continue
            span = Span(first * _STEP_MS - _BEFORE_MS, last * _STEP_MS + _AFTER_MS)
            if found and span.start <= found[-1].end:
                span = Span(found.pop().start, span.end)
            found.append(span.clip(self._whole))
        return found

    def _pieces(self, stretch: Span) -> Iterator[Span]:
        start, end = stretch
        while end - start > _MAX_SPEECH_MS:
            latest = min(start + _MAX_SPEECH_MS, end - _MIN_REST_MS)
            cut = self._best_pause(Span(start + _MIN_PIECE_MS, latest))
            yield Span(start, cut)
            start = cut
        yield Span(start, end)

    def _best_pause(self, within: Span) -> int:
        """The middle of the moment that is quietest and least like speech."""
        steps = slice(first := -(-within.start // _STEP_MS), within.end // _STEP_MS)
        activity = self._decibels[steps] + self._scores[steps] * (_SPEECH_DB / 255)
        calmest = int(np.convolve(activity, np.ones(_PAUSE_STEPS), "valid").argmin())
        return (first + calmest) * _STEP_MS + _PAUSE_STEPS * _STEP_MS // 2


def length_ms(chunk: Chunk) -> int:
    return sum(stretch.length for stretch in chunk)


def _steps(span: Span) -> slice:
    return slice(max(0, span.start // _STEP_MS), span.end // _STEP_MS)


def _runs(flags: NDArray[np.bool]) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=0, append=0)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _fits(chunk: Chunk) -> bool:
    span_ms = chunk[-1].end - chunk[0].start
    return length_ms(chunk) <= _MAX_SPEECH_MS and span_ms <= _MAX_SPAN_MS
