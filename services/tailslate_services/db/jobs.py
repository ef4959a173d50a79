"""Creating, reading, cancelling, retrying and deleting jobs, for the API."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, SQLColumnExpression, func, select
from sqlalchemy.exc import IntegrityError

from tailslate.result import Result, VideoSummary
from tailslate_services.db import listings, uploads
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import ConflictError, GoneError
from tailslate_services.db.lifecycle import LockedJob, corrections_of, described, job_row, locked
from tailslate_services.db.tables import EventRow, JobRow, ResultRow, TagRow, TaskRow, new_id, now
from tailslate_services.schemas.correcting import apply
from tailslate_services.schemas.jobs import UNFINISHED, Job, JobOptions, Status

_EVENTS_PER_READ = 200

Tags = Collection[tuple[str, str]]


@dataclass(frozen=True)
class JobSource:
    """Where a job's video is."""

    address: str
    redacted: str | None
    """The address without its secrets; None for an upload."""
    upload_key: str | None = None
    """The upload's key in object storage. The job becomes its owner."""


@dataclass(frozen=True)
class Submission:
    """A request for a new job, once it has been validated."""

    source: JobSource
    name: str
    options: JobOptions
    uses: list[str]
    pins: dict[str, str]
    waiting_for: str | None
    max_wait_s: float
    idempotency_key: str | None
    digest: str
    """A hash of the request, to tell a repeat from a reuse of the idempotency key."""
    file_name: str | None = None


@dataclass(frozen=True)
class ProbedSource:
    """A job's source and what its probe found: enough to open the same video again."""

    source: str
    video: VideoSummary


def submit(db: Database, submission: Submission) -> Job:
    """The new job, or the one that an earlier request with this idempotency key made."""
    try:
        return _create(db, submission)
    except IntegrityError:
        if not (key := submission.idempotency_key) or not (earlier := with_key(db, key)):
            raise
    if earlier.request_digest != submission.digest:
        raise ConflictError(f"this Idempotency-Key made job {earlier.id}, from a different request")
    return get(db, earlier.id)


def with_key(db: Database, idempotency_key: str) -> JobRow | None:
    return db.first(select(JobRow).where(JobRow.idempotency_key == idempotency_key))


def get(db: Database, job_id: str) -> Job:
    with db.read() as session:
        return described(session, job_row(session, job_id))


def has_tags(job_id: SQLColumnExpression[str], tags: Tags) -> list[ColumnElement[bool]]:
    """The conditions that a column names a job with all of these tags."""
    return [
        job_id.in_(select(TagRow.job_id).where(TagRow.key == key, TagRow.value == value))
        for key, value in tags
    ]


def result(db: Database, job_id: str, with_corrections: bool = True) -> tuple[Job, Result]:
    with db.read() as session:
        job = described(session, job_row(session, job_id))
        if (stored := session.get(ResultRow, job_id)) is None:
            why = f": {job.error.message}" if job.error else ""
            raise ConflictError(f"the job has no result, as its status is {job.status}{why}")
        corrections = []
        if with_corrections and job.video:
            corrections = corrections_of(session, job.video.fingerprint).corrections
    return job, apply(Result.model_validate_json(stored.body), corrections, job.pipelines)


def probed_source(db: Database, job_id: str) -> ProbedSource:
    """Refused until a worker has probed the video and found it within the limits."""
    with db.read() as session:
        row = job_row(session, job_id)
        if row.video is None:
            raise ConflictError("the job's video has not been probed")
        if row.redacted_source is None and not uploads.exists_for(session, job_id):
            raise GoneError("the job's upload has expired; submit the video again to see it")
        return ProbedSource(row.source, VideoSummary.model_validate(row.video))


def events(db: Database, job_id: str, after: int) -> tuple[Sequence[EventRow], bool]:
    """The job's next few events, and whether they are the last of a finished job."""
    with db.read() as session:
        row = job_row(session, job_id)
        rows: Sequence[EventRow] = ()
        if row.sequence > after:
            later = select(EventRow).where(EventRow.job_id == job_id, EventRow.sequence > after)
            rows = session.scalars(later.order_by(EventRow.sequence).limit(_EVENTS_PER_READ)).all()
    return rows, row.status not in UNFINISHED and after + len(rows) >= row.sequence


def counts(db: Database, statuses: Collection[Status]) -> Mapping[Status, int]:
    query = select(JobRow.status, func.count()).where(JobRow.status.in_(statuses))
    with db.read() as session:
        found = session.execute(query.group_by(JobRow.status)).all()
    return dict.fromkeys(statuses, 0) | {status: count for status, count in found}  # noqa: C416


def cancel(db: Database, job_id: str) -> Job:
    with locked(db, job_id) as job:
        if job.row.status in UNFINISHED:
            job.cancel()
        elif job.row.status != "cancelled":
            raise ConflictError(f"the job has already {job.row.status}")
        return job.describe()


def retry(db: Database, job_id: str, source: JobSource | None) -> Job:
    """Carry on with a failed or cancelled job. Its finished segments are not scanned again."""
    with locked(db, job_id) as job:
        row = job.row
        if row.status not in {"failed", "cancelled"}:
            raise ConflictError(
                f"only a failed or cancelled job is retried, not a {row.status} one"
            )
        if source:
            row.source, row.redacted_source = source.address, source.redacted
        elif upload := uploads.address_for(job.session, job_id):
            row.source, row.redacted_source = upload, None
        elif row.redacted_source is None:
            raise ConflictError("the job's upload has expired; retry with a `source` for the video")
        row.status, row.queued_at, row.retries = "queued", now(), row.retries + 1
        row.error_code = row.error_message = row.started_at = row.finished_at = None
        row.webhook_status = "pending" if row.webhook_url else None
        for task in job.tasks("stopped"):
            task.failures = task.workers_lost = 0
            job.enqueue(task)
        job.emit_job("tailslate.job.submitted")
        return job.describe()


def delete(db: Database, job_id: str) -> None:
    with locked(db, job_id) as job:
        if job.row.status in UNFINISHED:
            job.cancel()
        job.delete()


def _create(db: Database, submission: Submission) -> Job:
    options, source, webhook = submission.options, submission.source, submission.options.webhook
    row = JobRow(
        id=new_id(),
        name=submission.name,
        source=source.address,
        redacted_source=source.redacted,
        pipelines={name: options.options.get(name, {}) for name in options.pipelines},
        uses=submission.uses,
        pins=submission.pins,
        priority=options.priority,
        tags=options.tags,
        max_wait_s=submission.max_wait_s,
        webhook_url=webhook and webhook.url,
        webhook_secret=webhook and webhook.secret,
        webhook_status=webhook and "pending",
        idempotency_key=submission.idempotency_key,
        request_digest=submission.digest,
        created_at=now(),
        queued_at=now(),
    )
    with db.write() as session:
        session.add(row)
        session.flush()
        session.add_all(TagRow(job_id=row.id, key=k, value=v) for k, v in options.tags.items())
        listings.add(session, [(row, submission.file_name or row.name)])
        if source.upload_key:
            uploads.claim(session, source.upload_key, row.id)
        job = LockedJob(db, session, row)
        job.add(TaskRow(kind="probe"))
        job.emit_job("tailslate.job.submitted")
        if submission.waiting_for:
            job.wait(submission.waiting_for)
        return job.describe()
