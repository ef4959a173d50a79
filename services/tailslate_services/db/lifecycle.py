"""A job's changes of state. Each is made, with its event, under the lock on the job's row.

That lock puts a job's events in order, and lets only one writer end the job.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ScalarSelect, func, select
from sqlalchemy.orm import Session

from tailslate.result import Result, VideoSummary
from tailslate.search.passages import Passage, passages_of
from tailslate_services.db import artefacts, outbox, uploads
from tailslate_services.db.engine import OUTAGES, Database
from tailslate_services.db.errors import NoSuchJobError
from tailslate_services.db.queue import queue_position
from tailslate_services.db.tables import (
    UNFINISHED_TASK_STATES,
    CorrectionsRow,
    DeliveryRow,
    EventRow,
    JobRow,
    ListingRow,
    TaskRow,
    TaskState,
    new_id,
    now,
)
from tailslate_services.schemas.correcting import apply
from tailslate_services.schemas.corrections import Corrections
from tailslate_services.schemas.events import JobEventType, RevisedResult, SucceededJob
from tailslate_services.schemas.jobs import Document, Failure, Job, Status, Summary, Waiting
from tailslate_services.schemas.reviewing import summarize, to_review
from tailslate_services.schemas.trace import Attempt

# Kafka's default limit on a message is 1 MB, and some hosted brokers allow a quarter of that.
MAX_INLINE_RESULT_BYTES = 200_000
# An outage of object storage can cost a task hundreds of attempts, all alike.
_KEPT_ATTEMPTS = 20


@dataclass(frozen=True)
class PreparedResult:
    """Made before the job is locked: PostgreSQL ends a transaction that idles while we compute."""

    body: str
    """The result as it was detected, in JSON."""
    inline: Result | None
    """The corrected result, if it is small enough for an event."""
    passages: list[Passage]
    """The corrected result's text and speech, for searches."""
    summary: Summary
    reviewed_pipelines: list[str]


class LockedJob:
    """A job whose row is locked in an open transaction. `locked` makes one."""

    def __init__(self, db: Database, session: Session, row: JobRow) -> None:
        self._queue = db.queue
        self.session = session
        self.row = row
        self.stale_attempts: list[str] = []
        """The ids of attempts that were withdrawn, but are still in DBOS's queue."""

    def tasks(self, *states: TaskState) -> Sequence[TaskRow]:
        mine = select(TaskRow).where(TaskRow.job_id == self.row.id, TaskRow.state.in_(states))
        return self.session.scalars(mine.order_by(TaskRow.number)).all()

    def add(self, *tasks: TaskRow) -> None:
        last = select(func.max(TaskRow.number)).where(TaskRow.job_id == self.row.id)
        for number, task in enumerate(tasks, (self.session.scalar(last) or 0) + 1):
            task.job_id, task.number, task.created_at = self.row.id, number, now()
            self.enqueue(task)
        self.session.add_all(tasks)

    def enqueue(self, task: TaskRow, delay_s: float = 0) -> None:
        """Queue a new attempt, or park the task. An earlier attempt can no longer write."""
        row = self.row
        if task.uses_models and row.waiting_for:
            task.state, task.attempt_id = "parked", None
            return
        task.state, task.attempt_id = "queued", new_id()
        position = queue_position(row.queued_at, row.priority, row.duration_s or 0)
        self._queue.put(self.session, task.attempt_id, position, delay_s)

    def end_attempt(self, task: TaskRow, outcome: str, message: str | None = None) -> None:
        """Record an attempt that did not complete its task. The task is left out of the queue."""
        began = task.state == "running"
        attempt = Attempt(
            number=incomplete_count(task) + 1,
            worker=task.worker if began else None,
            started_at=task.started_at if began else None,
            finished_at=now(),
            outcome=outcome,
            message=message,
        )
        attempts = [*(task.incomplete_attempts or ()), attempt.model_dump(mode="json")]
        task.incomplete_attempts = attempts[-_KEPT_ATTEMPTS:]
        task.state, task.attempt_id = "stopped", None

    def wait(self, reason: str) -> None:
        """Park the tasks that need a model, so that workers are free for other jobs meanwhile."""
        row = self.row
        if row.waiting_for:
            return
        row.waiting_for = reason
        row.wait_deadline = now() + timedelta(seconds=row.max_wait_s - row.waited_s)
        for task in self.tasks("queued"):
            if task.uses_models:
                self._withdraw(task, "parked")
        if not row.waited_s:
            self.emit_job("tailslate.job.waiting")

    def resume(self) -> None:
        row = self.row
        if row.wait_deadline:
            row.waited_s = row.max_wait_s - (row.wait_deadline - now()).total_seconds()
        row.waiting_for = row.wait_deadline = None
        for task in self.tasks("parked"):
            self.enqueue(task)

    def succeed(self, result: PreparedResult) -> None:
        """Call this once the result and the listing are stored."""
        self.row.progress = 1.0
        self._end("succeeded")
        data = SucceededJob(
            **dict(self.describe()),
            result=result.inline,
            result_url=f"/v1/jobs/{self.row.id}/result",
        )
        self._queue_webhook(self.emit("tailslate.job.succeeded", data))

    def report_revision(self, revision: RevisedResult) -> None:
        self._queue_webhook(self.emit("tailslate.job.revised", revision))

    def fail(self, failure: Failure) -> None:
        self.row.error_code, self.row.error_message = failure.code, failure.message
        self._end("failed")
        self._queue_webhook(self.emit_job("tailslate.job.failed"))

    def cancel(self) -> None:
        self._end("cancelled")
        self._queue_webhook(self.emit_job("tailslate.job.cancelled"))

    def delete(self) -> None:
        uploads.release(self.session, self.row.id)
        if self.row.fingerprint:
            artefacts.release(self.session, self.row.fingerprint)
        self.session.flush()
        self.session.delete(self.row)

    def describe(self) -> Job:
        return described(self.session, self.row)

    def emit_job(self, type: JobEventType) -> EventRow:
        """Write an event whose data is the job itself."""
        return self.emit(type, self.describe())

    def emit(self, type: str, data: Document) -> EventRow:
        """Write an event, both for the job's event stream and for Kafka."""
        row = self.row
        row.sequence += 1
        body = outbox.put(self.session, type, row.id, row.sequence, data)
        event = EventRow(job_id=row.id, sequence=row.sequence, type=type, body=body)
        self.session.add(event)
        return event

    def _end(self, status: Status) -> None:
        row = self.row
        row.status, row.finished_at, row.waited_s = status, now(), 0.0
        row.waiting_for = row.wait_deadline = None
        for task in self.tasks(*UNFINISHED_TASK_STATES):
            if task.state == "running":
                self.end_attempt(task, "stopped")
            else:
                self._withdraw(task, "stopped")

    def _withdraw(self, task: TaskRow, state: TaskState) -> None:
        if task.state == "queued" and task.attempt_id:
            self.stale_attempts.append(task.attempt_id)
        task.state, task.attempt_id = state, None

    def _queue_webhook(self, event: EventRow) -> None:
        if (row := self.row).webhook_url:
            self.session.add(
                DeliveryRow(
                    event_id=outbox.event_id(row.id, event.sequence),
                    job_id=row.id,
                    url=row.webhook_url,
                    secret=row.webhook_secret,
                    due_at=now(),
                    body=event.body,
                )
            )


def job_row(session: Session, job_id: str) -> JobRow:
    if (row := session.get(JobRow, job_id)) is None:
        raise NoSuchJobError(job_id)
    return row


def listing_of(session: Session, job_id: str) -> ListingRow | None:
    return session.scalar(select(ListingRow).where(ListingRow.job_id == job_id))


def probe_output(session: Session, job_id: str) -> str | None:
    """The probe is always a job's first task."""
    first = select(TaskRow.output).where(TaskRow.job_id == job_id, TaskRow.number == 1)
    return session.scalar(first)


def incomplete_count(task: TaskRow) -> int:
    """How many attempts have ended without completing the task."""
    if task.incomplete_attempts:
        return Attempt.model_validate(task.incomplete_attempts[-1]).number
    return task.failures + task.workers_lost  # All that was stored before schema 0004.


@contextmanager
def locked(db: Database, job_id: str | ScalarSelect[str]) -> Iterator[LockedJob]:
    """The job is named by its id, or by a subquery for it, which saves a round trip."""
    with db.write() as session:
        if not (row := session.scalar(select(JobRow).where(JobRow.id == job_id).with_for_update())):
            raise NoSuchJobError(job_id if isinstance(job_id, str) else "")
        job = LockedJob(db, session, row)
        yield job
    # This may fail without harm: a worker that takes a stale attempt drops it.
    with suppress(*OUTAGES):
        db.queue.remove(job.stale_attempts)


def corrections_of(session: Session, fingerprint: str) -> Corrections:
    if row := session.get(CorrectionsRow, fingerprint):
        return Corrections.model_validate_json(row.body)
    return Corrections(fingerprint=fingerprint, revision=0, updated_at=None, corrections=[])


def prepare_result(db: Database, result: Result, pipelines: Collection[str]) -> PreparedResult:
    with db.read() as session:
        corrections = corrections_of(session, result.video.fingerprint).corrections
    corrected = apply(result, corrections, pipelines)
    fits = len(corrected.model_dump_json().encode()) <= MAX_INLINE_RESULT_BYTES
    inline = corrected if fits else None
    return PreparedResult(
        result.model_dump_json(),
        inline,
        passages_of(corrected.markers),
        summarize(corrected),
        to_review(pipelines, corrected),
    )


def described(session: Session, row: JobRow) -> Job:
    return describe(row, listing_of(session, row.id) if row.status == "succeeded" else None)


def describe(row: JobRow, listing: ListingRow | None) -> Job:
    error = waiting = summary = None
    if listing and listing.summary:
        summary = Summary.model_validate_json(listing.summary)
    if row.error_code:
        error = Failure(code=row.error_code, message=row.error_message or "")
    if row.waiting_for and row.wait_deadline:
        waiting = Waiting(reason=row.waiting_for, deadline=row.wait_deadline)
    return Job(
        id=row.id,
        status=row.status,
        progress=round(row.progress, 4),
        error=error,
        waiting=waiting,
        name=row.name,
        source=row.redacted_source,
        video=VideoSummary.model_validate(row.video) if row.video else None,
        pipelines=list(row.pipelines),
        options={name: options for name, options in row.pipelines.items() if options},
        models=row.pins,
        priority=row.priority,
        tags=row.tags,
        webhook_status=row.webhook_status,
        retries=row.retries,
        created_at=row.created_at,
        started_at=row.started_at,
        finished_at=row.finished_at,
        summary=summary,
        review=listing.review if listing else None,
    )
