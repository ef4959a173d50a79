"""Deleting finished jobs and their uploads once their retention period is over."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from sqlalchemy import Select, select

from tailslate_services.db import uploads
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import NoSuchJobError
from tailslate_services.db.lifecycle import LockedJob, locked
from tailslate_services.db.tables import JobRow, UploadRow

# At most this many in a pass, so that a pass ends soon when the API is asked to stop.
_BATCH = 500


def delete_jobs(db: Database, finished_before: datetime) -> None:
    _each(db, select(JobRow.id), finished_before, LockedJob.delete)


def release_uploads(db: Database, finished_before: datetime) -> None:
    owners = select(JobRow.id).join(UploadRow)
    _each(db, owners, finished_before, lambda job: uploads.release(job.session, job.row.id))


def _each(
    db: Database, ids: Select[str], before: datetime, act: Callable[[LockedJob], None]
) -> None:
    old = db.all(ids.where(JobRow.finished_at < before).limit(_BATCH))
    for job_id in old:
        with suppress(NoSuchJobError), locked(db, job_id) as job:
            if job.row.finished_at and job.row.finished_at < before:  # Unless just retried.
                act(job)
