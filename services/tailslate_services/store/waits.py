"""Jobs that wait for their models."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from sqlalchemy import select

from tailslate_services.jobs import Failure
from tailslate_services.store.database import Database
from tailslate_services.store.errors import NoSuchJobError
from tailslate_services.store.lifecycle import locked
from tailslate_services.store.tables import JobRow, now

Obstacle = Callable[[Sequence[str], Mapping[str, str]], str | None]
"""Given the models that a job uses and its pins: why it must wait, if it must."""

# At most this many in a pass, so that a pass ends soon when the API is asked to stop.
_BATCH = 500


def review(db: Database, obstacle: Obstacle) -> None:
    """Resume the jobs that can go on, fail those past their deadline, and update the reasons."""
    query = select(JobRow.id, JobRow.uses, JobRow.pins, JobRow.waiting_for, JobRow.wait_deadline)
    with db.read() as session:
        rows = session.execute(query.where(JobRow.wait_deadline.is_not(None))).all()
    changed = [
        (job_id, reason)
        for job_id, uses, pins, waiting_for, deadline in rows
        if (reason := obstacle(uses, pins)) != waiting_for or (deadline and deadline <= now())
    ]
    for job_id, reason in changed[:_BATCH]:
        with suppress(NoSuchJobError), locked(db, job_id) as job:
            row = job.row
            if not (row.waiting_for and row.wait_deadline):
                continue
            if row.wait_deadline <= now():
                message = f"gave up after waiting {row.max_wait_s:g} s: {reason or row.waiting_for}"
                job.fail(Failure(code="wait_expired", message=message))
            elif reason:
                row.waiting_for = reason
            else:
                job.resume()
