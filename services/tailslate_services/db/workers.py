"""Workers' heartbeats. DBOS does not notice a dead worker, so we track which are alive."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, select

from tailslate_services.db.engine import Database
from tailslate_services.db.tables import WorkerRow

HEARTBEAT_S = 3.0
# Five missed heartbeats. With housekeeping's interval, a dead worker's task is requeued in 20 s.
_TIMEOUT = timedelta(seconds=15)


def beat(db: Database, worker: str, nvdec_problem: str | None = None) -> None:
    with db.write() as session:
        time = db.clock(session)
        if row := session.get(WorkerRow, worker, with_for_update=True):
            row.seen_at = time
        else:
            session.add(
                WorkerRow(id=worker, started_at=time, seen_at=time, nvdec_problem=nvdec_problem)
            )


def leave(db: Database, worker: str) -> None:
    db.execute(delete(WorkerRow).where(WorkerRow.id == worker))


def alive(db: Database) -> set[str]:
    with db.read() as session:
        return set(session.scalars(select(WorkerRow.id).where(_is_recent(db.clock(session)))))


def nvdec_problems(db: Database) -> dict[str, str]:
    """By worker, why each live one that should decode on a GPU does not."""
    with db.read() as session:
        rows = session.scalars(select(WorkerRow).where(_is_recent(db.clock(session))))
        return {row.id: row.nvdec_problem for row in rows if row.nvdec_problem}


def forget_dead(db: Database) -> None:
    with db.write() as session:
        session.execute(delete(WorkerRow).where(~_is_recent(db.clock(session))))


def _is_recent(time: datetime) -> ColumnElement[bool]:
    """A heartbeat from the future was sent before the clock was set back, so it is not recent."""
    return WorkerRow.seen_at.between(time - _TIMEOUT, time + _TIMEOUT)
