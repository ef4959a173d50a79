"""The job store's tasks, as the scaler observes them."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Text, case, cast, distinct, func, select
from sqlalchemy.orm import Session, aliased

from tailslate_services.db import workers
from tailslate_services.db.engine import Database
from tailslate_services.db.tables import OPEN, JobRow, TaskRow
from tailslate_services.scaler.snapshot import Queue, Work

# A probe or a plan calls no model, but is about to bring tasks that do if its job uses any.
_NEEDS_MODEL: ColumnElement[bool] = case(
    (TaskRow.kind == "scan", TaskRow.uses_models), else_=cast(JobRow.uses, Text) != "[]"
).label("needs_model")

_WORK = TypeAdapter(Work)

_Tally = Callable[[bool, str, float], None]
"""Adds to a field of the `Work` with a model, or of that without."""


def observe(
    db: Database, since: datetime, until: datetime, *, has_triton: bool, triton_is_down: bool
) -> Queue:
    """The unfinished tasks as of now, and what arrived and finished between the two times.

    Without a pool of Triton to size, all work counts as the workers' own.
    """
    totals = defaultdict[bool, defaultdict[str, float]](lambda: defaultdict(int))

    def tally(needs_model: bool, field: str, amount: float) -> None:
        if has_triton or field != "blocked_s":
            totals[bool(needs_model) and has_triton][field] += amount

    alive = workers.alive(db)
    with db.read() as session:
        _unfinished(session, tally, alive, has_triton and triton_is_down)
        _arrived(session, tally, since, until)
        _finished(session, tally, since, until)
        ended = (
            JobRow.status == "succeeded",
            JobRow.finished_at > since,
            JobRow.finished_at <= until,
        )
        video_s = session.scalar(select(func.sum(JobRow.duration_s)).where(*ended))
    with_model, without_model = (_WORK.validate_python(totals[kind]) for kind in (True, False))
    return Queue(with_model, without_model, video_s or 0)


def _unfinished(session: Session, tally: _Tally, alive: set[str], awaits_triton: bool) -> None:
    tasks = (
        select(_NEEDS_MODEL, TaskRow.kind, TaskRow.state, TaskRow.worker)
        .join(JobRow)
        .where(TaskRow.state.in_(OPEN))
        .subquery()
    )
    parked = 0
    for needs_model, kind, state, worker, count in session.execute(
        select(
            tasks.c.needs_model, tasks.c.kind, tasks.c.state, tasks.c.worker, func.count()
        ).group_by(*tasks.c)
    ):
        if kind == "probe":
            tally(needs_model, "unplanned_jobs", count)
        elif state == "parked":
            parked += count
        else:
            orphaned = state == "running" and worker not in alive
            tally(needs_model, "orphaned" if orphaned else state, count)
    # Beside a ready Triton they lack a model, and no size would help. They only keep pools awake.
    tally(True, "queued", parked if awaits_triton else min(parked, 1))


def _arrived(session: Session, tally: _Tally, since: datetime, until: datetime) -> None:
    probe = aliased(TaskRow)
    newly_planned = case((probe.finished_at > since, probe.job_id))
    query = (
        select(TaskRow.uses_models, func.count(), func.count(distinct(newly_planned)))
        .join(probe, (probe.job_id == TaskRow.job_id) & (probe.kind == "probe"))
        .where(TaskRow.kind == "scan", TaskRow.created_at > since, TaskRow.created_at <= until)
        .group_by(TaskRow.uses_models)
    )
    for needs_model, tasks, jobs in session.execute(query):
        tally(needs_model, "arrived", tasks)
        tally(needs_model, "planned_jobs", jobs)


def _finished(session: Session, tally: _Tally, since: datetime, until: datetime) -> None:
    query = (
        select(_NEEDS_MODEL, TaskRow)
        .join(JobRow)
        .where(TaskRow.state == "done", TaskRow.finished_at > since, TaskRow.finished_at <= until)
    )
    for needs_model, task in session.execute(query):
        ended = task.finished_at or until
        wall_s = max(0, (ended - (task.started_at or ended)).total_seconds())
        # Decoding goes on while requests are out, so not all of the wait for them is lost.
        idle_s = max(0, wall_s - task.read_s - task.decode_s)
        # The time of probes and plans is shared out over the scans.
        tally(needs_model, "finished", int(task.kind == "scan"))
        tally(needs_model, "wall_s", wall_s)
        tally(needs_model, "blocked_s", min(task.inference_wait_s, idle_s))
