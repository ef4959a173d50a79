"""Turns markers of speech and on-screen text into the passages that full-text search looks in."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from tailslate.result import Marker
from tailslate.search.terms import Phrase, terms

Kind = Literal["text", "speech"]
"""The types of the markers whose attribute `text` is searched."""

# A line goes on in the next if that begins within this many seconds of its end. Lines on the screen
# must show together.
_MAX_GAP_S: dict[Kind, float] = {"speech": 2, "text": 0}
# Only a correction can be longer. PostgreSQL keeps the positions of 16,383 terms at most.
_MAX_LINE_CHARACTERS = 2000
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Passage(NamedTuple):
    kind: Kind
    start_s: float
    end_s: float
    text: str
    """A line, or two with a newline between them, so that a phrase is found across the break."""
    terms: Phrase


def passages_of(markers: Sequence[Marker]) -> list[Passage]:
    passages = []
    for kind in get_args(Kind):
        own = sorted((marker for marker in markers if marker.type == kind), key=_reading_order)
        lines = [line for marker in own if (line := _line(kind, marker)).terms]
        passages += lines + [
            Passage(
                kind, a.start_s, max(a.end_s, b.end_s), f"{a.text}\n{b.text}", a.terms + b.terms
            )
            for a, b in pairwise(lines)
            if b.start_s - a.end_s < _MAX_GAP_S[kind]
        ]
    return passages


def _line(kind: Kind, marker: Marker) -> Passage:
    text = marker.attributes.get("text")
    text = text[:_MAX_LINE_CHARACTERS] if isinstance(text, str) else ""
    text = " ".join(_UNPRINTABLE.sub(" ", text).split())
    return Passage(kind, marker.start_s, marker.end_s, text, terms(text))


def _reading_order(marker: Marker) -> tuple[float, float]:
    box = marker.attributes.get("box")
    top = box.get("top") if isinstance(box, dict) else 0
    return marker.start_s, top if isinstance(top, int | float) else 0
