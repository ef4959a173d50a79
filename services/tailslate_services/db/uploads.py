"""Which uploads exist, and which job owns each. Housekeeping removes those that have expired."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from tailslate_services.db.engine import Database
from tailslate_services.db.errors import ConflictError
from tailslate_services.db.tables import JobRow, UploadRow, new_id, now
from tailslate_services.schemas.uploads import UPLOAD

# How long an upload may take. One that no job owns by then was left by a crash.
MAX_UPLOAD_TIME = timedelta(days=1)


def begin(db: Database) -> str:
    """Record a new upload, and return its key in object storage."""
    key = f"uploads/{new_id()}"
    with db.write() as session:
        session.add(UploadRow(key=key, expires_at=now() + MAX_UPLOAD_TIME))
    return key


def claim(session: Session, key: str, job_id: str) -> None:
    row = session.get(UploadRow, key, with_for_update=True)
    if row is None or row.expires_at is None or row.expires_at <= now():
        raise ConflictError("the upload took more than a day, and has expired")
    row.job_id, row.expires_at = job_id, None


def abandon(db: Database, key: str) -> None:
    """Let an upload expire now, unless a job owns it."""
    unowned = update(UploadRow).where(UploadRow.key == key, UploadRow.job_id.is_(None))
    db.execute(unowned.values(expires_at=now()))


def release(session: Session, job_id: str) -> None:
    owned = update(UploadRow).where(UploadRow.job_id == job_id)
    session.execute(owned.values(job_id=None, expires_at=now()))


def release_if_replaced(session: Session, job: JobRow) -> None:
    """Called once a task has read the job's source. Until then, a retry's URL may be mistyped."""
    if job.retries and job.redacted_source is not None:
        release(session, job.id)


def address_for(session: Session, job_id: str) -> str | None:
    """The job's upload as a source, if it has one."""
    key = session.scalar(select(UploadRow.key).where(UploadRow.job_id == job_id))
    return key and UPLOAD + key


def exists_for(session: Session, job_id: str) -> bool:
    return address_for(session, job_id) is not None


def expired(db: Database) -> Sequence[str]:
    """Shuffled, so that one which cannot be deleted does not always come before the others."""
    return db.all(
        select(UploadRow.key).where(UploadRow.expires_at <= now()).order_by(func.random())
    )


def remove(db: Database, key: str) -> None:
    db.execute(delete(UploadRow).where(UploadRow.key == key))
