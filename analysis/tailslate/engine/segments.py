"""A segment is the unit of work, and a scan is its output. The platform stores both as JSON."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic import BaseModel, JsonValue, TypeAdapter

from tailslate.contract import Look, Pipeline, Seen
from tailslate.errors import PipelineError
from tailslate.result import Work
from tailslate.video import Span


class Segment(BaseModel, frozen=True):
    """A stretch of the video to scan in one round, for all pipelines that look into it."""

    round: int
    span: Span
    looks: dict[str, list[Look]]
    """Each pipeline's looks, unclipped. Only their frames within `span` are scanned."""
    share: float
    """The fraction of the job's progress that it stands for. All shares add up to less than 1."""


class Scan(BaseModel, frozen=True):
    """A scanned segment."""

    segment: Segment
    observations: dict[str, list[tuple[int, JsonValue]]]
    """Each pipeline's observations, as pairs of a frame's time and a value."""
    damaged: list[int]
    """The first few times at which the decoder met damage."""
    work: Work


def seen_by(name: str, pipeline: Pipeline[Any], scans: Iterable[Scan]) -> Seen[Any]:
    """What one pipeline has seen in these scans, whatever their order."""
    adapter = observation_adapter(type(pipeline))
    looks: dict[Look, None] = {}
    frames: dict[int, JsonValue] = {}
    for scan in sorted(scans, key=lambda scan: (scan.segment.round, scan.segment.span)):
        looks |= dict.fromkeys(scan.segment.looks.get(name, ()))
        frames.update(scan.observations.get(name, ()))
    return Seen(
        looks=sorted(looks, key=lambda look: (look.span, repr(look))),
        frames={time: adapter.validate_python(frames[time]) for time in sorted(frames)},
    )


@cache
def observation_adapter(kind: type[Pipeline[Any]]) -> TypeAdapter[Any]:
    """Converts the `T` of a `Pipeline[T]` to and from JSON values."""
    for base in kind.__mro__:
        generic = getattr(base, "__pydantic_generic_metadata__", {})
        if generic.get("origin") is Pipeline:
            return TypeAdapter(generic["args"][0])
    raise PipelineError(f"{kind.__name__} must say what it observes, as in Pipeline[float]")
