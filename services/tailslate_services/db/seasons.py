"""A season's episodes, and the revision of their results when another joins them.

A worker compares the episodes that were there when its task began. Its job joins the season only if
they still are, under a lock on the season. So the last to join has always seen all the others.
"""

import json
from collections.abc import Mapping, Sequence
from zlib import crc32

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from tailslate.result import Result
from tailslate.seasons import Part, with_parts
from tailslate_services.db import listings
from tailslate_services.db.engine import Database
from tailslate_services.db.lifecycle import LockedJob, corrections_of
from tailslate_services.db.tables import EpisodeRow, JobRow, ResultRow
from tailslate_services.schemas.correcting import apply
from tailslate_services.schemas.events import RevisedResult
from tailslate_services.schemas.tasks import SERIES, Comparison, Episode

# PostgreSQL's advisory locks are named by two numbers. This one marks ours as a season's.
_SEASON_LOCKS = 0x5EA5


def episodes_with(session: Session, job: JobRow) -> list[Episode]:
    """The episodes that are in the job's season so far."""
    if (series := job.pipelines.get(SERIES, {}).get("series")) is None:
        return []
    query = (
        select(EpisodeRow, JobRow.name, JobRow.fingerprint)
        .join(JobRow)
        .where(EpisodeRow.series == series)
        .order_by(JobRow.id)
    )
    return [
        Episode(row.job_id, name, fingerprint or "", row.number, row.artefact_key)
        for row, name, fingerprint in session.execute(query)
    ]


def join(db: Database, job: LockedJob, comparison: Comparison) -> list[listings.Update] | None:
    """Add the job to its season and revise the others, whose listings the caller must update.

    Returns None, and does nothing, if the season has changed meanwhile.
    """
    session, own = job.session, comparison.own
    if not db.is_sqlite:  # There, this transaction already has the only write lock.
        name = crc32(comparison.series.encode()) >> 1
        session.execute(select(func.pg_advisory_xact_lock(_SEASON_LOCKS, name)))
    if episodes_with(session, job.row) != comparison.others:
        return None
    revised = []
    videos = {episode.job_id: episode.fingerprint for episode in comparison.others}
    rows = select(EpisodeRow).where(EpisodeRow.series == comparison.series)
    for row in session.scalars(rows.order_by(EpisodeRow.job_id)).all():
        # An episode whose artefact was lost is not compared, and keeps what it had.
        video = videos[row.job_id]
        if video not in comparison.parts or row.found == (found := _found(comparison.parts, video)):
            continue
        if locked := session.get(JobRow, row.job_id, with_for_update=True):  # Unless just deleted.
            row.found = found
            revised.append(_revise(LockedJob(db, session, locked), comparison.parts, own.job_id))
    session.add(
        EpisodeRow(
            job_id=own.job_id,
            series=comparison.series,
            number=own.number,
            artefact_key=own.artefact_key,
            found=_found(comparison.parts, own.fingerprint),
        )
    )
    return revised


def _found(parts: Mapping[str, Sequence[Part]], fingerprint: str) -> str:
    """An episode that is alone has a warning, which the arrival of another takes away."""
    return json.dumps({"parts": parts[fingerprint], "alone": len(parts) == 1})


def _revise(job: LockedJob, parts: Mapping[str, Sequence[Part]], cause: str) -> listings.Update:
    stored = job.session.get_one(ResultRow, job.row.id)
    result = with_parts(Result.model_validate_json(stored.body), SERIES, parts)
    stored.body = result.model_dump_json()
    corrections = corrections_of(job.session, result.video.fingerprint).corrections
    corrected = apply(result, corrections, job.row.pipelines)
    job.report_revision(
        RevisedResult(
            job_id=job.row.id,
            caused_by=cause,
            markers=[marker for marker in corrected.markers if marker.pipeline == SERIES],
            tags=job.row.tags,
            result_url=f"/v1/jobs/{job.row.id}/result",
        )
    )
    return listings.Update.of(job, corrected, [SERIES])
