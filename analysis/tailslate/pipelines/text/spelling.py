"""Restores a name's capital I, which looks like l in sans-serif type."""

import re
from collections.abc import Sequence

from tailslate.lettering.wording import Wording, wording

# No name begins with an l and one of these consonants, so "lngrid" is "Ingrid". Commands do, as
# "ldconfig", so the word must also stand where a name would.
_MISREAD_NAME = re.compile(r"l(?=\w*[aeiouy])(?:[cdfgkmnprsvz]|l[^aeiouy\W])[^\W\d_]+,?")


def restore_capitals(lines: Sequence[str]) -> list[str]:
    """The lines of one frame, with I for l before a surname, or in a line of credits."""
    roles = [wording(line) == Wording.ROLE for line in lines]
    return [_restore(line, role, any(roles)) for line, role in zip(lines, roles, strict=True)]


def _restore(line: str, has_role: bool, in_credits: bool) -> str:
    words = line.split(" ")
    others = [word for word in words if not _MISREAD_NAME.fullmatch(word)]
    is_names = bool(others) and all(word[:1].isupper() for word in others if word)
    if not (is_names or has_role):
        return line
    for index, word in enumerate(words):
        before_surname = "".join(words[index + 1 : index + 2])[:2].istitle()
        if _MISREAD_NAME.fullmatch(word) and (before_surname or (is_names and in_credits)):
            words[index] = "I" + word[1:]
    return " ".join(words)
