"""The transactional outbox: events that have yet to be sent to Kafka."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from tailslate_services.db.engine import Database
from tailslate_services.db.tables import OutboxRow, now
from tailslate_services.schemas.events import Event
from tailslate_services.schemas.jobs import Document


def event_id(subject: str, sequence: int) -> str:
    return f"{subject}-{sequence}"


def put(session: Session, type: str, subject: str, sequence: int, data: Document) -> str:
    """Write an event in the transaction that makes the change, and return its JSON.

    The caller must hold the lock on the subject's row, which keeps its events in order.
    """
    event = Event(
        id=event_id(subject, sequence),
        type=type,
        subject=subject,
        sequence=sequence,
        time=now(),
        data=data.model_dump(mode="json"),
    )
    body = event.model_dump_json()
    session.add(OutboxRow(subject=subject, created_at=event.time, body=body))
    return body


def oldest(db: Database, limit: int) -> Sequence[OutboxRow]:
    return db.all(select(OutboxRow).order_by(OutboxRow.position).limit(limit))


def remove(db: Database, positions: Collection[int]) -> None:
    db.execute(delete(OutboxRow).where(OutboxRow.position.in_(positions)))


def discard_before(db: Database, time: datetime) -> None:
    db.execute(delete(OutboxRow).where(OutboxRow.created_at < time))


def depth(db: Database) -> int:
    return db.first(select(func.count()).select_from(OutboxRow)) or 0
