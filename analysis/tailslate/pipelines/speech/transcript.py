"""Decides which of Whisper's readings to believe, and which passages to have it read again."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from statistics import fmean

from tailslate import Span
from tailslate.pipelines.speech.passages import Passage, VoiceTrack, length_ms
from tailslate.pipelines.speech.recognition import Reading, Request, Word
from tailslate.sound.lines import columns

# Text that compresses by more than this is Whisper stuck in a loop. Its makers use the same value.
_MAX_COMPRESSION = 2.4
# With this much speech that is near no word, Whisper has skipped some or stopped early.
_MAX_UNREAD_MS, _NEAR_MS = 2000, 500
# A passage that went wrong is read again in halves, unless it is shorter than this.
_MIN_DIVISIBLE_MS = 6000

# Even a slow speaker's word lasts no longer than the first value, plus the second for each letter.
_WORD_MS, _COLUMN_MS = 300, 100

# A passage keeps a language other than the video's only if Whisper is this sure of it.
_SURE_LANGUAGE = 0.9

# Words of a lower mean confidence are guesses.
_MIN_CONFIDENCE = 0.3

# The voice detector also takes grunts, laughs and some music for speech. A passage is doubtful if
# Whisper gives "nobody is talking" more than the first probability. It is from the second on, if
# Whisper names no language with confidence, or has only a few words such as "Thanks for watching".
_LIKELY_NO_SPEECH, _SOME_NO_SPEECH = 0.6, 0.2
_LIKELY_LANGUAGE, _FEW_WORDS = 0.6, 6
# A doubtful passage is noise, unless its words have this confidence.
_SURE_CONFIDENCE = 0.7


class Transcript:
    """`ask` gives a request's reading, or None if there is none yet. `requests` lists them all."""

    def __init__(
        self, voice: VoiceTrack, language: str | None, ask: Callable[[Request], Reading | None]
    ) -> None:
        self._voice, self._ask = voice, ask
        self.requests: list[Request] = []
        self.readings: list[Reading] = []
        """Those to believe, in order."""
        self.left_out: list[Passage] = []
        """Where there is much speech, but no reading to believe."""

        passages = voice.passages()
        firsts = [self._read(passage, language) for passage in passages]
        main = language or _main_language(firsts)
        for passage, first in zip(passages, firsts, strict=True):
            if first is None or _is_noise(first):
                continue
            is_sure = first.language_confidence >= _SURE_LANGUAGE
            reading = (
                first if is_sure or main in (first.language, None) else self._read(passage, main)
            )
            self.readings += self._believed(passage, reading)

    def _read(self, passage: Passage, language: str | None) -> Reading | None:
        self.requests.append(request := Request(passage=passage, language=language))
        return self._ask(request)

    def _believed(self, passage: Passage, reading: Reading | None) -> Iterator[Reading]:
        if reading is None or _is_noise(reading):
            return
        reading = reading.model_copy(
            update={"words": list(map(self._without_pause, reading.words))}
        )
        heard = [Span(word.start_ms - _NEAR_MS, word.end_ms + _NEAR_MS) for word in reading.words]
        skips = self._voice.speech_ms(passage, apart_from=heard) > _MAX_UNREAD_MS
        is_stuck = _is_stuck(reading)
        if (is_stuck or skips) and length_ms(passage) >= _MIN_DIVISIBLE_MS:
            for half in self._voice.halves(passage):
                yield from self._believed(half, self._read(half, reading.language))
        elif not is_stuck and _confidence(reading) >= _MIN_CONFIDENCE:
            yield reading
        elif self._voice.speech_ms(passage) > _MAX_UNREAD_MS:
            self.left_out.append(passage)

    def _without_pause(self, word: Word) -> Word:
        """Whisper gives a word the pause before it too."""
        start, end = self._voice.last_voiced(Span(word.start_ms, word.end_ms))
        longest_ms = _WORD_MS + _COLUMN_MS * columns(word.text)
        return word._replace(start_ms=max(start, end - longest_ms), end_ms=end)


def _main_language(readings: list[Reading | None]) -> str | None:
    votes = Counter[str]()
    for reading in filter(None, readings):
        if not (_is_stuck(reading) or _is_noise(reading)):
            votes[reading.language] += round(100 * reading.language_confidence) * len(reading.words)
    return max(votes, key=votes.__getitem__, default=None)


def _is_stuck(reading: Reading) -> bool:
    text = "".join(word.text for word in reading.words)
    # Characters are counted, and not bytes, as any Hindi or Thai compresses well in UTF-8.
    packed = zlib.compress(text.encode())
    return not reading.finished or len(text) > _MAX_COMPRESSION * len(packed)


def _is_noise(reading: Reading) -> bool:
    is_fluent = reading.language_confidence >= _LIKELY_LANGUAGE and len(reading.words) > _FEW_WORDS
    is_doubtful = reading.no_speech > (_LIKELY_NO_SPEECH if is_fluent else _SOME_NO_SPEECH)
    return is_doubtful and (_is_stuck(reading) or _confidence(reading) < _SURE_CONFIDENCE)


def _confidence(reading: Reading) -> float:
    return fmean(word.confidence for word in reading.words) if reading.words else 0
