"""The list of jobs: its filters, its orders and its pages.

A page is read by walking an index that is in the wanted order, which is quick if many jobs match.
So each filter that this index cannot serve first asks its own index whether few jobs match it. If
so, only those are sorted. The databases' planners cannot tell that, SQLite's least of all.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Select,
    SQLColumnExpression,
    and_,
    func,
    literal,
    select,
    tuple_,
)
from sqlalchemy.orm import Session

from tailslate_services.db import jobs, listings, names
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import NoSuchJobError
from tailslate_services.db.lifecycle import describe
from tailslate_services.db.tables import JobRow, ListingRow, TagRow
from tailslate_services.schemas.jobs import JobPage, Order, Review, Status

# Sorting this many jobs takes about as long as walking past 100 others for each of a page's 50.
_FEW = 500
_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
# A job's id, and its rank or creation time, so that paging outlasts its change or deletion.
_CURSOR = re.compile(r"(.+)_(?:r([0-9]{1,4})|t([0-9]{1,17}))")

_Condition = ColumnElement[bool]


@dataclass(frozen=True)
class JobFilter:
    statuses: Collection[Status] = ()
    tags: jobs.Tags = ()
    fingerprint: str | None = None
    name: str | None = None
    review: Review | None = None
    max_confidence: float | None = None
    has: Collection[str] = ()
    lacks: Collection[str] = ()
    created_after: datetime | None = None
    created_before: datetime | None = None

    @property
    def is_dated(self) -> bool:
        return bool(self.created_after or self.created_before)

    @property
    def reads_listings(self) -> bool:
        ranked = self.max_confidence is not None
        return bool(self.name or self.review or self.has or self.lacks or ranked)


class _Filter(NamedTuple):
    condition: _Condition
    candidates: Select[str] | None
    """From an index, the ids of all jobs that match, and maybe others."""


def page(
    db: Database,
    wanted: JobFilter = JobFilter(),
    *,
    order: Order = "newest",
    cursor: str | None = None,
    limit: int,
) -> JobPage:
    with db.read() as session:
        ids = _ids(db, session, wanted, order, cursor, limit + 1)
        both = select(JobRow, ListingRow).outerjoin(ListingRow)
        rows = session.execute(both.where(JobRow.id.in_([each[-1] for each in ids[:limit]])))
        found = {job.id: describe(job, listing) for job, listing in rows}
    return JobPage(
        jobs=[found[each[-1]] for each in ids[:limit] if each[-1] in found],
        next=_cursor_of(*reversed(ids[limit - 1])) if len(ids) > limit else None,
    )


def _ids(
    db: Database, session: Session, wanted: JobFilter, order: Order, cursor: str | None, count: int
) -> Sequence[Sequence[Any]]:
    """The jobs' keys in the order, each of which ends in the job's id."""
    key: list[SQLColumnExpression[Any]]
    on_jobs, on_listings = _on_jobs(wanted), _on_listings(session, wanted)
    if order == "confidence":
        key = [ListingRow.rank, ListingRow.job_id]
        on_listings.setdefault("rank", _Filter(ListingRow.rank.is_not(None), None))
        served = {"review", "rank"}
    elif wanted.is_dated:
        key, served = [JobRow.created_at, JobRow.id], {"created"}
    elif wanted.reads_listings:
        key, served = [ListingRow.job_id], {"review"}
    else:
        key, served = [JobRow.id], {"status"}
    job_id = key[-1]
    filters = on_jobs | on_listings | _on_tags(wanted, job_id)
    query = select(*key)
    if on_jobs and on_listings:
        query = query.where(JobRow.id == ListingRow.job_id)

    others = [each for name, each in filters.items() if name not in served]
    if (few := _few(session, others)) is not None:
        query, served = query.where(job_id.in_(few)), set()
    for name, (condition, _) in filters.items():
        # Told that a condition is likely, SQLite keeps to the index that we chose.
        query = query.where(
            func.likely(condition) if db.is_sqlite and name not in served else condition
        )
    if cursor:
        place, last = tuple_(*key), tuple_(*_place(session, key, cursor))
        query = query.where(place > last if order == "confidence" else place < last)
    columns = key if order == "confidence" else [column.desc() for column in key]
    return session.execute(query.order_by(*columns).limit(count)).all()


def _few(session: Session, filters: Sequence[_Filter]) -> Sequence[str] | None:
    """The candidates of the first filter that has few."""
    for _, candidates in filters:
        if (
            candidates is not None
            and len(ids := session.scalars(candidates.limit(_FEW)).all()) < _FEW
        ):
            return ids
    return None


def _on_jobs(wanted: JobFilter) -> dict[str, _Filter]:
    conditions: dict[str, _Condition] = {}
    if wanted.fingerprint:
        conditions["fingerprint"] = JobRow.fingerprint == wanted.fingerprint
    if wanted.statuses:
        conditions["status"] = JobRow.status.in_(wanted.statuses)
    if wanted.is_dated:
        after, before = wanted.created_after, wanted.created_before
        conditions["created"] = and_(
            *([JobRow.created_at > after] if after else []),
            *([JobRow.created_at < before] if before else []),
        )
    return {name: _Filter(each, select(JobRow.id).where(each)) for name, each in conditions.items()}


def _on_tags(wanted: JobFilter, job_id: SQLColumnExpression[str]) -> dict[str, _Filter]:
    filters = {}
    for key, value in wanted.tags:
        tagged = select(TagRow.job_id).where(TagRow.key == key, TagRow.value == value)
        filters[f"{key}={value}"] = _Filter(tagged.where(TagRow.job_id == job_id).exists(), tagged)
    return filters


def _on_listings(session: Session, wanted: JobFilter) -> dict[str, _Filter]:
    filters, alike = {}, select(ListingRow.job_id)
    if wanted.name:
        filters["name"] = _Filter(
            names.contains(wanted.name), names.candidates(session, wanted.name)
        )
    if wanted.review:
        # The other indexes have the review too, since doubtful titles are the first to be approved.
        alike = alike.where(is_in_review := ListingRow.review == wanted.review)
        filters["review"] = _Filter(is_in_review, alike)
    if wanted.max_confidence is not None:
        doubtful = ListingRow.rank.between(
            listings.rank_of(0), listings.rank_of(wanted.max_confidence)
        )
        filters["rank"] = _Filter(doubtful, alike.where(doubtful))
    if wanted.has or wanted.lacks:
        fits = ListingRow.types.in_(list(_fitting_types(session, wanted)))
        filters["types"] = _Filter(fits, alike.where(fits))
    return filters


def _fitting_types(session: Session, wanted: JobFilter) -> Iterator[str]:
    """Jobs have few distinct sets of types, so this hops through the index from one to the next."""
    column = ListingRow.types
    distinct = select(func.min(column).label("types")).cte(recursive=True)
    following = select(func.min(column)).where(column > distinct.c.types).scalar_subquery()
    distinct = distinct.union_all(select(following).where(distinct.c.types.is_not(None)))
    for types in session.scalars(select(distinct.c.types).where(distinct.c.types.is_not(None))):
        present = set(types.split())
        if present.issuperset(wanted.has) and present.isdisjoint(wanted.lacks):
            yield types


def _cursor_of(job_id: str, first: int | datetime | None = None) -> str:
    if isinstance(first, datetime):
        return f"{job_id}_t{(first - _EPOCH) // _MICROSECOND}"
    return job_id if first is None else f"{job_id}_r{first}"


def _place(session: Session, key: Sequence[SQLColumnExpression[Any]], cursor: str) -> list[Any]:
    """The key that a cursor stands for. A job's id stands for that job's."""
    job_id, rank, time = parts.groups() if (parts := _CURSOR.fullmatch(cursor)) else (cursor, 0, 0)
    if len(key) == 1:
        return [job_id]
    if key[0] is ListingRow.rank and rank:
        first: object = int(rank)
    elif key[0] is JobRow.created_at and time:
        first = _EPOCH + int(time) * _MICROSECOND
    elif (first := session.scalar(select(key[0]).where(key[1] == job_id))) is None:
        raise NoSuchJobError(job_id)
    return [literal(first, key[0].label("first").type), job_id]
