"""What a review needs of a result: its summary, and whether another analysis moved its markers."""

import json
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache

from tailslate.engine.registry import pipeline_class, type_of
from tailslate.errors import PipelineError
from tailslate.result import Result
from tailslate_services.schemas.correcting import apply
from tailslate_services.schemas.corrections import Correction
from tailslate_services.schemas.jobs import TYPE_NAME, Summary

# A summary is copied into events, and its types into an index, whose entries must be under 2.7 kB.
_MAX_TYPES = 32
_MAX_WARNINGS, _MAX_WARNING_CHARACTERS = 8, 500


def summarize(result: Result) -> Summary:
    common = Counter(marker.type for marker in result.markers).most_common(_MAX_TYPES)
    types = sorted(name for name, _ in common if re.fullmatch(TYPE_NAME, name))
    acted_on = [marker for marker in result.markers if type_of(marker).skip]
    starts_s: dict[str, float] = {}
    for marker in acted_on:
        if marker.type in types:
            starts_s.setdefault(marker.type, marker.start_s)
    return Summary(
        confidence=min((round(marker.confidence, 3) for marker in acted_on), default=None),
        starts_s=starts_s,
        types=types,
        warnings=[each[:_MAX_WARNING_CHARACTERS] for each in result.warnings[:_MAX_WARNINGS]],
    )


def to_review(pipelines: Collection[str], result: Result) -> list[str]:
    """The pipelines that a job's approval covers. One such as `index` leaves nothing to check."""
    with_markers = {marker.pipeline for marker in result.markers}
    return [p for p in pipelines if p in with_markers or _declares_types(p)] or list(pipelines)


def part_of(result: Result, pipeline: str) -> Result:
    """The result with only this pipeline's markers, and nothing that is only for display."""
    markers = [marker for marker in result.markers if marker.pipeline == pipeline]
    return result.model_copy(update={"markers": markers, "curves": {}, "chapters": []})


def has_moved(
    pipeline: str, approved: Result, new: Result, corrections: Sequence[Correction]
) -> bool:
    """Whether a viewer would notice. A marker that a correction fixes in place has not moved."""
    before, after = (
        _places(apply(part_of(each, pipeline), corrections, [pipeline])) for each in (approved, new)
    )
    return before != after


def _places(result: Result) -> list[tuple[str, float, float, str]]:
    return sorted(
        (
            marker.type,
            marker.start_s,
            marker.end_s,
            json.dumps(
                [marker.attributes.get(n) for n in (*type_of(marker).identified_by, "final")]
            ),
        )
        for marker in result.markers
    )


@cache
def _declares_types(pipeline: str) -> bool:
    with suppress(PipelineError):
        return bool(pipeline_class(pipeline).marker_types)
    return True  # It is not installed here.
