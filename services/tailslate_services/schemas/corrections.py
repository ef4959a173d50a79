"""What people change in a result, and how that is laid over any analysis of the same video."""

from collections.abc import Collection, Sequence
from datetime import datetime
from fractions import Fraction
from typing import Annotated, Self

from pydantic import AfterValidator, Field, JsonValue, model_validator

from tailslate.engine.registry import type_of
from tailslate.result import Marker, Result, VideoSummary
from tailslate.timecode import timecode
from tailslate_services.schemas.jobs import Document, Request, Text

# About as many as a feature film has shots.
MAX_CORRECTIONS = 2000

_Name = Annotated[Text, Field(min_length=1)]
_Seconds = Annotated[float, Field(ge=0, le=1e9), AfterValidator(lambda value: round(value, 3))]


class Mark(Request):
    """Where a marker lies, and what it says."""

    start_s: _Seconds
    end_s: _Seconds
    attributes: dict[str, JsonValue] = Field({})

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.start_s >= self.end_s:
            raise ValueError("start_s must be before end_s")
        return self


class Correction(Request):
    """With both marks it changes a marker. `detected` alone removes one; `corrected` adds one."""

    pipeline: _Name
    type: _Name
    detected: Mark | None = None
    corrected: Mark | None = None

    @model_validator(mode="after")
    def _check_marks(self) -> Self:
        if not (self.detected or self.corrected):
            raise ValueError("a correction needs `detected`, `corrected` or both")
        return self


class CorrectionsRequest(Request):
    corrections: list[Correction] = Field(max_length=MAX_CORRECTIONS)
    """All of the video's corrections. They take the place of those before."""


class Corrections(Document):
    fingerprint: str
    revision: int
    """Counts the changes, from 0. In quotes, it is the `ETag`."""
    updated_at: datetime | None
    corrections: list[Correction]


def apply(result: Result, corrections: Sequence[Correction], pipelines: Collection[str]) -> Result:
    """The result as people have corrected it, for the pipelines that its job ran."""
    relevant = [each for each in corrections if each.pipeline in pipelines]
    if not relevant:
        return result
    kept = [m for m in result.markers if not any(_overrules(each, m) for each in relevant)]
    made = [
        _marker(each, each.corrected, result.video)
        for each in relevant
        if each.corrected and each.corrected.start_s < result.video.duration_s
    ]
    markers = sorted(kept + made, key=lambda m: (m.start_s, m.end_s, m.pipeline, m.type))
    return result.model_copy(update={"markers": _without_false_finals(markers)})


def _overrules(correction: Correction, found: Marker) -> bool:
    """Another analysis may move, split or join markers, so they are matched by their overlap."""
    if (correction.pipeline, correction.type) != (found.pipeline, found.type):
        return False
    length_s = found.end_s - found.start_s
    if (old := correction.detected) and _shared_s(old, found) > length_s / 2:
        return True
    if new := correction.corrected:
        return _shared_s(new, found) > min(length_s, new.end_s - new.start_s) / 2
    return False


def _shared_s(mark: Mark, found: Marker) -> float:
    """The seconds of overlap. Markers that differ in an identifying attribute have none."""
    keys = type_of(found).identified_by
    if any(mark.attributes.get(key) != found.attributes.get(key) for key in keys):
        return 0
    return min(mark.end_s, found.end_s) - max(mark.start_s, found.start_s)


def _marker(correction: Correction, mark: Mark, video: VideoSummary) -> Marker:
    rate, end_s = Fraction(video.frame_rate), min(mark.end_s, video.duration_s)
    return Marker(
        pipeline=correction.pipeline,
        type=correction.type,
        start_s=mark.start_s,
        end_s=end_s,
        start_timecode=timecode(round(mark.start_s * rate), rate),
        end_timecode=timecode(round(end_s * rate), rate),
        confidence=1,
        attributes=mark.attributes | {"corrected": True},
    )


def _without_false_finals(markers: list[Marker]) -> list[Marker]:
    """A player skips from `final` credits to the end, and so past a scene that someone added."""
    ends = (m.end_s for m in markers if type_of(m).closing or type_of(m).skip == "never")
    last_end_s = max(ends, default=0)
    return [
        m.model_copy(update={"attributes": m.attributes | {"final": False}})
        if type_of(m).closing and type_of(m).skip == "automatic" and m.end_s < last_end_s
        else m
        for m in markers
    ]
