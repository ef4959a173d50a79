"""The parts of the OpenAPI document that FastAPI cannot see: the bodies that we read ourselves."""

from typing import Any

from fastapi import FastAPI
from pydantic.json_schema import models_json_schema

from tailslate_services.api.problems import MEDIA_TYPE, Problem
from tailslate_services.schemas.corrections import CorrectionsRequest
from tailslate_services.schemas.jobs import JobOptions, JobRequest, RetryRequest
from tailslate_services.schemas.pools import PoolChange

_Json = dict[str, Any]

_REFERENCE = "#/components/schemas/{model}"


def _schema(model: str) -> _Json:
    return {"schema": {"$ref": _REFERENCE.format(model=model)}}


SUBMIT_BODY: _Json = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": _schema("JobRequest"),
            "multipart/form-data": _schema("JobUpload"),
        },
    }
}
RETRY_BODY: _Json = {"requestBody": {"content": {"application/json": _schema("RetryRequest")}}}
POOL_BODY: _Json = {"requestBody": {"content": {"application/json": _schema("PoolChange")}}}
CORRECTIONS_BODY: _Json = {
    "requestBody": {
        "required": True,
        "content": {"application/json": _schema("CorrectionsRequest")},
    }
}

PROBLEMS: dict[int | str, _Json] = {
    status: {"description": description, "content": {MEDIA_TYPE: _schema("Problem")}}
    for status, description in {
        "4XX": "The request is refused. A 429 says in `Retry-After` when to send it again.",
        "5XX": "The database or the storage is unavailable (503) or full (507).",
    }.items()
}


def complete_document(app: FastAPI) -> None:
    generate = app.openapi

    def document() -> _Json:
        whole = generate()
        whole["components"]["schemas"] |= _bodies()
        return whole

    app.openapi = document  # type: ignore[method-assign]


def _bodies() -> _Json:
    models = (JobRequest, JobOptions, RetryRequest, PoolChange, CorrectionsRequest, Problem)
    _, top = models_json_schema([(m, "validation") for m in models], ref_template=_REFERENCE)
    schemas: _Json = top["$defs"]
    upload = schemas.pop("JobOptions")
    file = {"type": "string", "format": "binary", "description": "The video."}
    upload |= {"title": "JobUpload", "required": ["file"], "description": "Objects go as JSON."}
    upload["properties"]["file"] = file
    return schemas | {"JobUpload": upload}
