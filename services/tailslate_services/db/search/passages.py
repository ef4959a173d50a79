"""Storing a job's passages, keeping them in step with corrections, and finding them."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from sqlalchemy import delete, func, insert, or_, select
from sqlalchemy.orm import Session

from tailslate.search.passages import Kind, Passage, passages_of
from tailslate.search.ranking import Match
from tailslate.search.terms import Interpretation, interpretations, matches, score
from tailslate_services.db import full_text, jobs
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import NoSuchJobError
from tailslate_services.db.lifecycle import locked
from tailslate_services.db.tables import JobRow, PassageRow, StalePassagesRow

# A common word is in millions of passages. Only this many are ranked, which bounds a query's time.
_MAX_RANKED = 20_000
_PASSAGES_PER_HIT = 10
# At most this many jobs in a pass, so that a pass ends soon when the API is asked to stop.
_BATCH = 50


def add(session: Session, job_id: str, passages: Sequence[Passage]) -> None:
    if not passages:
        return
    rows = [
        {"job_id": job_id, "kind": p.kind, "start_s": p.start_s, "end_s": p.end_s, "text": p.text}
        for p in passages
    ]
    statement = insert(PassageRow).returning(PassageRow.id, sort_by_parameter_order=True)
    ids = session.scalars(statement, rows).all()
    terms = (passage.terms for passage in passages)
    full_text.add(session, "passage_terms", zip(ids, terms, strict=True))


def mark_stale(session: Session, fingerprint: str) -> None:
    """Call this when a video's corrections change. A running job may have read the old ones."""
    own = select(JobRow.id).where(JobRow.fingerprint == fingerprint)
    session.execute(insert(StalePassagesRow).from_select(["job_id"], own))


def refresh(db: Database, fingerprint: str | None = None) -> None:
    """Make stale passages again: those of one video, or else of any."""
    stale = (
        select(StalePassagesRow.job_id)
        .outerjoin(JobRow, JobRow.id == StalePassagesRow.job_id)
        .where(or_(JobRow.status == "succeeded", JobRow.id.is_(None)))
    )
    if fingerprint:
        stale = stale.where(JobRow.fingerprint == fingerprint)
    for job_id in db.all(stale.distinct().order_by(StalePassagesRow.job_id.desc()).limit(_BATCH)):
        _refresh_job(db, job_id)


def _refresh_job(db: Database, job_id: str) -> None:
    # The marks are read before the corrections, so a change after this leaves a mark of its own.
    marks = db.all(select(StalePassagesRow.id).where(StalePassagesRow.job_id == job_id))
    unmark = delete(StalePassagesRow).where(StalePassagesRow.id.in_(marks))
    with suppress(NoSuchJobError):
        passages = passages_of(jobs.result(db, job_id)[1].markers)
        with locked(db, job_id) as job:
            # With none left, another process has stored passages that are at least as new.
            if job.session.scalars(unmark.returning(StalePassagesRow.id)).all():
                job.session.execute(delete(PassageRow).where(PassageRow.job_id == job_id))
                add(job.session, job_id, passages)
        return
    db.execute(unmark)


def find(
    db: Database, query: str, kinds: Collection[Kind], tags: jobs.Tags, hits: int
) -> Iterator[Match]:
    seen: set[int] = set()
    for interpretation in interpretations(query):
        wanted = [kind for kind in kinds if kind == "speech" or not interpretation.speech_only]
        for row in (
            _best(db, interpretation, wanted, tags, _PASSAGES_PER_HIT * hits) if wanted else ()
        ):
            lines = row.text.split("\n")
            # Two lines together are a hit only if neither is one alone.
            is_needless = len(lines) > 1 and any(matches(interpretation, line) for line in lines)
            if not (row.id in seen or is_needless):
                text = " ".join(lines)
                quality = score(query, interpretation, text)
                yield Match(quality, row.job_id, row.kind, row.start_s, row.end_s, text)
            seen.add(row.id)


def _best(
    db: Database,
    interpretation: Interpretation,
    kinds: Collection[Kind],
    tags: jobs.Tags,
    count: int,
) -> Sequence[PassageRow]:
    """Each video's shortest passage that matches, then each one's second shortest, and so on."""
    with db.read() as session:
        found = (
            select(PassageRow.id, PassageRow.job_id, func.length(PassageRow.text).label("length"))
            .where(PassageRow.id.in_(full_text.matching(session, "passage_terms", interpretation)))
            .where(PassageRow.kind.in_(kinds), *jobs.has_tags(PassageRow.job_id, tags))
            .limit(_MAX_RANKED)
            .subquery()
        )
        turn = func.row_number().over(
            partition_by=JobRow.fingerprint, order_by=(found.c.length, JobRow.id.desc(), found.c.id)
        )
        best = select(found.c.id).join(JobRow, JobRow.id == found.c.job_id)
        best = best.order_by(turn, found.c.length, found.c.id.desc()).limit(count)
        return session.scalars(select(PassageRow).where(PassageRow.id.in_(best))).all()
