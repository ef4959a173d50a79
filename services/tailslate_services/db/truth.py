"""The titles whose credits have been approved, for a truth file."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from sqlalchemy import select

from tailslate.evaluation.approved import truth_spans
from tailslate.result import Result
from tailslate_services.db import job_list
from tailslate_services.db.engine import Database
from tailslate_services.db.tables import ApprovalRow, CorrectionsRow, ListingRow
from tailslate_services.schemas.correcting import apply
from tailslate_services.schemas.corrections import Corrections
from tailslate_services.schemas.jobs import Job
from tailslate_services.schemas.truth import ApprovedSpan, ApprovedTitle
from tailslate_services.sources.opening import path_of

_SCORED = "credits"
_JOBS_PER_READ = 200


def approved_titles(db: Database, wanted: job_list.JobFilter) -> list[ApprovedTitle]:
    """Each video once, under its newest job that matches, with today's corrections."""
    wanted, cursor = replace(wanted, review="approved"), None
    titles: dict[str, ApprovedTitle] = {}
    while True:
        page = job_list.page(db, wanted, cursor=cursor, limit=_JOBS_PER_READ)
        for video, title in _titles(db, [job for job in page.jobs if _SCORED in job.pipelines]):
            titles.setdefault(video, title)
        if not (cursor := page.next):
            return _with_distinct_files(titles.values())


def _with_distinct_files(titles: Collection[ApprovedTitle]) -> list[ApprovedTitle]:
    """Uploads that share a name are each looked for in a folder named by the job's id."""
    uses = Counter(title.file for title in titles)
    return [
        title.model_copy(update={"file": f"{title.job_id}/{PurePosixPath(title.file).name}"})
        if uses[title.file] > 1
        else title
        for title in titles
    ]


def _titles(db: Database, jobs: Sequence[Job]) -> Iterator[tuple[str, ApprovedTitle]]:
    query = (
        select(ListingRow.job_id, ListingRow.file_name, ApprovalRow.body, CorrectionsRow.body)
        .join(ApprovalRow, ApprovalRow.fingerprint == ListingRow.fingerprint)
        .outerjoin(CorrectionsRow, CorrectionsRow.fingerprint == ListingRow.fingerprint)
        .where(ApprovalRow.pipeline == _SCORED, ListingRow.job_id.in_([job.id for job in jobs]))
    )
    with db.read() as session:
        rows = {job_id: rest for job_id, *rest in session.execute(query)}
    for job in (job for job in jobs if job.id in rows):
        file_name, approved, stored = rows[job.id]
        corrections = Corrections.model_validate_json(stored).corrections if stored else []
        result = apply(Result.model_validate_json(approved), corrections, [_SCORED])
        spans = truth_spans(result.markers, result.video.duration_s)
        title = ApprovedTitle(
            id=job.name,
            file=_location(job.source) if job.source else file_name,
            job_id=job.id,
            spans=[ApprovedSpan(**span.model_dump()) for span in spans],
        )
        yield result.video.fingerprint, title


def _location(source: str) -> str:
    """`tailslate score` opens paths and HTTP, so an S3 object becomes a relative path."""
    scheme, _, rest = source.partition("://")
    return {"s3": rest, "file": path_of(source)}.get(scheme.lower(), source)
