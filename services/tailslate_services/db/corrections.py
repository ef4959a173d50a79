"""Reading and replacing the corrections of a job's video. They outlive the job."""

from typing import get_args

from sqlalchemy.exc import IntegrityError

from tailslate.search.passages import Kind
from tailslate_services.db import listings
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import ConflictError, StaleError
from tailslate_services.db.lifecycle import corrections_of, job_row, locked
from tailslate_services.db.search import passages
from tailslate_services.db.tables import CorrectionsRow, now
from tailslate_services.schemas.corrections import Correction, Corrections
from tailslate_services.schemas.events import CorrectedVideo

_STALE = "someone else has changed the corrections since they were read; read them again"


def get(db: Database, job_id: str) -> Corrections:
    with db.read() as session:
        if (row := job_row(session, job_id)).fingerprint is None:
            raise ConflictError("the job's video has not been probed")
        return corrections_of(session, row.fingerprint)


def put(db: Database, job_id: str, wanted: list[Correction], revision: int) -> Corrections:
    """Replace the corrections, if they are still at this revision."""
    try:
        stored = _replace(db, job_id, wanted, revision)
    except IntegrityError:  # Two first saves raced: neither had a row to lock, and this one lost.
        raise StaleError(_STALE) from None
    # If these are cut short, housekeeping finishes them.
    listings.refresh(db, stored.fingerprint)
    passages.refresh(db, stored.fingerprint)
    return stored


def _of_passages(corrections: list[Correction]) -> list[Correction]:
    return [each for each in corrections if each.type in get_args(Kind)]


def _replace(db: Database, job_id: str, wanted: list[Correction], revision: int) -> Corrections:
    with locked(db, job_id) as job:
        session, fingerprint, duration_s = job.session, job.row.fingerprint, job.row.duration_s
        if job.row.status != "succeeded" or fingerprint is None or duration_s is None:
            raise ConflictError(f"the job has no result, as its status is {job.row.status}")
        if any(each.corrected and each.corrected.start_s >= duration_s for each in wanted):
            raise ConflictError(f"a marker starts after the video's end, at {duration_s} s")
        row = session.get(CorrectionsRow, fingerprint, with_for_update=True)
        current = corrections_of(session, fingerprint)
        if current.corrections == wanted:  # Idempotent, so a client can safely retry.
            return current
        if current.revision != revision or (row is None and revision):
            raise StaleError(_STALE)
        new = Corrections(
            fingerprint=fingerprint, revision=revision + 1, updated_at=now(), corrections=wanted
        )
        row = row or CorrectionsRow(fingerprint=fingerprint)
        row.body = new.model_dump_json()
        session.add(row)
        if _of_passages(current.corrections) != _of_passages(wanted):
            passages.mark_stale(session, fingerprint)
        data = CorrectedVideo(
            job_id=job_id,
            fingerprint=fingerprint,
            revision=new.revision,
            tags=job.row.tags,
            result_url=f"/v1/jobs/{job_id}/result",
        )
        job.emit("tailslate.job.corrected", data)
        return new
