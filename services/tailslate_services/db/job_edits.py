"""Changing a job's name, tags and review."""

from sqlalchemy import delete

from tailslate_services.db import approvals, listings, names
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import ConflictError
from tailslate_services.db.lifecycle import LockedJob, locked
from tailslate_services.db.tables import TagRow
from tailslate_services.schemas.jobs import MAX_TAGS, Job, JobChange

# Rekognition's calls keep a job's `JobTag` and `Filters` in these tags, from Start until Get.
_RESERVED_TAGS = "rekognition."


def change(db: Database, job_id: str, wanted: JobChange) -> Job:
    """Make all of the change or none. A repeat changes nothing, and writes no event."""
    with locked(db, job_id) as job:
        row, session = job.row, job.session
        if wanted.review and row.status != "succeeded":
            raise ConflictError(f"the job has no result to review, as its status is {row.status}")
        listing = listings.current(db, job)
        before = row.name, row.tags
        if wanted.name is not None and wanted.name != row.name:
            row.name = wanted.name
            names.rename(session, listing, wanted.name)
        if wanted.tags is not None:
            _replace_tags(job, wanted.tags)
        if before != (row.name, row.tags):
            job.emit_job("tailslate.job.updated")
        if wanted.review:
            approvals.decide(job, listing, wanted.review)
        return job.describe()


def _replace_tags(job: LockedJob, given: dict[str, str]) -> None:
    row = job.row
    kept = {key: value for key, value in row.tags.items() if key.startswith(_RESERVED_TAGS)}
    for key, value in given.items():
        if key.startswith(_RESERVED_TAGS) and kept.get(key) != value:
            raise ConflictError(f"the tag {key} is for Rekognition's calls, and cannot be changed")
    if len(tags := given | kept) > MAX_TAGS:
        raise ConflictError(
            f"with its {len(kept)} of Rekognition, the job has over {MAX_TAGS} tags"
        )
    row.tags = tags
    job.session.execute(delete(TagRow).where(TagRow.job_id == row.id))
    job.session.add_all(TagRow(job_id=row.id, key=key, value=value) for key, value in tags.items())
