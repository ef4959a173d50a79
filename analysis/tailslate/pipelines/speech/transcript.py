"""Decides which of Whisper's drafts to believe, and which chunks to have it read again."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from statistics import fmean

from tailslate import Span
from tailslate.pipelines.speech.chunks import Chunk, VoiceTrack, length_ms
from tailslate.pipelines.speech.recognition import Draft, Request, Word
from tailslate.sound.lines import columns

# Text that compresses by more than this is Whisper stuck in a loop. Its makers use the same value.
_MAX_COMPRESSION = 2.4
# With this much speech that is near no word, Whisper has skipped some or stopped early.
_MAX_UNREAD_MS, _NEAR_MS = 2000, 500
# A chunk that went wrong is read again in halves, unless it is shorter than this.
_MIN_DIVISIBLE_MS = 6000

# Even a slow speaker's word lasts no longer than the first value, plus the second for each letter.
_WORD_MS, _COLUMN_MS = 300, 100

# A chunk keeps a language other than the video's only if Whisper is this sure of it.
_SURE_LANGUAGE = 0.9

# Words of a lower mean confidence are guesses.
_MIN_CONFIDENCE = 0.3

# The voice detector also takes grunts, laughs and some music for speech. A chunk is doubtful if
# Whisper gives "nobody is talking" more than the first probability. It is from the second on, if
# Whisper names no language with confidence, or has only a few words such as "Thanks for watching".
_LIKELY_NO_SPEECH, _SOME_NO_SPEECH = 0.6, 0.2
_LIKELY_LANGUAGE, _FEW_WORDS = 0.6, 6
# A doubtful chunk is noise, unless its words have this confidence.
_SURE_CONFIDENCE = 0.7


class Transcript:
    """`ask` gives a request's draft, or None if there is none yet. `requests` lists them all."""

    def __init__(
        self, voice: VoiceTrack, language: str | None, ask: Callable[[Request], Draft | None]
    ) -> None:
        self._voice, self._ask = voice, ask
        self.requests: list[Request] = []
        self.drafts: list[Draft] = []
        """Those to believe, in order."""
        self.left_out: list[Chunk] = []
        """Where there is much speech, but no draft to believe."""

        chunks = voice.chunks()
        firsts = [self._read(chunk, language) for chunk in chunks]
        main = language or _main_language(firsts)
        for chunk, first in zip(chunks, firsts, strict=True):
            if first is None or _is_noise(first):
                continue
            is_sure = first.language_confidence >= _SURE_LANGUAGE
            draft = first if is_sure or main in (first.language, None) else self._read(chunk, main)
            self.drafts += self._believed(chunk, draft)

    def _read(self, chunk: Chunk, language: str | None) -> Draft | None:
        self.requests.append(request := Request(chunk=chunk, language=language))
        return self._ask(request)

    def _believed(self, chunk: Chunk, draft: Draft | None) -> Iterator[Draft]:
        if draft is None or _is_noise(draft):
            return
        draft = draft.model_copy(update={"words": list(map(self._without_pause, draft.words))})
        heard = [Span(word.start_ms - _NEAR_MS, word.end_ms + _NEAR_MS) for word in draft.words]
        skips = self._voice.speech_ms(chunk, apart_from=heard) > _MAX_UNREAD_MS
        is_stuck = _is_stuck(draft)
        if (is_stuck or skips) and length_ms(chunk) >= _MIN_DIVISIBLE_MS:
            for half in self._voice.halves(chunk):
                yield from self._believed(half, self._read(half, draft.language))
        elif not is_stuck and _confidence(draft) >= _MIN_CONFIDENCE:
            yield draft
        elif self._voice.speech_ms(chunk) > _MAX_UNREAD_MS:
            self.left_out.append(chunk)

    def _without_pause(self, word: Word) -> Word:
        """Whisper gives a word the pause before it too."""
        start, end = self._voice.last_voiced(Span(word.start_ms, word.end_ms))
        longest_ms = _WORD_MS + _COLUMN_MS * columns(word.text)
        return word._replace(start_ms=max(start, end - longest_ms), end_ms=end)


def _main_language(drafts: list[Draft | None]) -> str | None:
    votes = Counter[str]()
    for draft in filter(None, drafts):
        if not (_is_stuck(draft) or _is_noise(draft)):
            votes[draft.language] += round(100 * draft.language_confidence) * len(draft.words)
    return max(votes, key=votes.__getitem__, default=None)


def _is_stuck(draft: Draft) -> bool:
    text = "".join(word.text for word in draft.words)
    # Characters are counted, and not bytes, as any Hindi or Thai compresses well in UTF-8.
    packed = zlib.compress(text.encode())
    return not draft.finished or len(text) > _MAX_COMPRESSION * len(packed)


def _is_noise(draft: Draft) -> bool:
    is_fluent = draft.language_confidence >= _LIKELY_LANGUAGE and len(draft.words) > _FEW_WORDS
    is_doubtful = draft.no_speech > (_LIKELY_NO_SPEECH if is_fluent else _SOME_NO_SPEECH)
    return is_doubtful and (_is_stuck(draft) or _confidence(draft) < _SURE_CONFIDENCE)


def _confidence(draft: Draft) -> float:
    return fmean(word.confidence for word in draft.words) if draft.words else 0
