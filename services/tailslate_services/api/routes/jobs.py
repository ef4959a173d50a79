"""Reading, following, cancelling and deleting jobs."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import quote

import structlog
from fastapi import APIRouter, Depends, Header, HTTPException, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from tailslate.errors import TailslateError
from tailslate.exports import EXPORTS, page
from tailslate.result import Result
from tailslate_services.api.auth import needs
from tailslate_services.api.platform import Platform, ThePlatform
from tailslate_services.api.routes.job_filter import TOKEN, TheJobFilter
from tailslate_services.db import job_list, jobs
from tailslate_services.db.engine import OUTAGES
from tailslate_services.db.errors import GoneError, NoSuchJobError
from tailslate_services.db.tasks import trace
from tailslate_services.schemas.jobs import Job, JobPage, Order, Review
from tailslate_services.schemas.trace import TaskPage

log = structlog.get_logger()

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

_MAX_SEQUENCE = 2**31 - 1
_STREAM_POLL_S = 0.25


async def _job_id(id: str) -> str:
    if not re.fullmatch(TOKEN, id):
        raise NoSuchJobError(id)
    return id


JobId = Annotated[str, Depends(_job_id)]


@router.get("", dependencies=[needs("read")])
def list_jobs(
    platform: ThePlatform,
    wanted: TheJobFilter,
    review: Review | None = None,
    order: Annotated[
        Order, Query(description="`confidence` lists results only, the least sure first.")
    ] = "newest",
    cursor: Annotated[
        str | None,
        Query(pattern=TOKEN, description="A page's `next`, or the id of the job before."),
    ] = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> JobPage:
    """List the jobs that pass every filter."""
    wanted = replace(wanted, review=review)
    return job_list.page(platform.db, wanted, order=order, cursor=cursor, limit=limit)


@router.get("/{id}", dependencies=[needs("read")])
def get_job(id: JobId, platform: ThePlatform) -> Job:
    return jobs.get(platform.db, id)


@router.get("/{id}/tasks", dependencies=[needs("read")])
def list_tasks(
    id: JobId,
    platform: ThePlatform,
    cursor: Annotated[str, Query(pattern=r"^[0-9]{1,9}$", description="A page's `next`.")] = "0",
    limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
) -> TaskPage:
    """Each of the job's tasks, with its attempts, worker and times."""
    return trace.page(platform.db, id, after=int(cursor), limit=limit)


# The response may be any JSON object, since some other formats, such as otio, are JSON too.
@router.get("/{id}/result", dependencies=[needs("read")], response_model=Result | dict[str, object])
async def get_result(
    id: JobId,
    platform: ThePlatform,
    format: str = "json",
    corrected: Annotated[bool, Query(description="If not, the markers are as detected.")] = True,
) -> Response:
    """The result of a job that has succeeded, in any format that `/v1/pipelines` lists."""
    if (export := EXPORTS.get(format)) is None:
        raise HTTPException(422, f"no format is named {format!r}; choose from {', '.join(EXPORTS)}")
    job, result = await run_in_threadpool(jobs.result, platform.db, id, corrected)
    headers = {"X-Content-Type-Options": "nosniff"}
    if format != "json":
        filename = quote(PurePosixPath(job.name).stem + export.suffix, safe="")
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{filename}"
    if format == "html":
        stills = await _stills(platform, id, page.still_times(result))
        document = await run_in_threadpool(page.render, result, job.name, stills)
    else:
        document = await run_in_threadpool(export.render, result, job.name)
    return Response(document, headers=headers, media_type=export.media_type)


def _resume_after(
    id: JobId,
    platform: ThePlatform,
    response: Response,
    after: Annotated[int, Query(ge=0, le=_MAX_SEQUENCE, description="A `sequence`.")] = 0,
    last_event_id: Annotated[int, Header(ge=0, le=_MAX_SEQUENCE)] = 0,
) -> int:
    """A dependency, because the status and headers are fixed once the stream has begun."""
    after = max(after, last_event_id)
    events, ended = jobs.events(platform.db, id, after)
    if ended and not events:
        raise HTTPException(204)  # This tells a browser's EventSource not to reconnect.
    response.headers["Cache-Control"] = "no-store"
    return after


@router.get(
    "/{id}/events",
    dependencies=[needs("read")],
    response_class=EventSourceResponse,
    responses={204: {"description": "The job has ended, and there are no later events."}},
)
async def stream_events(
    id: JobId, platform: ThePlatform, after: Annotated[int, Depends(_resume_after)]
) -> AsyncIterator[ServerSentEvent]:
    """The job's events as server-sent events, from the first or `after` one, until it ends."""
    ended = False
    with suppress(NoSuchJobError, *OUTAGES):  # The client gets the error when it reconnects.
        while not (ended or platform.stopping):
            events, ended = await run_in_threadpool(jobs.events, platform.db, id, after)
            for event in events:
                after = event.sequence
                yield ServerSentEvent(id=str(after), event=event.type, raw_data=event.body)
            if not (events or ended):
                await asyncio.sleep(_STREAM_POLL_S)


@router.post("/{id}/cancel", dependencies=[needs("submit")])
def cancel_job(id: JobId, platform: ThePlatform) -> Job:
    job = jobs.cancel(platform.db, id)
    log.info("job cancelled", job_id=id)
    return job


@router.delete("/{id}", status_code=204, dependencies=[needs("admin")])
def delete_job(id: JobId, platform: ThePlatform) -> None:
    """Delete a job with its result, events and upload. An unfinished one is cancelled first."""
    jobs.delete(platform.db, id)
    log.info("job deleted", job_id=id)


async def _stills(platform: Platform, job_id: str, moments: list[float]) -> dict[float, bytes]:
    """Frames for the HTML export. It stops at the first that fails: the page works without them."""
    stills = {}
    with suppress(GoneError, TailslateError):
        probed = await run_in_threadpool(jobs.probed_source, platform.db, job_id)
        for at_s in moments:
            async with platform.decoders.borrow() as decoder:
                stills[at_s] = await decoder.still(probed, at_s, page.STILL_SIZE)
    return stills
