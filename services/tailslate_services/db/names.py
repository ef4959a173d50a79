"""Finding jobs by parts of their names, whatever the case and accents, in both databases alike."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, and_, select
from sqlalchemy.orm import Session

from tailslate.search.terms import Interpretation, Phrase, words
from tailslate_services.db import full_text
from tailslate_services.db.tables import JobRow, ListingRow

# The index has every run of up to this many characters, so that a word of any length is found.
_MAX_GRAM = 3


def folded(name: str) -> str:
    """The name as `ListingRow.words` holds it."""
    return " ".join("".join(word) for word in words(name))


def index(session: Session, listings: Sequence[ListingRow]) -> None:
    """The listings must have been flushed, which gives them their ids."""
    if listings:
        full_text.add(session, "name_terms", ((row.id, _terms(row.words)) for row in listings))


def rename(session: Session, listing: ListingRow, name: str) -> None:
    listing.words = folded(name)
    full_text.remove(session, "name_terms", listing.id)
    index(session, [listing])


def contains(query: str) -> ColumnElement[bool]:
    """That each word of the query is somewhere in the name. Signs alone are sought as they are."""
    if parts := folded(query).split():
        return and_(*(ListingRow.words.contains(part) for part in parts))
    named = select(JobRow.id).where(JobRow.name.contains(query, autoescape=True))
    return ListingRow.job_id.in_(named)


def candidates(session: Session, query: str) -> Select[str] | None:
    """The jobs that `contains` accepts, and a few more. None if the query has no word."""
    grams = {gram for word in folded(query).split() for gram in _grams(word, _MAX_GRAM) or [word]}
    if not grams:
        return None
    found = full_text.matching(
        session, "name_terms", Interpretation([[(gram,) for gram in grams]], 1)
    )
    return found.with_only_columns(ListingRow.job_id).where(
        ListingRow.id == found.selected_columns[0]
    )


def _terms(text: str) -> Phrase:
    lengths = range(1, _MAX_GRAM + 1)
    return tuple(sorted({g for word in text.split() for n in lengths for g in _grams(word, n)}))


def _grams(word: str, length: int) -> list[str]:
    return [word[at : at + length] for at in range(len(word) - length + 1)]
