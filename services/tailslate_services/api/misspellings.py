"""Refusing a misspelt query parameter, which would otherwise be ignored without a word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from fastapi import HTTPException, Request
from fastapi.dependencies.models import Dependant

# As difflib's ratio. It takes in `staus` and `tags`, but not `start` for `status` (0.73).
_MIN_SIMILARITY = 0.8


def refuse_misspelt_query(request: Request) -> None:
    """Other unknown parameters stay ignored, since programs add their own, as to defeat a cache."""
    known = list(_query_names(request.scope["route"].dependant))
    for sent in request.query_params:
        if sent not in known and (meant := [name for name in known if _resembles(sent, name)]):
            raise HTTPException(422, f"{sent!r} is not a parameter; did you mean {meant[0]!r}?")


def _query_names(dependant: Dependant) -> Iterator[str]:
    yield from (field.alias for field in dependant.query_params)
    for each in dependant.dependencies:
        yield from _query_names(each)


def _resembles(sent: str, name: str) -> bool:
    sent, name = (re.sub(r"[\W_]", "", each.lower()) for each in (sent, name))
    # In a short name, swapped or doubled letters score too low.
    if sorted(sent) == sorted(name) or sent == 2 * name:
        return True
    if len(sent) <= 2 and sent[:1] != name[:1]:  # The timestamp `ts` is no slip for `at_s`.
        return False
    matcher = SequenceMatcher(None, sent, name)
    return matcher.real_quick_ratio() >= _MIN_SIMILARITY and matcher.ratio() >= _MIN_SIMILARITY
