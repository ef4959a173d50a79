"""Keeping each job's listing in step with its result and its video's corrections.

A trigger leaves a reminder whenever either is written. A worker updates the listing in the
transaction that stores the result. All other reminders are left to `refresh`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import structlog
from pydantic import ValidationError
from sqlalchemy import delete, exists, or_, select
from sqlalchemy.orm import Session

from tailslate.result import Result
from tailslate_services.db import approvals, names
from tailslate_services.db.engine import Database
from tailslate_services.db.lifecycle import LockedJob, corrections_of, listing_of
from tailslate_services.db.tables import (
    CorrectionsRow,
    JobRow,
    ListingRow,
    ResultRow,
    StaleListingRow,
)
from tailslate_services.schemas.correcting import apply
from tailslate_services.schemas.corrections import Corrections
from tailslate_services.schemas.jobs import UNFINISHED, WARNINGS, Summary
from tailslate_services.schemas.reviewing import summarize, to_review

log = structlog.get_logger()

# Jobs in one transaction of `refresh`, which then holds their locks for about a tenth of a second.
_BATCH = 200
# Results that are in memory at once. One with every line of a film's text takes megabytes.
_RESULTS_PER_READ = 20
# Ranks 1 to 1001 are the confidences 0 to 1. A result with none comes first if it has a warning,
# as when credits were too doubtful to mark, and otherwise last.
_WARNED_RANK, _UNRANKED = 0, 1002


@dataclass(frozen=True)
class Update:
    job: LockedJob
    summary: Summary | None
    """None if the job has no result."""
    reviewed_pipelines: list[str]
    analysed: Collection[str] = ()
    """The pipelines whose markers are new, and so may end an approval."""

    @classmethod
    def of(cls, job: LockedJob, corrected: Result, analysed: Collection[str]) -> "Update":
        return cls(job, summarize(corrected), to_review(job.row.pipelines, corrected), analysed)


class _Reading(NamedTuple):
    sequence: int
    """The number of the job's latest event, when its result was read."""
    summary: Summary | None
    reviewed_pipelines: list[str]


def rank_of(confidence: float) -> int:
    """The highest rank whose confidence is no more than this."""
    return 1 + int(1000 * confidence + 1e-6)


def add(session: Session, jobs: Sequence[tuple[JobRow, str]]) -> list[ListingRow]:
    """The listings of new jobs, each given with its file's name."""
    rows = [
        ListingRow(job_id=job.id, words=names.folded(job.name), file_name=file_name)
        for job, file_name in jobs
    ]
    session.add_all(rows)
    session.flush()
    names.index(session, rows)
    return rows


def record_results(db: Database, session: Session, updates: Sequence[Update]) -> None:
    """Call this in the transaction that has stored these jobs' results."""
    own = StaleListingRow.job_id.in_([each.job.row.id for each in updates])
    session.execute(delete(StaleListingRow).where(own, StaleListingRow.analysed))
    _store(db, session, updates)


def current(db: Database, job: LockedJob) -> ListingRow:
    """The job's listing, under its video's lock. An earlier release may have left it unmade."""
    session, row = job.session, job.row
    if (listing := listing_of(session, row.id)) and (listing.summary or row.status != "succeeded"):
        approvals.lock_videos(db, session, [row.fingerprint] if row.fingerprint else [])
        session.refresh(listing)
        return listing
    update = Update(job, None, [])
    if stored := session.get(ResultRow, row.id):
        result = Result.model_validate_json(stored.body)
        corrections = corrections_of(session, result.video.fingerprint).corrections
        is_new = exists().where(StaleListingRow.job_id == row.id, StaleListingRow.analysed)
        analysed = row.pipelines if session.scalar(select(is_new)) else ()
        update = Update.of(job, apply(result, corrections, row.pipelines), analysed)
    record_results(db, session, [update])
    return session.scalars(select(ListingRow).where(ListingRow.job_id == row.id)).one()


def refresh_all(db: Database) -> None:
    while refresh(db):
        pass


def refresh(db: Database, fingerprint: str | None = None) -> int:
    """Make some stale listings again: those of one video, or else of any. Returns how many."""
    # The reminders are read before what they are about, so a later change leaves one of its own.
    marks = _reminders(db, fingerprint)
    if not (job_ids := sorted({job_id for _, job_id in marks})):
        return 0
    found: dict[str, _Reading] = {}
    for at in range(0, len(job_ids), _RESULTS_PER_READ):
        found |= _summaries(db, job_ids[at : at + _RESULTS_PER_READ])
    with db.write() as session:
        # Waiting for one job while we hold another could deadlock, so a busy one is left for later.
        rows = select(JobRow).where(JobRow.id.in_(job_ids)).with_for_update(skip_locked=True)
        # A new event may be that of a revision, which has stored a newer listing than ours.
        jobs = {r.id: r for r in session.scalars(rows) if r.sequence == found[r.id].sequence}
        done = [id for id, job_id in marks if job_id in jobs or job_id not in found]
        unmark = delete(StaleListingRow).where(StaleListingRow.id.in_(done))
        # With none left, another process has stored a listing that is at least as new.
        taken = session.execute(unmark.returning(StaleListingRow.job_id, StaleListingRow.analysed))
        analysed: dict[str, bool] = {}
        for job_id, is_new in taken.all():
            analysed[job_id] = analysed.get(job_id, False) or is_new
        updates = []
        for job_id in sorted(jobs.keys() & analysed.keys()):
            job, read = LockedJob(db, session, jobs[job_id]), found[job_id]
            new = job.row.pipelines if analysed[job_id] else ()
            updates.append(Update(job, read.summary, read.reviewed_pipelines, new))
        _store(db, session, updates)
    return len(done)


def _reminders(db: Database, fingerprint: str | None) -> list[tuple[int, str]]:
    """A running job keeps its reminders, as it may have read corrections that are out of date.

    One with no listing need not: it was made by an earlier release, and must be found by its name.
    """
    query = (
        select(StaleListingRow.id, StaleListingRow.job_id)
        .outerjoin(JobRow, JobRow.id == StaleListingRow.job_id)
        .outerjoin(ListingRow, ListingRow.job_id == StaleListingRow.job_id)
        .where(or_(JobRow.status.not_in(UNFINISHED), ListingRow.id.is_(None)))
    )
    if fingerprint:
        query = query.where(JobRow.fingerprint == fingerprint)
    with db.read() as session:
        rows = session.execute(query.order_by(StaleListingRow.id.desc()).limit(_BATCH))
        return [(id, job_id) for id, job_id in rows]


def _summaries(db: Database, job_ids: Sequence[str]) -> dict[str, _Reading]:
    query = (
        select(JobRow.id, JobRow.sequence, JobRow.pipelines, ResultRow.body, CorrectionsRow.body)
        .outerjoin(ResultRow)
        .outerjoin(CorrectionsRow, CorrectionsRow.fingerprint == JobRow.fingerprint)
    )
    with db.read() as session:
        rows = session.execute(query.where(JobRow.id.in_(job_ids))).all()
    found = {}
    for job_id, sequence, pipelines, detected, stored in rows:
        found[job_id] = _Reading(sequence, None, [])
        if not detected:
            continue
        try:
            corrections = Corrections.model_validate_json(stored).corrections if stored else []
            result = apply(Result.model_validate_json(detected), corrections, pipelines)
            found[job_id] = _Reading(sequence, summarize(result), to_review(pipelines, result))
        except ValidationError as error:  # One damaged row must not hold up all the others.
            log.warning("a stored result cannot be read", job_id=job_id, cause=str(error))
    return found


def _store(db: Database, session: Session, updates: Sequence[Update]) -> None:
    rows = [each.job.row for each in updates]
    videos = {row.fingerprint for row in rows if row.fingerprint}
    approvals.lock_videos(db, session, videos)
    own = select(ListingRow).where(ListingRow.job_id.in_([row.id for row in rows]))
    listings = {listing.job_id: listing for listing in session.scalars(own)}
    # An earlier release made these jobs.
    added = add(session, [(row, row.name) for row in rows if row.id not in listings])
    listings |= {listing.job_id: listing for listing in added}
    approved = approvals.pipelines_of(session, videos)
    for update in updates:
        job, summary = update.job, update.summary
        if not (summary and (video := job.row.fingerprint)):
            continue
        approved[video] -= approvals.lapse(job, approved[video].intersection(update.analysed))
        listing = listings[job.row.id]
        listing.fingerprint, listing.summary = video, summary.model_dump_json()
        listing.reviewed_pipelines = update.reviewed_pipelines
        listing.review = approvals.review_of(listing, approved[video])
        listing.rank = _rank(summary)
        listing.types = " ".join([*summary.types, *[WARNINGS] * bool(summary.warnings)])


def _rank(summary: Summary) -> int:
    if summary.confidence is not None:
        return rank_of(summary.confidence)
    return _WARNED_RANK if summary.warnings else _UNRANKED
