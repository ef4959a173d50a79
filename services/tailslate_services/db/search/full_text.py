"""The table `passage_terms`: FTS5 in SQLite, and a `tsvector` with a GIN index in PostgreSQL.

A term has only letters, digits and marks, so quotes around it are all the escaping that it needs.
"""

from collections.abc import Iterable

from sqlalchemy import Integer, Select, column, select, table, text
from sqlalchemy.orm import Session

from tailslate.search.terms import Interpretation, Phrase


def add(session: Session, passages: Iterable[tuple[int, Phrase]]) -> None:
    """Index passages' terms, by their ids. They are deleted with their passages."""
    if _is_sqlite(session):
        statement = "INSERT INTO passage_terms (rowid, terms) VALUES (:id, :terms)"
        rows = [{"id": id, "terms": " ".join(terms)} for id, terms in passages]
    else:
        statement = "INSERT INTO passage_terms (id, terms) VALUES (:id, CAST(:terms AS tsvector))"
        rows = [
            {"id": id, "terms": " ".join(f"'{term}':{at}" for at, term in enumerate(terms, 1))}
            for id, terms in passages
        ]
    session.execute(text(statement), rows)


def matching(session: Session, interpretation: Interpretation) -> Select[int]:
    """The ids of the passages that match."""
    if _is_sqlite(session):
        id, condition = "rowid", "passage_terms MATCH :query"
        quote, then, both, either = '"', " + ", " AND ", " OR "
    else:
        id, condition = "id", "passage_terms.terms @@ CAST(:query AS tsquery)"
        quote, then, both, either = "'", " <-> ", " & ", " | "
    # In both languages, these three operators bind in this order.
    query = either.join(
        both.join(then.join(quote + term + quote for term in phrase) for phrase in choice)
        for choice in interpretation.choices
    )
    terms = table("passage_terms", column(id, Integer))
    return select(terms.c[id]).where(text(condition).bindparams(query=query))


def _is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"
