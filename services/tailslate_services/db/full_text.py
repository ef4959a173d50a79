"""Tables of terms: FTS5 in SQLite, and a `tsvector` with a GIN index in PostgreSQL.

A term has only letters, digits and marks, so quotes around it are all the escaping that it needs.
"""

from collections.abc import Iterable
from typing import Literal

from sqlalchemy import Integer, Select, column, select, table, text
from sqlalchemy.orm import Session

from tailslate.search.terms import Interpretation, Phrase

TermTable = Literal["passage_terms", "name_terms"]


def add(session: Session, name: TermTable, texts: Iterable[tuple[int, Phrase]]) -> None:
    """Index the terms of passages or of listings, by their ids. They are deleted with those."""
    if _is_sqlite(session):
        statement = f"INSERT INTO {name} (rowid, terms) VALUES (:id, :terms)"
        rows = [{"id": id, "terms": " ".join(terms)} for id, terms in texts]
    else:
        statement = f"INSERT INTO {name} (id, terms) VALUES (:id, CAST(:terms AS tsvector))"
        rows = [
            {"id": id, "terms": " ".join(f"'{term}':{at}" for at, term in enumerate(terms, 1))}
            for id, terms in texts
        ]
    session.execute(text(statement), rows)


def remove(session: Session, name: TermTable, id: int) -> None:
    key = "rowid" if _is_sqlite(session) else "id"
    session.execute(text(f"DELETE FROM {name} WHERE {key} = :id"), {"id": id})


def matching(session: Session, name: TermTable, interpretation: Interpretation) -> Select[int]:
    """The ids of the texts that match."""
    if _is_sqlite(session):
        id, condition = "rowid", f"{name} MATCH :query"
        quote, then, both, either = '"', " + ", " AND ", " OR "
    else:
        id, condition = "id", f"{name}.terms @@ CAST(:query AS tsquery)"
        quote, then, both, either = "'", " <-> ", " & ", " | "
    # In both languages, these three operators bind in this order.
    query = either.join(
        both.join(then.join(quote + term + quote for term in phrase) for phrase in choice)
        for choice in interpretation.choices
    )
    terms = table(name, column(id, Integer))
    return select(terms.c[id]).where(text(condition).bindparams(query=query))


def _is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"
