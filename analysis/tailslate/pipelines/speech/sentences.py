"""Groups words into sentences, and long sentences into parts that fit one subtitle."""

from collections.abc import Iterable, Iterator

from tailslate.pipelines.speech.recognition import Word
from tailslate.sound.lines import LINE_COLUMNS, LINES, break_costs, columns, ends_sentence

# A pause this long ends a sentence, whatever its punctuation.
_PAUSE_MS = 1000
# A subtitle that stays longer is read twice.
_MAX_LENGTH_MS = 7000
# Two lines are rarely both full, as they break between words.
_MAX_COLUMNS = LINES * LINE_COLUMNS - 6


def sentences(words: Iterable[Word]) -> Iterator[list[Word]]:
    sentence: list[Word] = []
    for word in words:
        last = sentence[-1] if sentence else None
        if last and (ends_sentence(last.text) or word.start_ms - last.end_ms >= _PAUSE_MS):
            yield from _parts(sentence)
            sentence = []
        sentence.append(word)
    if sentence:
        yield from _parts(sentence)


def text_of(words: Iterable[Word]) -> str:
    return " ".join("".join(word.text for word in words).split())


def _parts(words: list[Word]) -> Iterator[list[Word]]:
    is_brief = words[-1].end_ms - words[0].start_ms <= _MAX_LENGTH_MS
    if len(words) == 1 or (is_brief and columns(text_of(words)) <= _MAX_COLUMNS):
        yield words
        return
    costs = break_costs([word.text for word in words])
    at = min(costs, key=costs.__getitem__)
    yield from _parts(words[:at])
    yield from _parts(words[at:])
