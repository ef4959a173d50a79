"""The corrections of a job's video."""

import re
from typing import Annotated

import structlog
from fastapi import APIRouter, Header, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from tailslate_services.api.auth import needs
from tailslate_services.api.openapi import CORRECTIONS_BODY
from tailslate_services.api.platform import ThePlatform
from tailslate_services.api.routes.jobs import JobId
from tailslate_services.api.uploads import read_json
from tailslate_services.db import corrections
from tailslate_services.schemas.corrections import MAX_CORRECTIONS, Corrections, CorrectionsRequest

log = structlog.get_logger()

router = APIRouter(prefix="/v1/jobs", tags=["corrections"])

# A changed line of text, with its box twice over, takes about half a kilobyte.
_MAX_BODY_BYTES = MAX_CORRECTIONS * 1024


@router.get("/{id}/corrections", dependencies=[needs("read")])
def get_corrections(id: JobId, platform: ThePlatform, response: Response) -> Corrections:
    """The corrections of this job's video, which all jobs of that video share."""
    return _tagged(corrections.get(platform.db, id), response)


@router.put("/{id}/corrections", dependencies=[needs("submit")], openapi_extra=CORRECTIONS_BODY)
async def put_corrections(
    id: JobId,
    platform: ThePlatform,
    request: Request,
    response: Response,
    if_match: Annotated[str, Header(description="The `ETag` that the change is based on.")] = "",
) -> Corrections:
    """Replace them. 412 if someone else has done so since they were read."""
    # A proxy that compresses an answer marks its tag as weak.
    if not (tag := re.fullmatch(r'(?:W/)?"([0-9]{1,9})"', if_match)):
        raise HTTPException(428, 'send the corrections\' ETag, as in `If-Match: "0"`')
    wanted = (await read_json(request, CorrectionsRequest, _MAX_BODY_BYTES)).corrections
    stored = await run_in_threadpool(corrections.put, platform.db, id, wanted, int(tag[1]))
    log.info("corrections saved", job_id=id, revision=stored.revision)
    return _tagged(stored, response)


def _tagged(stored: Corrections, response: Response) -> Corrections:
    response.headers.update({"ETag": f'"{stored.revision}"', "Cache-Control": "no-store"})
    return stored
