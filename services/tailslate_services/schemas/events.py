"""The events, as CloudEvents 1.0 in structured JSON.

`python -m tailslate_services.schemas.events` prints the JSON Schema that docs/ publishes.
"""

import json
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, JsonValue, TypeAdapter

from tailslate.result import Marker, Result, Work
from tailslate_services.schemas.jobs import Document, Job, Review

CONTENT_TYPE = "application/cloudevents+json"

JobEventType = Literal[
    "tailslate.job.submitted",
    "tailslate.job.started",
    "tailslate.job.waiting",
    "tailslate.job.progress",
    "tailslate.job.failed",
    "tailslate.job.cancelled",
    "tailslate.job.updated",
]


class _Envelope(Document):
    specversion: Literal["1.0"] = "1.0"
    id: str
    """The same each time that this event is delivered."""
    source: str = "/tailslate"
    type: str
    subject: str
    """The job's id, or the pool's name. It is the key of the Kafka message."""
    sequence: int = Field(ge=1)
    """Rises with each event of the subject. A job's events count from 1, with no gap."""
    time: datetime
    datacontenttype: Literal["application/json"] = "application/json"


class Event(_Envelope):
    """Any event, even of a type that a later release adds."""

    data: dict[str, JsonValue]


class SucceededJob(Job):
    result: Result | None
    """Null where it is too large for a message."""
    result_url: str
    """Where the API serves the result, relative to the API's own address."""


class CompletedSegment(Document):
    job_id: str
    round: int
    start_s: float
    end_s: float
    pipelines: list[str]
    worker: str
    work: Work


class CorrectedVideo(Document):
    job_id: str
    """The job through which the corrections were saved. They hold for all jobs of the video."""
    fingerprint: str
    revision: int
    """The revision of the video's corrections. It orders these events across jobs."""
    tags: dict[str, str]
    result_url: str


class ReviewedVideo(Document):
    job_id: str
    """The job that was reviewed, or whose result ended the approval."""
    fingerprint: str
    review: Review
    pipelines: list[str]
    """Those whose markers now have this state, in all jobs of the video."""
    lapsed: bool
    """Whether a new analysis ended the approval, and not a person."""
    tags: dict[str, str]
    result_url: str


class RevisedResult(Document):
    job_id: str
    caused_by: str
    """The job of the episode that joined the season."""
    markers: list[Marker]
    """All that `series` now finds in this episode, before any corrections."""
    tags: dict[str, str]
    result_url: str


class ScaledPool(Document):
    pool: str
    previous_size: int
    size: int
    reason: str


class ProvisionedPool(Document):
    pool: str
    reason: str
    """The resources that its members now have, or what was done when one ran out of memory."""


class JobChanged(_Envelope):
    type: JobEventType
    data: Job


class JobSucceeded(_Envelope):
    type: Literal["tailslate.job.succeeded"]
    data: SucceededJob


class JobCorrected(_Envelope):
    type: Literal["tailslate.job.corrected"]
    data: CorrectedVideo


# It may come before a job's end, where the first release's `submit --wait` takes the data of
# every `tailslate.job.*` event for a job. So its type must not begin like that.
class VideoReviewed(_Envelope):
    type: Literal["tailslate.video.reviewed"]
    data: ReviewedVideo


class JobRevised(_Envelope):
    type: Literal["tailslate.job.revised"]
    data: RevisedResult


class SegmentCompleted(_Envelope):
    type: Literal["tailslate.segment.completed"]
    data: CompletedSegment


class PoolScaled(_Envelope):
    type: Literal["tailslate.pool.scaled"]
    data: ScaledPool


class PoolProvisioned(_Envelope):
    type: Literal["tailslate.pool.provisioned"]
    data: ProvisionedPool


KnownEvent = Annotated[
    JobChanged
    | JobSucceeded
    | JobCorrected
    | VideoReviewed
    | JobRevised
    | SegmentCompleted
    | PoolScaled
    | PoolProvisioned,
    Field(discriminator="type"),
]


def json_schema() -> dict[str, object]:
    """One schema that every event of this release satisfies."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Tailslate event",
        **TypeAdapter(KnownEvent).json_schema(mode="serialization"),
    }


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
