"""Errors, as RFC 9457 problem documents."""

from http import HTTPStatus

import structlog
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from pydantic_core import from_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from tailslate.errors import PipelineError, SourceError, VideoError
from tailslate.media.source import SourceRefusedError
from tailslate_services.db.engine import OUTAGES, cause
from tailslate_services.db.errors import ConflictError, GoneError, NoSuchJobError, StaleError
from tailslate_services.schemas.jobs import Document
from tailslate_services.sources.storage import StorageError, StorageFullError

log = structlog.get_logger()

_MEDIA_TYPE = "application/problem+json"
_CONTENT = {_MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
OPENAPI_RESPONSES: dict[int | str, dict[str, object]] = {
    "4XX": {"description": "Refused. A 429 has `Retry-After`.", "content": _CONTENT},
    "5XX": {"description": "Database or storage is down (503) or full (507).", "content": _CONTENT},
}

_STATUSES = {
    NoSuchJobError: 404,
    ConflictError: 409,
    GoneError: 410,
    StaleError: 412,
    PipelineError: 422,
    VideoError: 422,
    SourceRefusedError: 422,
    SourceError: 502,
    StorageFullError: 507,
}
_MAX_DETAIL_CHARACTERS = 2000


class Problem(Document):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def invalid(error: ValidationError | RequestValidationError, *within: str) -> HTTPException:
    """A 422 that names each field and its fault, but not its value, which may be a secret."""
    faults = []
    for each in error.errors():
        path = (*within, *each["loc"])
        if isinstance(error, RequestValidationError) and path[0] == "body":
            path = path[1:]
        faults.append(f"{'.'.join(map(str, path)) or 'body'}: {each['msg']}")
    return HTTPException(422, "; ".join(faults))


def parse_json(text: bytes | str, name: str) -> object:
    """Unlike `json.loads`, this refuses NaN, lone surrogates and very deep nesting."""
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise HTTPException(422, f"{name} is not valid JSON: {error}") from None


def answer_with_problems(app: FastAPI) -> None:
    known = (HTTPException, RequestValidationError, ClientDisconnect, StorageError)
    for kind in (*known, *_STATUSES, *OUTAGES, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    problem = as_problem(error)
    if problem.status == HTTPStatus.NO_CONTENT:  # A dependency's way to answer early.
        return Response(status_code=problem.status)
    retry = {"Retry-After": "2"} if problem.status == HTTPStatus.SERVICE_UNAVAILABLE else None
    headers = error.headers if isinstance(error, HTTPException) else retry
    return Response(problem.model_dump_json(), problem.status, headers, _MEDIA_TYPE)


def as_problem(error: Exception) -> Problem:
    """What a caller may be told of an error."""
    if isinstance(error, RequestValidationError):
        error = invalid(error)
    if isinstance(error, HTTPException):
        return _problem(error.status_code, error.detail)
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return _problem(status, str(error))
    if isinstance(error, ClientDisconnect):
        return _problem(400, "the request was cut short")
    if isinstance(error, (StorageError, *OUTAGES)):
        part = "storage" if isinstance(error, StorageError) else "database"
        log.warning(f"the {part} is unavailable", cause=cause(error))
        if "is full" in cause(error) or "No space left" in cause(error):
            return _problem(507, f"the {part} is full")
        return _problem(503, f"the {part} is unavailable")
    return _problem(500, "an internal error; the server's log has the details")


def _problem(status: int, detail: str) -> Problem:
    detail = detail[:_MAX_DETAIL_CHARACTERS].encode(errors="replace").decode()
    return Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
