"""A job, and the requests about one, as the REST API, the events and the client share them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StringConstraints

from tailslate.result import VideoSummary

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
UNFINISHED: tuple[Status, ...] = ("queued", "running")

Review = Literal["pending", "approved"]
Order = Literal["newest", "confidence"]

WebhookStatus = Literal["pending", "delivered", "failed"]

Options = dict[str, dict[str, JsonValue]]
"""Options, by the name of their pipeline."""

ONE_LINE = r"^[^\x00-\x1f\x7f]*$"
TAG_KEY = r"[A-Za-z0-9_./-]{1,64}"
TYPE_NAME = r"[A-Za-z0-9_.-]{1,64}"
WARNINGS = "warnings"
"""In the filters `has` and `lacks`, this stands beside the names of marker types."""
MAX_TAGS = 32

# Presigned URLs with a session token run to about 2,000 characters.
Address = Annotated[str, StringConstraints(min_length=1, max_length=8192, pattern=ONE_LINE)]
Text = Annotated[str, StringConstraints(max_length=256, pattern=ONE_LINE)]
TagKey = Annotated[str, StringConstraints(pattern=f"^{TAG_KEY}$")]


class Document(BaseModel):
    """The base of responses and events. A later release may add fields, which a reader ignores."""

    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, json_schema_serialization_defaults_required=True
    )


class Request(BaseModel):
    """The base of request bodies. An unknown field is probably a typo, so it is refused."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, extra="forbid")


class Webhook(Request):
    url: Address
    """The event that ends the job is posted here."""
    secret: Annotated[Text, StringConstraints(min_length=16)]
    """The key with which that request is signed."""


class JobOptions(Request):
    """The fields of a new job, other than its video."""

    pipelines: list[Text] = Field(["credits"], min_length=1, max_length=32)
    options: Options = {}
    """Options, by the name of their pipeline."""
    name: Text | None = None
    """What lists and exports call the video. Default: its file name."""
    priority: int = Field(0, ge=-100, le=100)
    """Higher goes first."""
    tags: dict[TagKey, Text] = Field({}, max_length=MAX_TAGS)
    """The caller's own labels. They come back in events, and filter the list of jobs."""
    webhook: Webhook | None = None


class JobRequest(JobOptions):
    source: Address
    """An `http(s)://` or `s3://` URL, or a path in a folder that the operator allowed."""


class RetryRequest(Request):
    source: Address | None = None
    """A fresh URL for the same video."""


class JobChange(Request):
    """What is left out, or null, stays as it is."""

    name: Annotated[Text, StringConstraints(strip_whitespace=True, min_length=1)] | None = None
    tags: Annotated[dict[TagKey, Text], Field(max_length=MAX_TAGS)] | None = None
    """They replace the job's tags, except those named `rekognition.*`."""
    review: Review | None = None
    """It holds for every job of the video that ran the same pipelines."""


class Summary(Document):
    """A result in brief, with its corrections."""

    confidence: float | None
    """The lowest among the markers that players act on, such as credits. Null if there is none."""
    starts_s: dict[str, float]
    """For each type of those markers, where the first begins."""
    types: list[str]
    """The types of all the markers."""
    warnings: list[str]
    """The first 8."""


class Failure(Document):
    code: str
    """`bad_video`, `limit_exceeded`, `source_unavailable`, `pipeline_failed`, `model_failed`,
    `wait_expired`, `crashed` or `internal`. A later release may add others."""
    message: str


class Waiting(Document):
    reason: str
    deadline: datetime
    """When the job gives up and fails."""


class Job(Document):
    id: str
    status: Status
    progress: float = Field(ge=0, le=1)
    error: Failure | None
    waiting: Waiting | None
    """Set while the job's models cannot be reached."""
    name: str
    source: str | None
    """Without its credentials and query. Null for an upload."""
    video: VideoSummary | None
    """Null until the video has been probed."""
    pipelines: list[str]
    options: Options
    models: dict[str, str]
    """The models that the job is pinned to, each with its name on Triton."""
    priority: int
    tags: dict[str, str]
    webhook_status: WebhookStatus | None
    retries: int
    """How often the job was retried through the API."""
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    summary: Summary | None = None
    """Null until the job has succeeded, as is `review`."""
    review: Review | None = None

    @property
    def finished(self) -> bool:
        return self.status not in UNFINISHED


class JobPage(Document):
    jobs: list[Job]
    next: str | None
    """The `cursor` of the next page, or null on the last."""
