"""Approvals. Each belongs to a video and a pipeline, and holds the markers that were approved.

A job is approved when all of its pipelines are. So approving one job changes the listings of the
video's other jobs, and whoever changes approvals or listings first takes the video's lock.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from zlib import crc32

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from tailslate.result import Result
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import ConflictError
from tailslate_services.db.lifecycle import LockedJob, corrections_of
from tailslate_services.db.tables import ApprovalRow, ListingRow, ResultRow
from tailslate_services.schemas.events import ReviewedVideo
from tailslate_services.schemas.jobs import Review
from tailslate_services.schemas.reviewing import has_moved, part_of

# PostgreSQL's advisory locks are named by two numbers. This one marks ours as a video's.
_VIDEO_LOCKS = 0x71DE0


def lock_videos(db: Database, session: Session, fingerprints: Collection[str]) -> None:
    """Call this once, after locking every job that the transaction needs, or it may deadlock."""
    if fingerprints and not db.is_sqlite:  # There, a transaction has the only write lock.
        names = sorted({crc32(each.encode()) >> 1 for each in fingerprints})
        session.execute(select(*(func.pg_advisory_xact_lock(_VIDEO_LOCKS, n) for n in names)))


def pipelines_of(session: Session, fingerprints: Collection[str]) -> defaultdict[str, set[str]]:
    """Each video's approved pipelines."""
    query = select(ApprovalRow.fingerprint, ApprovalRow.pipeline)
    approved = defaultdict[str, set[str]](set)
    for video, pipeline in session.execute(query.where(ApprovalRow.fingerprint.in_(fingerprints))):
        approved[video].add(pipeline)
    return approved


def review_of(listing: ListingRow, approved: set[str]) -> Review:
    return "approved" if approved.issuperset(listing.reviewed_pipelines or ()) else "pending"


def decide(job: LockedJob, listing: ListingRow, review: Review) -> None:
    """Approve the job's markers, or withdraw the approval, unless that is so already."""
    if listing.review == review:
        return
    pipelines = listing.reviewed_pipelines or []
    if review == "pending":
        _remove(job, pipelines)
    else:
        result = _result(job.session, job.row.id)
        own = _not_superseded(job, result, pipelines)
        _remove(job, own)
        job.session.add_all(
            ApprovalRow(
                fingerprint=job.row.fingerprint,
                pipeline=pipeline,
                body=part_of(result, pipeline).model_dump_json(),
            )
            for pipeline in own
        )
    _announce(job, pipelines, review, lapsed=False)


def _not_superseded(job: LockedJob, result: Result, pipelines: Sequence[str]) -> list[str]:
    """The pipelines whose markers no later job has moved. Any others must be approved already.

    Otherwise approving this job would approve the later one, whose markers nobody has seen.
    """
    session, video = job.session, job.row.fingerprint or ""
    corrections = corrections_of(session, video).corrections
    approved = pipelines_of(session, [video])[video]
    own_video = select(ListingRow).where(ListingRow.fingerprint == video)
    newest = {
        pipeline: listing.job_id
        for listing in session.scalars(own_video.order_by(ListingRow.job_id))
        for pipeline in listing.reviewed_pipelines or ()
    }
    own = []
    for pipeline in pipelines:
        if not has_moved(pipeline, result, _result(session, newest[pipeline]), corrections):
            own.append(pipeline)
        elif pipeline not in approved:
            raise ConflictError(
                f"a later job of this video has other {pipeline} markers; "
                f"review job {newest[pipeline]}"
            )
    return own


def lapse(job: LockedJob, at_stake: set[str]) -> set[str]:
    """End those of these pipelines' approvals whose markers the job has moved. Returns them."""
    if not at_stake:
        return set()
    session, video = job.session, job.row.fingerprint or ""
    result = _result(session, job.row.id)
    corrections = corrections_of(session, video).corrections
    moved = []
    for pipeline in sorted(at_stake):
        before = Result.model_validate_json(session.get_one(ApprovalRow, (video, pipeline)).body)
        if has_moved(pipeline, before, result, corrections):
            moved.append(pipeline)
    if moved:
        _remove(job, moved)
        _announce(job, moved, "pending", lapsed=True)
    return set(moved)


def _result(session: Session, job_id: str) -> Result:
    return Result.model_validate_json(session.get_one(ResultRow, job_id).body)


def _remove(job: LockedJob, pipelines: Sequence[str]) -> None:
    own = ApprovalRow.fingerprint == job.row.fingerprint
    job.session.execute(delete(ApprovalRow).where(own, ApprovalRow.pipeline.in_(pipelines)))


def _announce(job: LockedJob, pipelines: list[str], review: Review, *, lapsed: bool) -> None:
    """Bring the listings of the video's jobs into step, and write the event."""
    session, video = job.session, job.row.fingerprint or ""
    approved = pipelines_of(session, [video])[video]
    for listing in session.scalars(select(ListingRow).where(ListingRow.fingerprint == video)):
        listing.review = review_of(listing, approved)
    data = ReviewedVideo(
        job_id=job.row.id,
        fingerprint=video,
        review=review,
        pipelines=pipelines,
        lapsed=lapsed,
        tags=job.row.tags,
        result_url=f"/v1/jobs/{job.row.id}/result",
    )
    job.emit("tailslate.video.reviewed", data)
