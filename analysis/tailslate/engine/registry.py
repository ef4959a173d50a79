"""Finding pipelines by name, through the `tailslate.pipelines` entry-point group."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from pydantic import TypeAdapter, ValidationError

from tailslate.contract import Pipeline
from tailslate.errors import PipelineError
from tailslate.markers import MarkerType, undeclared
from tailslate.result import Marker
from tailslate_models.builtin.catalog import is_optional

Pipelines = Mapping[str, Pipeline[Any]]
"""A job's pipelines, by the names that their markers carry."""

PipelineChoice = str | Iterable[str] | Mapping[str, Mapping[str, object] | Pipeline[Any]]
"""One name, several names, or a mapping from each name to its options or to an instance."""

_MARKER_TYPES = TypeAdapter(tuple[MarkerType, ...])


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="tailslate.pipelines")}


def installed() -> list[str]:
    return sorted(_entry_points())


def is_built_in(name: str) -> bool:
    return _entry_points()[name].module.startswith("tailslate.")


def pipeline_class(name: str) -> type[Pipeline[Any]]:
    if name not in _entry_points():
        raise PipelineError(f"no pipeline is named {name!r}; choose from {', '.join(installed())}")
    try:
        found = _entry_points()[name].load()
    except Exception as error:
        raise PipelineError(f"the pipeline {name!r} cannot be imported: {error!r}") from error
    if not (isinstance(found, type) and issubclass(found, Pipeline)):
        raise PipelineError(f"the entry point {name!r} is not a subclass of tailslate.Pipeline")
    try:
        _MARKER_TYPES.validate_python(found.marker_types, strict=True)
    except ValidationError as invalid:
        raise _first_error(f"{name}.marker_types", invalid) from None
    return found


def type_of(marker: Marker) -> MarkerType:
    """The type as the marker's own pipeline declares it, or else as a built-in pipeline does."""
    return _marker_type(marker.pipeline, marker.type)


@lru_cache(maxsize=1024)  # Bounded, because corrections may name any type.
def _marker_type(pipeline: str, name: str) -> MarkerType:
    for owner in (pipeline, *filter(is_built_in, installed())):
        with suppress(PipelineError, StopIteration):  # Not installed here, or not declared there.
            return next(each for each in pipeline_class(owner).marker_types if each.name == name)
    return undeclared(name)


def load_pipelines(choice: PipelineChoice) -> Pipelines:
    """The chosen pipelines, with their options checked."""
    if not isinstance(choice, Mapping):
        choice = {name: {} for name in ([choice] if isinstance(choice, str) else choice)}
    if not choice:
        raise PipelineError(f"no pipeline was chosen; choose from {', '.join(installed())}")
    return {
        name: options if isinstance(options, Pipeline) else _with_options(name, options)
        for name, options in choice.items()
    }


def models_used(pipelines: Pipelines) -> list[str]:
    return sorted({model for pipeline in pipelines.values() for model in pipeline.uses})


def models_needed(pipelines: Pipelines, busy: Iterable[str] = ()) -> list[str]:
    """An optional model is left out until its pipeline is `busy`, unless it keys an artefact."""
    keyed = [name for name, each in pipelines.items() if each.artefact_version() is not None]
    asked = models_used({name: pipelines[name] for name in [*busy, *keyed]})
    return [name for name in models_used(pipelines) if name in asked or not is_optional(name)]


def _with_options(name: str, options: Mapping[str, object]) -> Pipeline[Any]:
    cls = pipeline_class(name)
    try:
        return cls.model_validate(options)
    except ValidationError as invalid:
        if (error := invalid.errors()[0])["type"] == "extra_forbidden":
            where = ".".join([name, *map(str, error["loc"])])
            known = ", ".join(cls.model_fields) or "none"
            raise PipelineError(f"{where} is not an option; {name} has {known}") from None
        raise _first_error(name, invalid) from None


def _first_error(subject: str, invalid: ValidationError) -> PipelineError:
    error = invalid.errors()[0]
    where = ".".join([subject, *map(str, error["loc"])])
    return PipelineError(f"{where}: {error['msg']}, not {error['input']!r}")
