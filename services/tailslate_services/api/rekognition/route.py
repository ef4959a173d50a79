"""`POST /rekognition`: checks the caller, runs the operation that a header names, and answers."""

from collections.abc import Mapping
from typing import Any
from uuid import uuid4

import structlog
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError
from pydantic_core import to_json

from tailslate.exports.rekognition import Json
from tailslate_services.api.auth import refuse_other_sites, scopes_of
from tailslate_services.api.limits import MAX_BODY_BYTES, read_chunks
from tailslate_services.api.platform import Platform, ThePlatform
from tailslate_services.api.problems import as_problem, invalid
from tailslate_services.api.rekognition import operations
from tailslate_services.api.rekognition.detection import Detection
from tailslate_services.api.rekognition.errors import Code, RekognitionError
from tailslate_services.api.rekognition.labels import LabelDetection
from tailslate_services.api.rekognition.segments import SegmentDetection
from tailslate_services.api.rekognition.signature import signing_key
from tailslate_services.api.rekognition.text import TextDetection
from tailslate_services.settings.api import Scope

log = structlog.get_logger()

# Amazon's service model describes these operations, so our OpenAPI document does not.
router = APIRouter(include_in_schema=False)

_DETECTIONS: tuple[Detection[Any, Any], ...] = (
    SegmentDetection(),
    LabelDetection(),
    TextDetection(),
)
_OPERATIONS = {
    verb + type(each).__name__: each for each in _DETECTIONS for verb in ("Start", "Get")
}

_CODES: Mapping[int, Code] = {
    403: "AccessDeniedException",
    429: "ProvisionedThroughputExceededException",
}


@router.post("/rekognition")
@router.post("/rekognition/")  # Some of Amazon's clients add the slash.
async def call_rekognition(request: Request, platform: ThePlatform) -> Response:
    try:
        return _response(await _call(request, platform))
    except RekognitionError as error:
        return _refusal(error)
    except Exception as error:
        problem = as_problem(error)
        if problem.status == 500:
            log.exception("a Rekognition call failed")
        if problem.status >= 500:
            return _refusal(RekognitionError("InternalServerError", problem.detail, 500))
        code = _CODES.get(problem.status, "InvalidParameterException")
        return _refusal(RekognitionError(code, problem.detail))


@router.post("/")
def point_to_rekognition(request: Request) -> Response:
    """Amazon's clients would show our usual 405 with no message."""
    if "X-Amz-Target" not in request.headers:
        raise HTTPException(405, headers={"Allow": "GET"})
    message = "the endpoint's URL must end in /rekognition"
    return _refusal(RekognitionError("UnknownOperationException", message))


async def _call(request: Request, platform: Platform) -> Json:
    name = request.headers.get("X-Amz-Target", "").removeprefix("RekognitionService.")
    if (detection := _OPERATIONS.get(name)) is None:
        raise RekognitionError(
            "UnknownOperationException",
            f"Tailslate does not support the operation {name[:64]!r}; it has "
            f"{', '.join(_OPERATIONS)}, and runs pipelines of your own through POST /v1/jobs",
        )
    starts = name.startswith("Start")
    # The signature covers the body, so here the body is read before the key is checked.
    chunks = read_chunks(request, "the body", MAX_BODY_BYTES)
    body = b"".join([chunk async for chunk in chunks])
    _authorize(request, body, platform, "submit" if starts else "read")
    shape = detection.start_shape if starts else detection.get_shape
    try:
        parameters = shape.model_validate_json(body)
    except ValidationError as error:
        raise invalid(error) from None
    if starts:
        return await operations.start(platform, detection, parameters)
    return await run_in_threadpool(operations.get, platform, detection, parameters)


def _authorize(request: Request, body: bytes, platform: Platform, scope: Scope) -> None:
    settings = platform.settings.access
    caller = request.client.host if request.client else ""
    try:
        if settings.api_keys:
            keys = [entry.partition(":")[2] for entry in settings.api_keys]
            caller = signing_key(request, body, keys)
    finally:  # A refused request counts against its address.
        platform.rate_limit.admit(caller)
    if not settings.api_keys:
        refuse_other_sites(request, settings)
    elif scope not in scopes_of(caller, settings.api_keys):
        raise RekognitionError("AccessDeniedException", f"this needs a key with the scope {scope}")


def _refusal(error: RekognitionError) -> Response:
    return _response({"__type": error.code, "Message": str(error)}, error.status)


def _response(document: Json, status: int = 200) -> Response:
    headers = {"X-Amzn-RequestId": str(uuid4())}
    return Response(to_json(document), status, headers, "application/x-amz-json-1.1")
