"""Changing a job's name, tags and review, and exporting what has been approved."""

import structlog
from fastapi import APIRouter

from tailslate_services.api.auth import needs
from tailslate_services.api.platform import ThePlatform
from tailslate_services.api.routes.job_filter import TheJobFilter
from tailslate_services.api.routes.jobs import JobId
from tailslate_services.api.routes.json_body import JsonRoute
from tailslate_services.db import job_edits, truth
from tailslate_services.schemas.jobs import Job, JobChange
from tailslate_services.schemas.truth import ApprovedTitle

log = structlog.get_logger()

router = APIRouter(prefix="/v1", tags=["jobs"], route_class=JsonRoute)


@router.patch("/jobs/{id}", dependencies=[needs("submit")])
def update_job(id: JobId, platform: ThePlatform, body: JobChange) -> Job:
    """Rename a job, replace its tags, or approve its video. What is left out stays as it is."""
    job = job_edits.change(platform.db, id, body)
    log.info("job updated", job_id=id, review=job.review)
    return job


@router.get("/truth", dependencies=[needs("read")])
def get_truth(platform: ThePlatform, wanted: TheJobFilter) -> list[ApprovedTitle]:
    """The approved credits of the jobs that match, as a truth file for `tailslate score`."""
    return truth.approved_titles(platform.db, wanted)
