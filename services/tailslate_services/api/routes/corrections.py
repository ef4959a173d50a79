"""The corrections of a job's video."""

import re
from typing import Annotated

import structlog
from fastapi import APIRouter, Depends, Header, HTTPException, Response

from tailslate_services.api.auth import needs
from tailslate_services.api.platform import ThePlatform
from tailslate_services.api.routes.jobs import JobId
from tailslate_services.api.routes.json_body import JsonRoute
from tailslate_services.db import corrections
from tailslate_services.schemas.corrections import MAX_CORRECTIONS, Corrections, CorrectionsRequest

log = structlog.get_logger()


class _CorrectionsRoute(JsonRoute):
    # A corrected line of text, with its box before and after, takes about half a kilobyte.
    max_bytes = MAX_CORRECTIONS * 1024


router = APIRouter(prefix="/v1/jobs", tags=["corrections"], route_class=_CorrectionsRoute)


async def _base_revision(
    if_match: Annotated[str, Header(description="The `ETag` that the change is based on.")] = "",
) -> int:
    # A proxy that compresses a response marks its ETag as weak, with `W/`.
    if not (tag := re.fullmatch(r'(?:W/)?"([0-9]{1,9})"', if_match)):
        raise HTTPException(428, 'send the corrections\' ETag, as in `If-Match: "0"`')
    return int(tag[1])


@router.get("/{id}/corrections", dependencies=[needs("read")])
def get_corrections(id: JobId, platform: ThePlatform, response: Response) -> Corrections:
    """The corrections of this job's video, which all jobs of that video share."""
    return _with_etag(corrections.get(platform.db, id), response)


@router.put("/{id}/corrections", dependencies=[needs("submit")])
def put_corrections(
    id: JobId,
    platform: ThePlatform,
    body: CorrectionsRequest,
    response: Response,
    revision: Annotated[int, Depends(_base_revision)],
) -> Corrections:
    """Replace the corrections. 412 if someone else has done so since they were read."""
    stored = corrections.put(platform.db, id, body.corrections, revision)
    log.info("corrections saved", job_id=id, revision=stored.revision)
    return _with_etag(stored, response)


def _with_etag(stored: Corrections, response: Response) -> Corrections:
    response.headers.update({"ETag": f'"{stored.revision}"', "Cache-Control": "no-store"})
    return stored
