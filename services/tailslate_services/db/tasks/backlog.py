"""How much work there is and what it has cost, for metrics and for sizing the pools."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select

from tailslate_services.db import workers
from tailslate_services.db.engine import Database
from tailslate_services.db.tables import OPEN, JobRow, TaskRow
from tailslate_services.schemas.tasks import TaskKind


@dataclass(frozen=True)
class Backlog:
    """Unfinished tasks that are alike."""

    state: str
    """`queued`, `running`, `parked` (for want of a model), or `orphaned` (by a dead worker)."""
    kind: TaskKind
    uses_models: bool
    tasks: int
    video_s: float
    oldest: datetime


def backlog(db: Database) -> list[Backlog]:
    alive = workers.alive(db)
    orphaned = (TaskRow.state == "running") & TaskRow.worker.not_in(alive)
    alike = (orphaned.label("orphaned"), TaskRow.state, TaskRow.kind, TaskRow.uses_models)
    totals = (func.count(), func.sum(TaskRow.video_s), func.min(TaskRow.created_at))
    query = select(*alike, *totals).where(TaskRow.state.in_(OPEN)).group_by(*alike)
    with db.read() as session:
        return [
            Backlog("orphaned" if is_orphaned else state, kind, uses_models, tasks, video_s, oldest)
            for is_orphaned, state, kind, uses_models, tasks, video_s, oldest in session.execute(
                query
            )
        ]


def finished_tasks(db: Database, since: datetime) -> list[TaskRow]:
    query = select(TaskRow).where(TaskRow.state == "done", TaskRow.finished_at > since)
    with db.read() as session:
        return list(session.scalars(query))


def waiting_jobs(db: Database) -> int:
    with db.read() as session:
        return session.scalars(select(func.count()).where(JobRow.wait_deadline.is_not(None))).one()
