"""People's corrections to markers, as the API takes and gives them."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import AfterValidator, Field, JsonValue, model_validator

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
