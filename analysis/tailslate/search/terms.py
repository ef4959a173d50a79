"""Splits text into terms, and judges how well a text answers a query.

Both databases are given finished terms, so they find the same passages whatever their locale, and
nothing in a query can reach them as syntax.
"""

import re
import unicodedata
from typing import NamedTuple

Phrase = tuple[str, ...]
"""Terms that must be adjacent, and in this order."""

# Scripts that put no space between words: Thai and Lao, Burmese, Khmer, kana and Han. Korean joins
# particles to its words. Each character is a term, and a run of them is sought as a phrase.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\U00020000-\U000323af"
)
_WORD = re.compile(f"([{_UNSPACED}]+)|([^ {_UNSPACED}]+)")
_ACCENTS = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")
# PostgreSQL refuses a term of 2 kB.
_MAX_TERM_CHARACTERS = 100

# A query of this many letters is unlikely to match by chance. A Chinese character counts as three.
_SPECIFIC_BYTES = 15
# A transcript has mistakes, and so has one's memory of a line. This many words may lack one.
_FORGIVEN_WORDS = range(5, 13)


class Interpretation(NamedTuple):
    """One way to read a query. A text must have all the phrases of any one of the `choices`."""

    choices: list[list[Phrase]]
    weight: float
    speech_only: bool = False


def words(text: str) -> list[Phrase]:
    """Without case, accents or punctuation. A word is one term, or a run of characters."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    spaced = "".join(
        c if unicodedata.category(c)[0] in "LNM" else " "
        for c in unicodedata.normalize("NFC", bare)
    )
    return [tuple(run) or (word[:_MAX_TERM_CHARACTERS],) for run, word in _WORD.findall(spaced)]


def terms(text: str) -> Phrase:
    return tuple(term for word in words(text) for term in word)


def interpretations(query: str) -> list[Interpretation]:
    """From the strictest down: the very phrase, its words in any order, and all but one of them."""
    if not (parts := words(query)):
        return []
    whole = terms(query)
    if len(parts) == 1:
        return [Interpretation([[whole]], 1)]
    # The recogniser of on-screen text sometimes misses the spaces in a name.
    joined = ("".join(whole)[:_MAX_TERM_CHARACTERS],)
    found = [Interpretation([[whole], [joined]], 1), Interpretation([parts], 0.7)]
    if len(distinct := list(dict.fromkeys(parts))) in _FORGIVEN_WORDS:
        lacking = [[word for word in distinct if word != missing] for missing in distinct]
        found.append(Interpretation(lacking, 0.65, speech_only=True))
    return found


def matches(interpretation: Interpretation, text: str) -> bool:
    """What the database decides, for a text that it has not been asked about."""
    have = f" {' '.join(terms(text))} "
    return any(
        all(f" {' '.join(each)} " in have for each in all_) for all_ in interpretation.choices
    )


def score(query: str, interpretation: Interpretation, text: str) -> float:
    """From 0 to 1, for a text that matches: more for a long query, and one that fills the text."""
    asked, found = (len("".join(terms(each)).encode()) for each in (query, text))
    specificity, coverage = min(1, asked / _SPECIFIC_BYTES), min(1, asked / found)
    return interpretation.weight * (0.45 + 0.3 * specificity + 0.25 * coverage)
