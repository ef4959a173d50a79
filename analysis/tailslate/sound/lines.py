"""Breaking spoken text into parts that are easy to read."""

import math
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

# Broadcasters' usual limits for a subtitle. Chinese, Japanese and Korean characters take 2 columns.
LINE_COLUMNS, LINES = 42, 2

_SENTENCE_ENDS = tuple(".?!…。？！؟।")  # noqa: RUF001
_CLAUSE_ENDS = tuple(",;:、，；：،")  # noqa: RUF001
_CLOSING_QUOTES = "\"')]»”’」』）"  # noqa: RUF001
_TITLES = {"mr.", "mrs.", "ms.", "dr.", "st.", "prof."}

# A break after a sentence or a clause is worth parts that are this much less even, as a share of
# the whole.
_SENTENCE_BONUS, _CLAUSE_BONUS = 0.3, 0.2


def columns(text: str) -> int:
    return sum(
        0 if is_attached(each) else 2 if unicodedata.east_asian_width(each) in "WF" else 1
        for each in text
    )


def is_attached(character: str) -> bool:
    """Whether it takes no room of its own, as an accent or a joiner does."""
    return unicodedata.category(character) in {"Mn", "Me", "Cf"}


def ends_sentence(word: str) -> bool:
    word = word.strip().rstrip(_CLOSING_QUOTES)
    return word.endswith(_SENTENCE_ENDS) and word.lower() not in _TITLES


def break_costs(words: Sequence[str], parts: int = 2) -> dict[int, float]:
    """How bad a break before each word but the first is, for the first of several even parts."""
    widths = list(accumulate(map(columns, words)))
    return {
        index: abs(widths[index - 1] / (widths[-1] or math.inf) - 1 / parts) * parts / 2
        - _bonus(words[index - 1])
        for index in range(1, len(words))
    }


def _bonus(word: str) -> float:
    if ends_sentence(word):
        return _SENTENCE_BONUS
    return _CLAUSE_BONUS * word.rstrip().rstrip(_CLOSING_QUOTES).endswith(_CLAUSE_ENDS)
