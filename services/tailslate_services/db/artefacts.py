"""When to delete a video's artefacts: they are kept for as long as any job of the video is."""

from collections.abc import Callable
from datetime import timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from tailslate_services.db.engine import Database
from tailslate_services.db.tables import ArtefactSweepRow, JobRow, new_id, now

# A worker may store an artefact just after its job was deleted. A second sweep finds that.
_SWEEP_AFTER = (timedelta(0), timedelta(hours=1))
# At most this many in a pass, so that a pass ends soon when the API is asked to stop.
_BATCH = 200


def release(session: Session, fingerprint: str) -> None:
    """Call this when a job of the video is deleted."""
    session.add_all(
        ArtefactSweepRow(id=new_id(), fingerprint=fingerprint, due_at=now() + delay)
        for delay in _SWEEP_AFTER
    )


def sweep(db: Database, delete_artefacts: Callable[[str], None]) -> None:
    """Calls `delete_artefacts` with the fingerprint of each video whose last job has gone."""
    waiting = select(ArtefactSweepRow).where(ArtefactSweepRow.due_at <= now())
    # Shuffled, so that one which cannot be deleted does not end every pass before the others.
    for due in db.all(waiting.order_by(func.random()).limit(_BATCH)):
        if not db.first(select(JobRow.id).where(JobRow.fingerprint == due.fingerprint)):
            delete_artefacts(due.fingerprint)
        db.execute(delete(ArtefactSweepRow).where(ArtefactSweepRow.id == due.id))
