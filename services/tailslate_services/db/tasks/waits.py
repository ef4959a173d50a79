"""Jobs that wait until Triton serves their models."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from sqlalchemy import Text, cast, or_, select

from tailslate_services.db.engine import Database
from tailslate_services.db.errors import NoSuchJobError
from tailslate_services.db.lifecycle import locked
from tailslate_services.db.tables import JobRow, TaskRow, now
from tailslate_services.schemas.jobs import Failure

WaitReason = Callable[[Sequence[str], Mapping[str, str]], str | None]
"""Given the models that a job uses and its pins: why it must wait, if it must."""

# At most this many in a pass, so that a pass ends soon when the API is asked to stop.
_BATCH = 500


def review(db: Database, wait_reason: WaitReason) -> None:
    """Resume the jobs that can go on, fail those past their deadline, and update the reasons."""
    for job_id in _jobs_to_update(db, wait_reason):
        with suppress(NoSuchJobError), locked(db, job_id) as job:
            row = job.row
            if not (row.waiting_for and row.wait_deadline):
                continue
            reason = wait_reason(row.uses, row.pins)
            if row.wait_deadline <= now():
                message = f"gave up after waiting {row.max_wait_s:g} s: {reason or row.waiting_for}"
                job.fail(Failure(code="wait_expired", message=message))
            elif reason:
                row.waiting_for = reason
            else:
                job.resume()


def awaited_models(db: Database) -> set[str]:
    """The models of the jobs that have a task which cannot go on without them."""
    query = select(cast(JobRow.uses, Text)).join_from(TaskRow, JobRow).distinct()
    with db.read() as session:
        lists = session.scalars(query.where(TaskRow.state == "parked"))
        return {name for uses in lists for name in json.loads(uses)}


def _jobs_to_update(db: Database, wait_reason: WaitReason) -> list[str]:
    """Thousands may wait, so this asks once for each group with the same models and reason."""
    uses, pins = cast(JobRow.uses, Text), cast(JobRow.pins, Text)
    waiting = JobRow.wait_deadline.is_not(None)
    with db.read() as session:
        alike = select(uses, pins, JobRow.waiting_for).where(waiting).distinct()
        if not (groups := session.execute(alike).all()):
            return []
        changed = [
            (uses == its_uses) & (pins == its_pins) & (JobRow.waiting_for == reason)
            for its_uses, its_pins, reason in groups
            if wait_reason(json.loads(its_uses), json.loads(its_pins)) != reason
        ]
        query = select(JobRow.id).where(waiting, or_(JobRow.wait_deadline <= now(), *changed))
        return list(session.scalars(query.order_by(JobRow.wait_deadline).limit(_BATCH)))
