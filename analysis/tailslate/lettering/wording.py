"""Classifies a line of on-screen text. Roles and names suggest credits; sentences, story."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache
from importlib.resources import files


class Wording(StrEnum):
    ROLE = "role"
    NAME = "name"
    SENTENCE = "sentence"
    PHRASE = "phrase"
    """Words that are neither a role nor a name, such as a title, a date or a command."""
    UNKNOWN = "unknown"
    """Too little to tell, or a script that the recogniser does not know."""


def _fold(text: str) -> str:
    """Lower case without accents, since the recogniser misses them in small text."""
    parts = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", re.sub(r"[\u0300-\u036f]", "", parts))


def _read_terms(file: str) -> list[str]:
    lines = files(__package__).joinpath(file).read_text("utf-8").splitlines()
    terms = (term for line in lines if not line.startswith("#") for term in line.split(","))
    return [_fold(term.strip()) for term in terms if term.strip()]


def _pattern(term: str) -> str:
    """A term's regex. The recogniser drops some spaces, and only ASCII terms get word edges."""
    body = re.escape(term.rstrip("*")).replace(r"\ ", " ?")
    ending = "" if term.endswith("*") else r"s?\b"
    return rf"\b{body}{ending}" if term.isascii() else body


_ROLE = re.compile("|".join(map(_pattern, _read_terms("roles.txt"))))
_SMALL_WORDS = frozenset(_read_terms("small_words.txt"))

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")  # noqa: RUF001
_IDEOGRAPH = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_HIRAGANA = re.compile(r"[\u3040-\u309f]")
_NOT_IN_NAMES = re.compile(r"\b\d+\b|[$#%=_{}<>|\\/@~*+?!:]")

# A line of credits holds a role and a name or two, so at most this many words beside the role.
# Prose is longer. So is a list of names, but that has no small words such as "the" or "with".
_MAX_WORDS_BESIDE_ROLE = 7
_MAX_NAME_IDEOGRAPHS = 7


@lru_cache(4096)  # A line comes up in many frames, and in each round of a search.
def wording(text: str) -> Wording:
    text = unicodedata.normalize("NFKC", text).strip()
    if len(_IDEOGRAPH.findall(text)) > len(text) / 2:
        return _ideographic_wording(text)
    words = _WORD.findall(text)
    role = _ROLE.search(_fold(text))
    # "by", "of" and "and" belong to roles: Director of Photography, Written and Directed by.
    rest = _WORD.findall(_ROLE.sub(" ", _fold(text)))
    small = sum(word in _SMALL_WORDS for word in rest)
    lower = sum(word.islower() for word in words)
    # A full stop after a short word is as likely to end "Jr." or "Inc.".
    full_stop = text.endswith(".") and words and len(words[-1]) > 3
    ends_sentence = full_stop or text.endswith(("?", "!"))

    if (small >= 3 and len(words) > 3) or (ends_sentence and (small or lower) and len(words) > 1):
        return Wording.SENTENCE
    if role and len(rest) <= _MAX_WORDS_BESIDE_ROLE and (small <= 1 or lower <= 2):
        return Wording.ROLE
    if len(words) >= 5 and (lower > len(words) / 2 or small >= 2):
        return Wording.SENTENCE
    if small or (len(text) > 3 and _NOT_IN_NAMES.search(text)):
        return Wording.PHRASE
    if len(words) >= 2 and lower < len(words) / 2 and sum(map(len, words)) >= 5:
        return Wording.NAME
    return Wording.UNKNOWN


def _ideographic_wording(text: str) -> Wording:
    """Chinese and Japanese have no spaces or capitals, so tell prose by marks and particles."""
    letters = len(_IDEOGRAPH.findall(text))
    if re.search(r"[。?!「」]|\.\.\.", text) or len(_HIRAGANA.findall(text)) >= 5:
        return Wording.SENTENCE
    if _ROLE.search(_fold(text)) and letters <= 2 * _MAX_NAME_IDEOGRAPHS:
        return Wording.ROLE
    if max(len(part) for part in re.split(r"[\s・、/]+", text)) > _MAX_NAME_IDEOGRAPHS + 2:
        return Wording.SENTENCE
    if re.search(r"\d", text):
        return Wording.PHRASE
    return Wording.NAME if letters >= 3 else Wording.UNKNOWN
