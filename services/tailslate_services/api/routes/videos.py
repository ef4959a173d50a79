"""A job's video and its frames."""

import re
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from tailslate.media.source import Source
from tailslate_services.api.auth import Credentials, needs
from tailslate_services.api.platform import ThePlatform
from tailslate_services.api.previews import passes
from tailslate_services.api.routes.jobs import JobId
from tailslate_services.db import jobs
from tailslate_services.sources.opening import open_preview

router = APIRouter(prefix="/v1/jobs", tags=["video"])

_READ_BYTES = 2**20
# The most that is sent for a range with no end. A paused player would otherwise keep its response
# open, and delay the API's shutdown.
_OPEN_RANGE_BYTES = 4 * _READ_BYTES
_BINARY = {"schema": {"type": "string", "format": "binary"}}
# A video is untrusted content, so no browser may run it, and no other site may embed it.
_UNTRUSTED_HEADERS = {
    "Content-Security-Policy": "sandbox",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, max-age=3600",
    "Vary": "Cookie",  # Or the browser's cache would still open the video after a sign-out.
}


@router.post("/{id}/pass", status_code=204, dependencies=[needs("read")])
def issue_pass(
    id: JobId, platform: ThePlatform, credentials: Credentials, request: Request, response: Response
) -> None:
    """Set a cookie that opens this job's video and frames for an hour. With no keys, do nothing."""
    jobs.get(platform.db, id)
    if credentials and platform.settings.access.api_keys:
        session = request.cookies.get(passes.SESSION_COOKIE, "")
        # With no path set, a browser sends it only to this job's URLs, whatever prefix a proxy
        # adds.
        response.set_cookie(
            passes.COOKIE,
            passes.issue(credentials.credentials, id, time.time(), session),
            max_age=passes.LIFETIME_S,
            path=None,
            secure=request.headers.get("Origin", "").startswith("https:"),
            httponly=True,
            samesite="strict",
        )


@router.get(
    "/{id}/video",
    dependencies=[needs("read", or_pass=True)],
    response_class=StreamingResponse,
    responses={status: {"content": {"*/*": _BINARY}} for status in (200, 206)},
)
def get_video(id: JobId, platform: ThePlatform, range: Annotated[str, Header()] = "") -> Response:
    """The file as it was submitted, or one `Range` of it."""
    job = jobs.probed_source(platform.db, id)
    with ExitStack() as on_failure:
        source = open_preview(job.source, job.video, platform.settings.sources)
        on_failure.push(source)
        if not isinstance(source, Source):
            raise HTTPException(409, "an HLS or DASH stream is no one file; ask for its frames")
        part = _requested_range(range, source.size)
        media_type = _media_type(source.read(0, min(8, source.size)))
        on_failure.pop_all()
    start, end = part or (0, source.size)
    headers = _UNTRUSTED_HEADERS | {"Accept-Ranges": "bytes", "Content-Length": str(end - start)}
    headers["ETag"] = f'"{job.video.fingerprint}"'
    if part:
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{source.size}"
    return StreamingResponse(_stream(source, start, end), 206 if part else 200, headers, media_type)


@router.get(
    "/{id}/frame",
    dependencies=[needs("read", or_pass=True)],
    response_class=Response,
    responses={200: {"content": {"image/jpeg": _BINARY}}},
)
async def get_frame(
    id: JobId,
    platform: ThePlatform,
    request: Request,
    at_s: Annotated[float, Query(ge=0, le=1e9)],
    size: Annotated[int, Query(ge=16, le=1920, description="Of the longer side, at most.")] = 480,
) -> Response:
    """The frame that begins nearest to a time, as it is displayed."""
    job = await run_in_threadpool(jobs.probed_source, platform.db, id)
    if at_s > job.video.duration_s:
        raise HTTPException(422, f"at_s: the video ends at {job.video.duration_s} s")
    async with platform.decoders.borrow() as decoder:
        # Scrubbing asks for many frames, and abandons all but the last.
        if await request.is_disconnected():
            raise ClientDisconnect
        return Response(await decoder.still(job, at_s, size), 200, _UNTRUSTED_HEADERS, "image/jpeg")


def _requested_range(header: str, size: int) -> tuple[int, int] | None:
    """The half-open range in a Range header, or None if it is malformed and so is ignored."""
    match = re.fullmatch(r"bytes=([0-9]{0,18})-([0-9]{0,18})", header)
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    start = int(first) if first else max(0, size - int(last))
    end = start + _OPEN_RANGE_BYTES if not last else int(last) + 1 if first else size
    if start >= min(end, size):
        headers = {"Content-Range": f"bytes */{size}"}
        raise HTTPException(416, f"the range is not within the video's {size:,} bytes", headers)
    return start, min(end, size)


def _media_type(head: bytes) -> str:
    if head[4:8] == b"ftyp":
        return "video/mp4"
    # Browsers play Matroska only under the type of its subset, WebM.
    return "video/webm" if head.startswith(b"\x1a\x45\xdf\xa3") else "application/octet-stream"


async def _stream(source: Source, start: int, end: int) -> AsyncIterator[bytes]:
    with source:
        for offset in range(start, end, _READ_BYTES):
            yield await run_in_threadpool(source.read, offset, min(_READ_BYTES, end - offset))
