"""Events that have yet to be delivered to webhooks."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, select, update

from tailslate_services.db.engine import Database
from tailslate_services.db.tables import DeliveryRow, JobRow, now
from tailslate_services.schemas.jobs import WebhookStatus


def claim(db: Database, limit: int, seconds: float) -> Sequence[DeliveryRow]:
    """Lease the deliveries that are due: no other process gets them for `seconds`."""
    due = select(DeliveryRow).where(DeliveryRow.due_at <= now()).order_by(DeliveryRow.due_at)
    if db.first(due) is None:  # Usually none is due, so check before taking a write lock.
        return ()
    with db.write() as session:
        rows = session.scalars(due.limit(limit).with_for_update(skip_locked=True)).all()
        for row in rows:
            row.attempts += 1
            row.due_at = now() + timedelta(seconds=seconds)
        return rows


def postpone(db: Database, delivery: DeliveryRow, seconds: float) -> None:
    this = update(DeliveryRow).where(DeliveryRow.event_id == delivery.event_id)
    db.execute(this.values(due_at=now() + timedelta(seconds=seconds)))


def finish(db: Database, delivery: DeliveryRow, status: WebhookStatus) -> None:
    # A job that has been retried meanwhile stays `pending`, since it will have a new delivery.
    job = update(JobRow).where(JobRow.id == delivery.job_id, JobRow.finished_at.is_not(None))
    with db.write() as session:
        session.execute(job.values(webhook_status=status))
        session.execute(delete(DeliveryRow).where(DeliveryRow.event_id == delivery.event_id))


def make_all_due(db: Database) -> None:
    db.execute(update(DeliveryRow).where(DeliveryRow.due_at > now()).values(due_at=now()))
