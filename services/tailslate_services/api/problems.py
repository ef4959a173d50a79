"""Errors, as RFC 9457 problem documents."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus

import structlog
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from tailslate.errors import PipelineError, SourceError, VideoError
from tailslate.media.http import SourceRefusedError
from tailslate_services.db.engine import OUTAGES, cause
from tailslate_services.db.errors import ConflictError, GoneError, NoSuchJobError, StaleError
from tailslate_services.schemas.jobs import Document
from tailslate_services.sources.storage import StorageError, StorageFullError

log = structlog.get_logger()

MEDIA_TYPE = "application/problem+json"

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
_TRY_SOON = {"Retry-After": "2"}
_DETAIL_CHARACTERS = 2000


class Problem(Document):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    detail = detail[:_DETAIL_CHARACTERS].encode(errors="replace").decode()
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def invalid(error: ValidationError | RequestValidationError) -> HTTPException:
    """Names each field and its fault, but not its value, which may be a secret."""
    errors: Sequence[Mapping[str, object]] = error.errors()
    faults = [f"{_path(each['loc'])}: {each['msg']}" for each in errors]
    return HTTPException(422, "; ".join(faults))


def answer_with_problems(app: FastAPI) -> None:
    known = (HTTPException, RequestValidationError, ClientDisconnect, StorageError)
    for kind in (*known, *_STATUSES, *OUTAGES, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = invalid(error)
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, error.headers)
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return problem(status, str(error))
    if isinstance(error, ClientDisconnect):
        return problem(400, "the request was cut short")
    if isinstance(error, (StorageError, *OUTAGES)):
        part = "storage" if isinstance(error, StorageError) else "database"
        log.warning(f"the {part} is unavailable", cause=cause(error))
        if "is full" in cause(error) or "No space left" in cause(error):
            return problem(507, "the database is full")
        return problem(503, f"the {part} is unavailable", _TRY_SOON)
    return problem(500, "an error of ours, which the server's log describes")


def _path(location: object) -> str:
    return ".".join(map(str, location)) if isinstance(location, tuple) and location else "body"
