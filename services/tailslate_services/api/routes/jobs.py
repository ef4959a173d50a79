"""The routes under /v1/jobs."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import quote

import structlog
from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import StringConstraints

from tailslate.errors import TailslateError
from tailslate.exports import EXPORTS, page
from tailslate.result import Result
from tailslate_services.api.auth import needs
from tailslate_services.api.openapi import RETRY_BODY, SUBMIT_BODY
from tailslate_services.api.platform import Platform, ThePlatform
from tailslate_services.api.routes import submission
from tailslate_services.api.uploads import read_json
from tailslate_services.db import jobs
from tailslate_services.db.engine import OUTAGES
from tailslate_services.db.errors import GoneError, NoSuchJobError
from tailslate_services.schemas.jobs import TAG_KEY, Job, JobPage, RetryRequest, Status

log = structlog.get_logger()

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

_TOKEN = r"^[0-9A-Za-z_-]{1,64}$"
_MAX_SEQUENCE = 2**31 - 1
_STREAM_POLL_S = 0.25
# Proxies close a connection that is silent for a minute, some for half of that.
_KEEP_ALIVE_S = 15

_Tag = Annotated[str, StringConstraints(pattern=rf"^{TAG_KEY}=[^\x00]*$")]


async def _job_id(id: str) -> str:
    if not re.fullmatch(_TOKEN, id):
        raise NoSuchJobError(id)
    return id


JobId = Annotated[str, Depends(_job_id)]


@router.post("", status_code=202, dependencies=[needs("submit")], openapi_extra=SUBMIT_BODY)
async def submit_job(
    request: Request,
    response: Response,
    platform: ThePlatform,
    idempotency_key: Annotated[str | None, Header(pattern=r"^[ -~]{1,255}$")] = None,
) -> Job:
    """Submit a video by its address, or upload one.

    A repeat with the same `Idempotency-Key` gets the first request's job.
    """
    job = await submission.submit(request, platform, idempotency_key)
    log.info("job accepted", job_id=job.id)
    response.headers["Location"] = f"{router.prefix}/{job.id}"
    return job


@router.get("", dependencies=[needs("read")])
def list_jobs(
    platform: ThePlatform,
    status: Annotated[list[Status], Query(max_length=8, description="Any of these.")] = [],  # noqa: B006
    tag: Annotated[list[_Tag], Query(max_length=8, description="`KEY=VALUE`; all of these.")] = [],  # noqa: B006
    fingerprint: Annotated[str | None, Query(pattern=_TOKEN)] = None,
    cursor: Annotated[str | None, Query(pattern=_TOKEN, description="A page's `next`.")] = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> JobPage:
    """List jobs, newest first."""
    tags = [(key, value) for key, _, value in (each.partition("=") for each in tag)]
    return jobs.page(
        platform.db, statuses=status, tags=tags, fingerprint=fingerprint, cursor=cursor, limit=limit
    )


@router.get("/{id}", dependencies=[needs("read")])
def get_job(id: JobId, platform: ThePlatform) -> Job:
    return jobs.get(platform.db, id)


# Other formats, such as otio, are JSON too.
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
        stills = await _stills(platform, id, page.moments(result))
        document = await run_in_threadpool(page.render, result, job.name, stills)
    else:
        document = await run_in_threadpool(export.render, result, job.name)
    return Response(document, headers=headers, media_type=export.media_type)


@router.get(
    "/{id}/events",
    dependencies=[needs("read")],
    response_class=StreamingResponse,
    responses={
        200: {"content": {"text/event-stream": {}}},
        204: {"description": "The job has ended, and there are no later events."},
    },
)
def stream_events(
    id: JobId,
    platform: ThePlatform,
    after: Annotated[int, Query(ge=0, le=_MAX_SEQUENCE, description="A `sequence`.")] = 0,
    last_event_id: Annotated[int, Header(ge=0, le=_MAX_SEQUENCE)] = 0,
) -> Response:
    """The job's events as server-sent events, from the first or `after` one, until it ends."""
    after = max(after, last_event_id)
    events, ended = jobs.events(platform.db, id, after)
    if ended and not events:
        return Response(status_code=204)  # This tells a browser's EventSource not to reconnect.
    return StreamingResponse(
        _follow(platform, id, after),
        media_type="text/event-stream",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )


@router.post("/{id}/cancel", dependencies=[needs("submit")])
def cancel_job(id: JobId, platform: ThePlatform) -> Job:
    job = jobs.cancel(platform.db, id)
    log.info("job cancelled", job_id=id)
    return job


@router.post(
    "/{id}/retry", status_code=202, dependencies=[needs("submit")], openapi_extra=RETRY_BODY
)
async def retry_job(id: JobId, request: Request, platform: ThePlatform) -> Job:
    """Carry on with a failed or cancelled job, from the segments that it has finished."""
    source = (await read_json(request, RetryRequest)).source

    def retry() -> Job:
        origin = submission.origin_of(source, platform.settings) if source else None
        platform.queue_limit.admit()
        return jobs.retry(platform.db, id, origin)

    job = await run_in_threadpool(retry)
    log.info("job retried", job_id=id)
    return job


@router.delete("/{id}", status_code=204, dependencies=[needs("admin")])
def delete_job(id: JobId, platform: ThePlatform) -> None:
    """Delete a job with its result, events and upload. An unfinished one is cancelled first."""
    jobs.delete(platform.db, id)
    log.info("job deleted", job_id=id)


async def _stills(platform: Platform, job_id: str, moments: list[float]) -> dict[float, bytes]:
    """Those up to the first that cannot be had. The page is of use without them."""
    stills = {}
    with suppress(GoneError, TailslateError):
        footage = await run_in_threadpool(jobs.footage, platform.db, job_id)
        for at_s in moments:
            async with platform.decoders.borrow() as decoder:
                stills[at_s] = await decoder.still(footage, at_s, page.STILL_SIZE)
    return stills


async def _follow(platform: Platform, job_id: str, after: int) -> AsyncIterator[str]:
    ended, spoke_at = False, time.monotonic()
    while not (ended or platform.stopping):
        try:
            events, ended = await run_in_threadpool(jobs.events, platform.db, job_id, after)
        except (NoSuchJobError, *OUTAGES):
            return  # The client learns which when it reconnects.
        if events:
            after, spoke_at = events[-1].sequence, time.monotonic()
            yield "".join(f"id: {e.sequence}\nevent: {e.type}\ndata: {e.body}\n\n" for e in events)
        elif time.monotonic() - spoke_at > _KEEP_ALIVE_S:
            spoke_at = time.monotonic()
            yield ":\n\n"
        elif not ended:
            await asyncio.sleep(_STREAM_POLL_S)
