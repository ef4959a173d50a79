"""The operations' parameters, with Amazon's names and limits.

A parameter that we cannot honour is refused with its alternative. So is any that is not listed.
"""

from typing import Annotated, Literal, NoReturn

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_pascal
from pydantic_core import PydanticCustomError

from tailslate.exports.rekognition import MIN_CONFIDENCE
from tailslate_services.schemas.jobs import ONE_LINE

SegmentType = Literal["TECHNICAL_CUE", "SHOT"]

_Token = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
_Percent = Annotated[float, Field(ge=0, le=100)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Names = Annotated[
    list[Annotated[str, Field(max_length=50, pattern=ONE_LINE)]], Field(max_length=100)
]


def _unsupported(alternative: str) -> BeforeValidator:
    def refuse(value: object) -> NoReturn:
        raise PydanticCustomError("unsupported", f"Tailslate does not support this; {alternative}")

    return BeforeValidator(lambda value: None if value is None else refuse(value))


class Shape(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, allow_inf_nan=False, alias_generator=to_pascal
    )


class S3Object(Shape):
    bucket: Annotated[str, Field(pattern=r"^[0-9A-Za-z._-]{3,255}$")]
    name: Annotated[str, Field(min_length=1, max_length=1024)]
    version: Annotated[
        None,
        _unsupported(
            "leave it out to read the latest version, or send a presigned URL to POST /v1/jobs"
        ),
    ] = None


class Video(Shape):
    s3_object: S3Object


class Start(Shape):
    video: Video
    client_request_token: _Token | None = None
    job_tag: Annotated[str, Field(max_length=1024, pattern=r"^[A-Za-z0-9_.:+=/-]+$")] | None = None
    notification_channel: Annotated[
        None,
        _unsupported(
            "in place of SNS, poll the Get operation, read the job's events from Kafka, "
            "or submit to POST /v1/jobs with a webhook"
        ),
    ] = None


class BlackFrame(Shape):
    max_pixel_threshold: _Share = 0.2
    min_coverage_percentage: _Percent = 99


class SegmentFilter(Shape):
    min_segment_confidence: Annotated[float, Field(ge=MIN_CONFIDENCE, le=100)] = MIN_CONFIDENCE


class TechnicalCueFilter(SegmentFilter):
    black_frame: BlackFrame | None = None


class SegmentFilters(Shape):
    technical_cue_filter: TechnicalCueFilter = TechnicalCueFilter()
    shot_filter: SegmentFilter = SegmentFilter()


class StartSegmentDetection(Start):
    segment_types: Annotated[list[SegmentType], Field(min_length=1)]
    filters: SegmentFilters = SegmentFilters()


class LabelFilters(Shape):
    label_inclusion_filters: _Names = []
    label_exclusion_filters: _Names = []
    label_category_inclusion_filters: _Names = []
    label_category_exclusion_filters: _Names = []


class LabelSettings(Shape):
    general_labels: LabelFilters = LabelFilters()


class StartLabelDetection(Start):
    min_confidence: _Percent = 50
    features: list[Literal["GENERAL_LABELS"]] = []
    settings: LabelSettings = LabelSettings()


class WordFilter(Shape):
    min_confidence: _Percent = 80
    min_bounding_box_height: _Share = 0
    min_bounding_box_width: _Share = 0


class BoundingBox(Shape):
    width: Annotated[float, Field(gt=0)]
    height: Annotated[float, Field(gt=0)]
    left: float = 0
    top: float = 0


class Region(Shape):
    polygon: Annotated[None, _unsupported("give the region as a BoundingBox")] = None
    bounding_box: BoundingBox


class TextFilters(Shape):
    word_filter: WordFilter = WordFilter()
    regions_of_interest: Annotated[list[Region], Field(max_length=10)] = []


class StartTextDetection(Start):
    filters: TextFilters = TextFilters()


class Get(Shape):
    job_id: _Token
    max_results: Annotated[int, Field(ge=1)] | None = None
    next_token: Annotated[str, Field(max_length=255)] = ""


class GetLabelDetection(Get):
    sort_by: Literal["NAME", "TIMESTAMP"] = "TIMESTAMP"
    aggregate_by: Literal["TIMESTAMPS", "SEGMENTS"] = "TIMESTAMPS"
