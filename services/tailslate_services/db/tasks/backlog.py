"""The unfinished tasks, counted for the API's metrics and for the scaler."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Text, case, cast, func, select

from tailslate_services.db import workers
from tailslate_services.db.engine import Database
from tailslate_services.db.tables import UNFINISHED_TASK_STATES, JobRow, TaskRow
from tailslate_services.schemas.tasks import TaskKind

# A scan says itself whether it calls a model. A probe or a plan calls none, but counts as needing
# one if its job does, because it is about to create such scans. This needs a join with the jobs.
NEEDS_MODEL: ColumnElement[bool] = case(
    (TaskRow.kind == "scan", TaskRow.uses_models), else_=cast(JobRow.uses, Text) != "[]"
).label("needs_model")


@dataclass(frozen=True)
class TaskGroup:
    """The unfinished tasks that share a state, a kind and the need for a model."""

    state: str
    """`queued`, `running`, `parked` (waiting for a model) or `orphaned` (its worker has died)."""
    kind: TaskKind
    needs_model: bool
    tasks: int
    oldest: datetime


def backlog(db: Database) -> list[TaskGroup]:
    orphaned = (TaskRow.state == "running") & TaskRow.worker.not_in(workers.alive(db))
    keys = (case((orphaned, "orphaned"), else_=TaskRow.state), TaskRow.kind, NEEDS_MODEL)
    totals = (func.count(), func.min(TaskRow.created_at))
    query = (
        select(*keys, *totals)
        .join_from(TaskRow, JobRow)
        .where(TaskRow.state.in_(UNFINISHED_TASK_STATES))
    )
    with db.read() as session:
        return [TaskGroup(*row) for row in session.execute(query.group_by(*keys))]


def waiting_jobs(db: Database) -> int:
    return db.first(select(func.count()).where(JobRow.wait_deadline.is_not(None))) or 0
