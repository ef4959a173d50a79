"""People's corrections to markers, and how they apply to any analysis of the same video."""

from collections.abc import Collection, Sequence
from datetime import datetime
from fractions import Fraction
from typing import Annotated, Self

from pydantic import AfterValidator, Field, JsonValue, model_validator

from tailslate.engine.registry import type_of
from tailslate.markers import can_be_final
from tailslate.result import Marker, Result, VideoSummary
from tailslate.timecode import timecode
from tailslate_services.schemas.jobs import Document, Request, Text

# About as many as a feature film has shots.
MAX_CORRECTIONS = 2000

_Name = Annotated[Text, Field(min_length=1)]
_Seconds = Annotated[float, Field(ge=0, le=1e9), AfterValidator(lambda value: round(value, 3))]


class Mark(Request):
    """A marker's times and attributes."""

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
    """All of the video's corrections. They replace the stored list."""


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
    kept = [m for m in result.markers if not any(_replaces(each, m) for each in relevant)]
    made = [
        _corrected_marker(each, each.corrected, result.video)
        for each in relevant
        if each.corrected and each.corrected.start_s < result.video.duration_s
    ]
    markers = sorted(kept + made, key=lambda m: (m.start_s, m.end_s, m.pipeline, m.type))
    return result.model_copy(update={"markers": _clear_stale_finals(markers)})


def _replaces(correction: Correction, found: Marker) -> bool:
    """Whether it replaces a marker. This goes by overlap, as a new analysis may move markers."""
    if (correction.pipeline, correction.type) != (found.pipeline, found.type):
        return False
    length_s = found.end_s - found.start_s
    if (old := correction.detected) and _overlap_s(old, found) > length_s / 2:
        return True
    if new := correction.corrected:
        return _overlap_s(new, found) > min(length_s, new.end_s - new.start_s) / 2
    return False


def _overlap_s(mark: Mark, found: Marker) -> float:
    """The seconds of overlap. Markers that differ in an identifying attribute have none."""
    keys = type_of(found).identified_by
    if any(mark.attributes.get(key) != found.attributes.get(key) for key in keys):
        return 0
    return min(mark.end_s, found.end_s) - max(mark.start_s, found.start_s)


def _corrected_marker(correction: Correction, mark: Mark, video: VideoSummary) -> Marker:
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


def _clear_stale_finals(markers: list[Marker]) -> list[Marker]:
    """Clear `final` on credits that are no longer last, or a player would skip an added scene."""
    ends = (m.end_s for m in markers if type_of(m).closing or type_of(m).skip == "never")
    last_end_s = max(ends, default=0)
    return [
        m.model_copy(update={"attributes": m.attributes | {"final": False}})
        if can_be_final(type_of(m)) and m.end_s < last_end_s
        else m
        for m in markers
    ]
