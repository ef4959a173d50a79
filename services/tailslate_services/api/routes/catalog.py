"""The pipelines, formats and models that a job can use."""

import asyncio
import inspect
from contextlib import suppress
from typing import Literal

import structlog
from fastapi import APIRouter
from pydantic import JsonValue

from tailslate.engine.registry import installed, is_built_in, pipeline_class
from tailslate.errors import PipelineError
from tailslate.exports import EXPORTS
from tailslate.markers import MarkerType
from tailslate_models import ModelError, ModelId
from tailslate_models.library import ModelLibrary
from tailslate_services.api.auth import needs
from tailslate_services.api.platform import ThePlatform
from tailslate_services.db import workers
from tailslate_services.db.engine import OUTAGES
from tailslate_services.runtime.model_history import history
from tailslate_services.schemas.jobs import Document
from tailslate_services.schemas.models import ModelHistory, ReplicaState

log = structlog.get_logger()

router = APIRouter(prefix="/v1", tags=["catalog"], dependencies=[needs("read")])


class PipelineInfo(Document):
    name: str
    description: str
    models: list[str]
    options_schema: dict[str, JsonValue]
    """A JSON Schema."""
    marker_types: list[MarkerType]
    built_in: bool
    """A built-in pipeline's types also serve markers whose own pipeline does not declare them."""


class PipelineList(Document):
    pipelines: list[PipelineInfo]
    formats: list[str]
    """The formats of a result."""


class ModelInfo(ModelHistory):
    name: str
    version: int
    precision: str | None
    """Null for a version that the API's model store lacks."""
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
    """An entry for each version that is ready, and one for each model that has none ready."""
    replicas: list[ReplicaState]
    nvdec_problems: dict[str, str]
    """By worker, why one that uses DALI decodes on its CPU."""


@router.get("/pipelines")
def list_pipelines() -> PipelineList:
    """What a job can look for, with each pipeline's options, and the formats of a result."""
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
                marker_types=list(kind.marker_types),
                built_in=is_built_in(name),
            )
        )
    return PipelineList(pipelines=pipelines, formats=list(EXPORTS))


@router.get("/models")
async def list_models(platform: ThePlatform) -> ModelList:
    """What Triton serves, and the rest of the catalog and of the added models."""
    served = platform.models
    nvdec_problems = {}
    with suppress(*OUTAGES):  # The rest needs no database.
        nvdec_problems = await asyncio.to_thread(workers.nvdec_problems, platform.db)
    return ModelList(
        backend="triton" if served.uses_triton else "onnxruntime",
        problem=served.problem,
        models=await asyncio.to_thread(_models, platform.library, served.ready),
        replicas=await served.replicas(),
        nvdec_problems=nvdec_problems,
    )


def _models(library: ModelLibrary, ready: list[ModelId]) -> list[ModelInfo]:
    store, models = library.store, []
    for name in dict.fromkeys([model.name for model in ready] + library.names()):
        try:
            known = history(store, name)
        except ModelError as error:
            log.warning("a model's record cannot be read", cause=str(error))
            known = ModelHistory()
        precisions = {each.version: each.precision for each in known.versions}
        served = [(model.version, model.sha256) for model in ready if model.name == name]
        current = [(each.version, None) for each in known.versions[-1:]]
        models += [
            ModelInfo(
                **dict(known),
                name=name,
                version=version,
                precision=precisions.get(version),
                sha256=sha256,
                ready=sha256 is not None,
            )
            for version, sha256 in served or current
        ]
    return models
