"""The backlog, and the tasks that have lately arrived and finished, as the scaler needs them."""

from collections.abc import Iterator
from dataclasses import fields, replace
from datetime import datetime

from sqlalchemy import case, distinct, func, select
from sqlalchemy.orm import Session, aliased

from tailslate_services.db.engine import Database
from tailslate_services.db.tables import JobRow, TaskRow
from tailslate_services.db.tasks.backlog import NEEDS_MODEL, backlog
from tailslate_services.schemas.demand import QueueStats, TaskStats

_Parts = Iterator[tuple[bool, TaskStats]]
"""Statistics to add up, each with whether its tasks need a model."""


def observe(
    db: Database, since: datetime, until: datetime, *, has_triton: bool, triton_is_down: bool
) -> QueueStats:
    """The unfinished tasks as of now, and what arrived and finished between the two times."""
    parts = list(_unfinished(db, parked_are_backlog=has_triton and triton_is_down))
    succeeded = (
        JobRow.status == "succeeded",
        JobRow.finished_at > since,
        JobRow.finished_at <= until,
    )
    with db.read() as session:
        parts += [*_arrived(session, since, until), *_finished(session, since, until)]
        video_s = session.scalar(select(func.sum(JobRow.duration_s)).where(*succeeded)) or 0
    if not has_triton:  # With no Triton pool to size, all of a task's time is its worker's.
        parts = [(False, replace(stats, blocked_s=0)) for _, stats in parts]
    with_model = _sum([stats for needs_model, stats in parts if needs_model])
    without_model = _sum([stats for needs_model, stats in parts if not needs_model])
    return QueueStats(with_model, without_model, video_s)


def _sum(parts: list[TaskStats]) -> TaskStats:
    return TaskStats(*(sum(getattr(part, f.name) for part in parts) for f in fields(TaskStats)))


def _unfinished(db: Database, *, parked_are_backlog: bool) -> _Parts:
    parked = 0
    for group in backlog(db):
        if group.kind == "probe":
            yield group.needs_model, TaskStats(unplanned_jobs=group.tasks)
        elif group.state == "parked":
            parked += group.tasks
        else:
            yield group.needs_model, TaskStats(**{group.state: group.tasks})
    # If Triton is up, parked tasks wait for a model that it lacks, and larger pools would not help.
    # They then count as one task, which keeps the pools from shrinking to zero.
    yield True, TaskStats(queued=parked if parked_are_backlog else min(parked, 1))


def _arrived(session: Session, since: datetime, until: datetime) -> _Parts:
    probe = aliased(TaskRow)
    newly_planned = case((probe.finished_at > since, probe.job_id))
    query = (
        select(TaskRow.uses_models, func.count(), func.count(distinct(newly_planned)))
        .join(probe, (probe.job_id == TaskRow.job_id) & (probe.kind == "probe"))
        .where(TaskRow.kind == "scan", TaskRow.created_at > since, TaskRow.created_at <= until)
        .group_by(TaskRow.uses_models)
    )
    for needs_model, tasks, jobs in session.execute(query):
        yield needs_model, TaskStats(arrived=tasks, planned_jobs=jobs)


def _finished(session: Session, since: datetime, until: datetime) -> _Parts:
    done = TaskRow.state == "done", TaskRow.finished_at > since, TaskRow.finished_at <= until
    for needs_model, task in session.execute(
        select(NEEDS_MODEL, TaskRow).join(JobRow).where(*done)
    ):
        ended = task.finished_at or until
        wall_s = max(0, (ended - (task.started_at or ended)).total_seconds())
        # Decoding overlaps with inference, so a task is blocked only while it is otherwise idle.
        blocked_s = min(task.inference_wait_s, max(0, wall_s - task.read_s - task.decode_s))
        # Only scans are counted, so the time of probes and plans is spread over them.
        scans = int(task.kind == "scan")
        yield needs_model, TaskStats(finished=scans, wall_s=wall_s, blocked_s=blocked_s)
