"""Beginning, finishing and recovering attempts at tasks.

Every write names its attempt id, which is a fencing token: a stale attempt changes nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import assert_never

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from tailslate.result import Work
from tailslate_services.db import listings, seasons, uploads, workers
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import DatabaseError, NoSuchJobError
from tailslate_services.db.lifecycle import LockedJob, locked, prepare_result, probe_output
from tailslate_services.db.search import passages, pictures
from tailslate_services.db.tables import JobRow, ResultRow, TaskRow, now
from tailslate_services.schemas.events import CompletedSegment
from tailslate_services.schemas.jobs import Failure
from tailslate_services.schemas.tasks import (
    Assignment,
    Blocked,
    Concluded,
    Failed,
    Interrupted,
    Outcome,
    Planned,
    Probed,
    Scanned,
)

# A worker usually dies of something other than its task, so this is generous. It only stops a
# video that takes down one machine after another.
_MAX_WORKERS_LOST = 10
# A backoff of 1, 4 and 16 s outlasts the restart of a server, and still fails a dead link soon.
_BACKOFF_FACTOR = 4
_MAX_BACKOFF_S = 300
# An outage of object storage is no job's fault, so a job retries for its whole `max_wait_s`.
_STORAGE_RETRY_S = 10


class StaleAttemptError(DatabaseError):
    """The attempt's task has ended, or has been given to a newer attempt."""


def begin(db: Database, attempt_id: str, worker: str) -> Assignment:
    with _locked_task(db, attempt_id) as (job, task):
        row = job.row
        task.state, task.worker, task.started_at = "running", worker, now()
        # A probe does not start the job: it runs early, as the duration sets the queue position.
        if row.status == "queued" and task.kind != "probe":
            row.status, row.started_at = "running", now()
            job.emit_job("tailslate.job.started")
    with db.read() as session:
        return Assignment(
            job_id=row.id,
            kind=task.kind,
            source=row.source,
            pipelines=row.pipelines,
            uses_models=task.uses_models,
            pins=row.pins,
            segment=task.segment,
            probe=probe_output(session, row.id),
            scans=_scan_outputs(session, row.id) if task.kind == "plan" else [],
            name=row.name,
            season=seasons.episodes_with(session, row) if task.kind == "plan" else [],
        )


def is_current(db: Database, attempt_id: str) -> bool:
    return bool(db.all(_job_id(attempt_id)))


def pin(db: Database, attempt_id: str, pins: dict[str, str]) -> dict[str, str]:
    """Pin the job to the version of each model that it has no pin for. Returns the job's pins."""
    with _locked_task(db, attempt_id) as (job, _):
        job.row.pins = pins | job.row.pins
        return job.row.pins


def finish(db: Database, attempt_id: str, outcome: Outcome, max_attempts: int) -> None:
    """Store an attempt's outcome, and queue the tasks that follow from it."""
    if isinstance(outcome, Concluded):
        _conclude(db, attempt_id, outcome)
        return
    with _locked_task(db, attempt_id) as (job, task):
        row = job.row
        if isinstance(outcome, Probed | Scanned):
            uploads.release_if_replaced(job.session, row)
        match outcome:
            case Probed(video=video):
                _complete(task, outcome.work, outcome.output)
                row.video, row.fingerprint = video.model_dump(mode="json"), video.fingerprint
                row.duration_s = video.duration_s
                _add_planned_tasks(job, outcome.plan)
            case Planned():
                _complete(task, Work())
                _add_planned_tasks(job, outcome)
            case Scanned():
                _complete(task, outcome.work, outcome.output)
                _record_scan(job, task, outcome)
            case Blocked():
                job.end_attempt(task, "blocked", outcome.reason)
                job.wait(outcome.reason)
                job.enqueue(task)
            case Interrupted():
                job.end_attempt(task, "interrupted")
                job.enqueue(task)
            case Failed():
                job.end_attempt(task, "failed", outcome.message)
                _retry_or_fail(job, task, outcome, max_attempts)
            case _:
                assert_never(outcome)


def recover(db: Database) -> int:
    """Queue again the tasks of dead workers, and clear the queue of ended workflows.

    Returns how many tasks were recovered.
    """
    # Read in this order: a worker has a heartbeat before it takes a task, so no new one looks dead.
    running = db.queue.running()
    alive = workers.alive(db)
    ids = [each for each, worker in running.items() if worker not in alive]
    ids += db.queue.ended()
    if not ids:
        return 0
    orphans = db.all(select(TaskRow.attempt_id).where(TaskRow.attempt_id.in_(ids)))
    for attempt_id in filter(None, orphans):
        with suppress(StaleAttemptError), _locked_task(db, attempt_id) as (job, task):
            job.end_attempt(task, "lost")
            task.workers_lost += 1
            if task.workers_lost < _MAX_WORKERS_LOST:
                job.enqueue(task)
            else:
                message = f"{task.workers_lost} workers died while they had the same task"
                job.fail(Failure(code="crashed", message=message))
    db.queue.remove(ids)
    return len(orphans)


@contextmanager
def _locked_task(db: Database, attempt_id: str) -> Iterator[tuple[LockedJob, TaskRow]]:
    with suppress(NoSuchJobError), locked(db, _job_id(attempt_id).scalar_subquery()) as job:
        # Check again under the job's lock, without which no attempt id changes.
        if task := job.session.scalar(select(TaskRow).where(TaskRow.attempt_id == attempt_id)):
            yield job, task
            return
    raise StaleAttemptError(attempt_id)


def _job_id(attempt_id: str) -> Select[str]:
    return select(TaskRow.job_id).where(TaskRow.attempt_id == attempt_id)


def _scan_outputs(session: Session, job_id: str) -> list[str]:
    query = select(TaskRow.output).where(TaskRow.job_id == job_id, TaskRow.kind == "scan")
    return list(filter(None, session.scalars(query.order_by(TaskRow.number))))


def _complete(task: TaskRow, work: Work, output: str | None = None) -> None:
    task.state, task.attempt_id, task.finished_at, task.output = "done", None, now(), output
    task.read_s, task.decode_s = work.read_s, work.decode_s
    task.inference_wait_s = work.inference_wait_s


def _conclude(db: Database, attempt_id: str, outcome: Concluded) -> None:
    job = db.first(select(JobRow).join(TaskRow).where(TaskRow.attempt_id == attempt_id))
    if job is None:
        raise StaleAttemptError(attempt_id)
    prepared = prepare_result(db, outcome.result, job.pipelines)
    with _locked_task(db, attempt_id) as (locked_job, task):
        session, comparison = locked_job.session, outcome.comparison
        if (revised := seasons.join(db, locked_job, comparison) if comparison else []) is None:
            locked_job.end_attempt(task, "interrupted", "its season changed during the comparison")
            locked_job.enqueue(task)
            return
        _complete(task, Work())
        passages.add(session, job.id, prepared.passages)
        pictures.add(session, job.id, outcome.embeddings)
        session.add(ResultRow(job_id=job.id, body=prepared.body))
        own = listings.Update(
            locked_job, prepared.summary, prepared.reviewed_pipelines, job.pipelines
        )
        listings.record_results(db, session, [*revised, own])
        locked_job.succeed(prepared)


def _add_planned_tasks(job: LockedJob, plan: Planned) -> None:
    scans = [
        TaskRow(kind="scan", segment=s.segment, video_s=s.video_s, uses_models=s.uses_models)
        for s in plan.segments
    ]
    job.row.uses = sorted({*job.row.uses, *(name for s in plan.segments for name in s.models)})
    job.add(*scans or [TaskRow(kind="plan")])


def _record_scan(job: LockedJob, task: TaskRow, scan: Scanned) -> None:
    """Report the progress. After the round's last scan, queue a task to plan the next round."""
    row = job.row
    segment = CompletedSegment(
        job_id=row.id,
        round=scan.round,
        start_s=scan.start_s,
        end_s=scan.end_s,
        pipelines=scan.pipelines,
        worker=task.worker or "",
        work=scan.work,
    )
    job.emit("tailslate.segment.completed", segment)
    if task.uses_models:
        row.waited_s = 0.0
    percent, row.progress = int(100 * row.progress), min(1.0, row.progress + scan.share)
    if int(100 * row.progress) > percent:
        job.emit_job("tailslate.job.progress")
    others = select(TaskRow.number).where(TaskRow.job_id == row.id, TaskRow.finished_at.is_(None))
    if job.session.scalar(others.limit(1)) is None:
        job.add(TaskRow(kind="plan"))


def _retry_or_fail(job: LockedJob, task: TaskRow, failed: Failed, max_attempts: int) -> None:
    task.failures += 1
    in_storage = job.row.redacted_source is None or job.row.source.startswith("s3://")
    storage_is_down = failed.in_storage or (in_storage and failed.code == "source_unavailable")
    if failed.permanent:
        job.fail(Failure(code=failed.code, message=failed.message))
    elif storage_is_down and task.failures * _STORAGE_RETRY_S < job.row.max_wait_s:
        job.enqueue(task, _STORAGE_RETRY_S)
    elif task.failures >= max_attempts:
        message = f"{failed.message} (attempt {task.failures} of {task.failures})"
        job.fail(Failure(code=failed.code, message=message))
    else:
        job.enqueue(task, min(_MAX_BACKOFF_S, _BACKOFF_FACTOR ** (task.failures - 1)))
