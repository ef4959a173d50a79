"""What workers do with tasks. Every write names its ticket, and a void ticket changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import assert_never

from sqlalchemy import select
from sqlalchemy.orm import Session

from tailslate.result import Work
from tailslate_services.db import workers
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import DatabaseError, NoSuchJobError
from tailslate_services.db.lifecycle import LockedJob, locked
from tailslate_services.db.tables import JobRow, TaskRow, now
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
MAX_LOSSES = 10
# Waits of 1, 4 and 16 s ride out the restart of a server, and still fail a dead link soon.
_BACKOFF_FACTOR = 4
_MAX_BACKOFF_S = 300
# An outage of the storage befalls every job, so it is waited out like one of Triton.
_STORAGE_RETRY_S = 10


class VoidTicketError(DatabaseError):
    """The task has ended, or has moved on to another attempt."""


def begin(db: Database, ticket: str, worker: str) -> Assignment:
    with _holding(db, ticket) as (job, task):
        row = job.row
        task.state, task.worker, task.started_at = "running", worker, now()
        # Every waiting job is probed early, to learn its place in the queue. That is no start.
        if row.status == "queued" and task.kind != "probe":
            row.status, row.started_at = "running", now()
            job.announce("tailslate.job.started")
    with db.read() as session:
        return Assignment(
            job_id=row.id,
            kind=task.kind,
            source=row.source,
            pipelines=row.pipelines,
            uses_models=task.uses_models,
            pins=row.pins,
            segment=task.segment,
            probe=next(iter(_outputs(session, row.id, "probe")), None),
            scans=_outputs(session, row.id, "scan") if task.kind == "plan" else [],
        )


def is_valid(db: Database, ticket: str) -> bool:
    return _job_id(db, ticket) is not None


def pin(db: Database, ticket: str, pins: dict[str, str]) -> dict[str, str]:
    """The job's pins: these, unless it has some already."""
    with _holding(db, ticket) as (job, _):
        job.row.pins = job.row.pins or pins
        return job.row.pins


def finish(db: Database, ticket: str, outcome: Outcome, max_attempts: int) -> None:
    """Store what came of an attempt, and queue whatever follows from it."""
    with _holding(db, ticket) as (job, task):
        row = job.row
        match outcome:
            case Probed(video=video):
                _complete(task, outcome.work, outcome.output)
                row.video, row.fingerprint = video.model_dump(mode="json"), video.fingerprint
                row.duration_s = video.duration_s
                _fan_out(job, outcome.plan)
            case Planned():
                _complete(task, Work())
                _fan_out(job, outcome)
            case Scanned():
                _complete(task, outcome.work, outcome.output)
                _fan_in(job, task, outcome)
            case Concluded():
                _complete(task, Work())
                job.succeed(outcome.result)
            case Blocked():
                job.wait(outcome.reason)
                job.dispatch(task)
            case Interrupted():
                job.dispatch(task)
            case Failed():
                _strike(job, task, outcome, max_attempts)
            case _:
                assert_never(outcome)


def recover(db: Database) -> int:
    """Queue again the tasks of dead workers, and clear the queue of ended workflows.

    Returns how many tasks were recovered.
    """
    taken = db.queue.taken()  # First, since a worker has a heartbeat before it takes anything.
    alive = workers.alive(db)
    tickets = [ticket for ticket, worker in taken.items() if worker not in alive]
    tickets += db.queue.spent()
    if not tickets:
        return 0
    with db.read() as session:
        orphans = session.scalars(select(TaskRow.ticket).where(TaskRow.ticket.in_(tickets))).all()
    for ticket in filter(None, orphans):
        with suppress(VoidTicketError), _holding(db, ticket) as (job, task):
            task.losses += 1
            if task.losses < MAX_LOSSES:
                job.dispatch(task)
            else:
                message = f"{task.losses} workers died while they had the same task"
                job.fail(Failure(code="crashed", message=message))
    db.queue.forget(tickets)
    return len(orphans)


@contextmanager
def _holding(db: Database, ticket: str) -> Iterator[tuple[LockedJob, TaskRow]]:
    if job_id := _job_id(db, ticket):
        with suppress(NoSuchJobError), locked(db, job_id) as job:
            # Asked again under the job's lock, which every change of a ticket takes.
            if task := job.session.scalar(select(TaskRow).where(TaskRow.ticket == ticket)):
                yield job, task
                return
    raise VoidTicketError(ticket)


def _job_id(db: Database, ticket: str) -> str | None:
    with db.read() as session:
        return session.scalar(select(TaskRow.job_id).where(TaskRow.ticket == ticket))


def _outputs(session: Session, job_id: str, kind: str) -> list[str]:
    query = select(TaskRow.output).where(TaskRow.job_id == job_id, TaskRow.kind == kind)
    return list(filter(None, session.scalars(query.order_by(TaskRow.number))))


def _complete(task: TaskRow, work: Work, output: str | None = None) -> None:
    task.state, task.ticket, task.finished_at, task.output = "done", None, now(), output
    task.read_s, task.decode_s = work.read_s, work.decode_s
    task.inference_wait_s = work.inference_wait_s


def _fan_out(job: LockedJob, plan: Planned) -> None:
    scans = [
        TaskRow(kind="scan", segment=s.segment, video_s=s.video_s, uses_models=s.uses_models)
        for s in plan.segments
    ]
    job.add(*scans or [TaskRow(kind="plan")])


def _fan_in(job: LockedJob, task: TaskRow, scan: Scanned) -> None:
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
        job.announce("tailslate.job.progress")
    others = select(TaskRow.number).where(TaskRow.job_id == row.id, TaskRow.finished_at.is_(None))
    if job.session.scalar(others.limit(1)) is None:
        job.add(TaskRow(kind="plan"))


def _awaits_storage(row: JobRow, failed: Failed) -> bool:
    is_stored = row.shown_source is None or row.source.startswith("s3://")
    return is_stored and failed.code == "source_unavailable"


def _strike(job: LockedJob, task: TaskRow, failed: Failed, max_attempts: int) -> None:
    task.failures += 1
    if failed.permanent:
        job.fail(Failure(code=failed.code, message=failed.message))
    elif _awaits_storage(job.row, failed) and task.failures * _STORAGE_RETRY_S < job.row.max_wait_s:
        job.dispatch(task, _STORAGE_RETRY_S)
    elif task.failures >= max_attempts:
        message = (
            f"{failed.message} (attempt {task.failures} of {max(max_attempts, task.failures)})"
        )
        job.fail(Failure(code=failed.code, message=message))
    else:
        job.dispatch(task, min(_MAX_BACKOFF_S, _BACKOFF_FACTOR ** (task.failures - 1)))
