"""What a job can ask for."""

import inspect
from typing import Literal

import structlog
from fastapi import APIRouter
from pydantic import JsonValue

from tailslate.errors import PipelineError
from tailslate.exports import EXPORTS
from tailslate.registry import installed, pipeline_class
from tailslate_models import CATALOG
from tailslate_services.api.access import needs
from tailslate_services.api.platform import ThePlatform
from tailslate_services.jobs import Document

log = structlog.get_logger()

router = APIRouter(prefix="/v1", tags=["catalog"], dependencies=[needs("read")])


class PipelineInfo(Document):
    name: str
    description: str
    models: list[str]
    options_schema: dict[str, JsonValue]
    """A JSON Schema."""


class PipelineList(Document):
    pipelines: list[PipelineInfo]
    formats: list[str]
    """The formats of a result."""


class ModelInfo(Document):
    name: str
    version: int
    sha256: str | None
    """Null unless it is ready."""
    ready: bool
    """Whether some Triton replica serves it now."""


class ModelList(Document):
    backend: Literal["triton", "onnxruntime"]
    """With `onnxruntime`, workers fetch and run a model when they need it, so none is `ready`."""
    problem: str | None
    """Why Triton cannot be reached."""
    models: list[ModelInfo]


@router.get("/pipelines")
def list_pipelines() -> PipelineList:
    pipelines = []
    for name in installed():
        try:
            kind = pipeline_class(name)
        except PipelineError as error:
            log.warning("a pipeline is broken", cause=str(error))
            continue
        pipelines.append(
            PipelineInfo(
                name=name,
                description=inspect.cleandoc(kind.__doc__ or ""),
                models=list(kind.uses),
                options_schema=kind.model_json_schema(),
            )
        )
    return PipelineList(pipelines=pipelines, formats=list(EXPORTS))


@router.get("/models")
async def list_models(platform: ThePlatform) -> ModelList:
    """What Triton serves, and the rest of the catalog."""
    served = platform.models
    models = [
        ModelInfo(name=model.name, version=model.version, sha256=model.sha256, ready=True)
        for model in served.ready
    ]
    models += [
        ModelInfo(name=name, version=entry.version, sha256=None, ready=False)
        for name, entry in CATALOG.items()
        if all(model.name != name for model in served.ready)
    ]
    backend: Literal["triton", "onnxruntime"] = "triton" if served.uses_triton else "onnxruntime"
    return ModelList(backend=backend, problem=served.problem, models=models)
