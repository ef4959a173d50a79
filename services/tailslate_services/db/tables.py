"""The schema. A change here needs a migration, and a test checks that the two agree."""

import secrets
import time
from datetime import UTC, datetime
from typing import Literal

from pydantic import JsonValue
from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Text,
    TypeDecorator,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from tailslate.search.passages import Kind
from tailslate_services.db.clock import CLOCK
from tailslate_services.schemas.jobs import Options, Review, Status, WebhookStatus
from tailslate_services.schemas.policy import PoolName
from tailslate_services.schemas.tasks import TaskKind

TaskState = Literal["queued", "running", "parked", "done", "stopped"]
"""`parked`: kept out of the queue until its models are served. `stopped`: its job ended first."""

UNFINISHED_TASK_STATES: tuple[TaskState, ...] = ("queued", "running", "parked")
"""The states of a task that has yet to finish."""


def now() -> datetime:
    return CLOCK.now()


def new_id() -> str:
    """An id that sorts by creation time, so that the primary key serves as a paging cursor."""
    return f"{time.time_ns() // 1000:014x}{secrets.token_hex(6)}"


class _Utc(TypeDecorator[datetime]):
    """Keeps times in UTC: SQLite drops the time zone, and PostgreSQL answers in the server's."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Row(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {str: Text, float: Double, datetime: _Utc}  # noqa: RUF012


def _job_key() -> Mapped[str]:
    return mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)


_Json = JSON(none_as_null=True)
_BigId = BigInteger().with_variant(Integer, "sqlite")


class JobRow(Row):
    __tablename__ = "jobs"
    __table_args__ = (Index(None, "status", "id"), Index(None, "created_at", "id"))

    id: Mapped[str] = mapped_column(primary_key=True)
    status: Mapped[Status] = mapped_column(Text, default="queued")
    progress: Mapped[float] = mapped_column(default=0.0)
    name: Mapped[str]
    source: Mapped[str]
    """The address that workers open, secrets included."""
    redacted_source: Mapped[str | None] = mapped_column("shown_source")
    """The address as the API shows it, or None for an upload."""
    pipelines: Mapped[Options] = mapped_column(_Json)
    uses: Mapped[list[str]] = mapped_column(_Json)
    """The names of the models that the pipelines call."""
    pins: Mapped[dict[str, str]] = mapped_column(_Json)
    """The version of each model, as its name on Triton. Empty until known, then never changed."""
    priority: Mapped[int]
    tags: Mapped[dict[str, str]] = mapped_column(_Json)
    video: Mapped[dict[str, JsonValue] | None] = mapped_column(_Json)
    duration_s: Mapped[float | None]
    fingerprint: Mapped[str | None] = mapped_column(index=True)
    error_code: Mapped[str | None]
    error_message: Mapped[str | None]
    max_wait_s: Mapped[float]
    waiting_for: Mapped[str | None]
    wait_deadline: Mapped[datetime | None] = mapped_column(index=True)
    waited_s: Mapped[float] = mapped_column(default=0.0)
    """Time waited since a model last answered. A brief recovery does not reset the deadline."""
    webhook_url: Mapped[str | None]
    webhook_secret: Mapped[str | None]
    webhook_status: Mapped[WebhookStatus | None] = mapped_column(Text)
    idempotency_key: Mapped[str | None] = mapped_column(index=True, unique=True)
    request_digest: Mapped[str]
    sequence: Mapped[int] = mapped_column(default=0)
    """The sequence number of the job's latest event."""
    retries: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime]
    queued_at: Mapped[datetime]
    """When it was submitted, or last retried."""
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None] = mapped_column(index=True)


class TagRow(Row):
    """An index of `JobRow.tags` that both databases can search."""

    __tablename__ = "tags"
    __table_args__ = (Index(None, "key", "value", "job_id"),)

    job_id: Mapped[str] = _job_key()
    key: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class TaskRow(Row):
    """One step of a job. Its times and worker are those of its latest attempt."""

    __tablename__ = "tasks"
    __table_args__ = (Index(None, "state", "finished_at"),)

    job_id: Mapped[str] = _job_key()
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    kind: Mapped[TaskKind] = mapped_column(Text)
    state: Mapped[TaskState] = mapped_column(Text)
    attempt_id: Mapped[str | None] = mapped_column("ticket", index=True, unique=True)
    """The id of the current attempt's DBOS workflow. It is a fencing token: no other may write."""
    segment: Mapped[str | None]
    video_s: Mapped[float] = mapped_column(default=0.0)
    """The length of the segment."""
    uses_models: Mapped[bool] = mapped_column(default=False)
    failures: Mapped[int] = mapped_column(default=0)
    workers_lost: Mapped[int] = mapped_column("losses", default=0)
    """How many workers died or froze while they had this task."""
    incomplete_attempts: Mapped[list[dict[str, JsonValue]] | None] = mapped_column(_Json)
    """The latest attempts that did not complete it, each an `Attempt`."""
    worker: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(index=True)
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    read_s: Mapped[float] = mapped_column(default=0.0)
    decode_s: Mapped[float] = mapped_column(default=0.0)
    inference_wait_s: Mapped[float] = mapped_column(default=0.0)
    output: Mapped[str | None] = mapped_column(deferred=True)
    """What a probe or a scan found, as JSON."""


class ResultRow(Row):
    __tablename__ = "results"

    job_id: Mapped[str] = _job_key()
    body: Mapped[str]


class ListingRow(Row):
    """What the list of jobs filters and sorts by. All that is optional is None until success."""

    __tablename__ = "listings"
    __table_args__ = (
        Index(None, "review", "job_id"),
        Index(None, "review", "rank", "job_id"),
        Index(None, "rank", "job_id"),
        Index(None, "types", "review"),
    )

    id: Mapped[int] = mapped_column(_BigId, primary_key=True)
    job_id: Mapped[str] = mapped_column(
        ForeignKey("jobs.id", ondelete="CASCADE"), index=True, unique=True
    )
    words: Mapped[str]
    """The job's name, folded. Its n-grams are in `name_terms`, by the same id."""
    fingerprint: Mapped[str | None] = mapped_column(index=True)
    review: Mapped[Review | None] = mapped_column(Text)
    rank: Mapped[int | None]
    """Lowest for the least sure."""
    types: Mapped[str | None]
    """What `has` and `lacks` may name, in order, with spaces between."""
    file_name: Mapped[str]
    """What the file was called when it was submitted, whatever the job is called since."""
    reviewed_pipelines: Mapped[list[str] | None] = mapped_column(_Json)
    summary: Mapped[str | None]


class StaleListingRow(Row):
    """A reminder to make a job's listing again. Triggers on results and corrections write them."""

    __tablename__ = "stale_listings"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(_BigId, primary_key=True)
    job_id: Mapped[str] = mapped_column(index=True)
    analysed: Mapped[bool]
    """Whether it is the result that has changed."""


class ApprovalRow(Row):
    """A pipeline's markers for a video, as detected when they were approved. It outlives jobs."""

    __tablename__ = "approvals"

    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    pipeline: Mapped[str] = mapped_column(primary_key=True)
    body: Mapped[str]
    """A result with only those markers, as JSON."""


class EpisodeRow(Row):
    """A job that has succeeded, as a member of its season."""

    __tablename__ = "episodes"

    job_id: Mapped[str] = _job_key()
    series: Mapped[str] = mapped_column(index=True)
    number: Mapped[float | None]
    artefact_key: Mapped[str]
    found: Mapped[str]
    """What the last comparison gave, as JSON. It tells whether the next changes the result."""


class PassageRow(Row):
    """Speech or on-screen text, as corrected. Its terms are in `passage_terms`, by the same id."""

    __tablename__ = "passages"

    id: Mapped[int] = mapped_column(_BigId, primary_key=True)
    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)
    kind: Mapped[Kind] = mapped_column(Text)
    start_s: Mapped[float]
    end_s: Mapped[float]
    text: Mapped[str]


class StalePassagesRow(Row):
    """A reminder to make a job's passages again, once it has a result."""

    __tablename__ = "stale_passages"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(_BigId, primary_key=True)
    job_id: Mapped[str] = mapped_column(index=True)
    """No foreign key, whose lock on a second job could deadlock two corrections of one video."""


class PictureRow(Row):
    """A block of the embeddings that a job's `index` made."""

    __tablename__ = "pictures"
    __table_args__ = (Index(None, "in_pgvector", "id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)
    frames: Mapped[int]
    in_pgvector: Mapped[bool] = mapped_column(default=False)
    body: Mapped[bytes]


class ArtefactSweepRow(Row):
    """A reminder to delete a video's artefacts from object storage, unless a job still has it."""

    __tablename__ = "artefact_sweeps"

    id: Mapped[str] = mapped_column(primary_key=True)
    fingerprint: Mapped[str]
    due_at: Mapped[datetime] = mapped_column(index=True)


class CorrectionsRow(Row):
    """What people have changed in a video's results, as JSON. It outlives the video's jobs."""

    __tablename__ = "corrections"

    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    body: Mapped[str]


class EventRow(Row):
    """A job's event, as its event stream replays it. It is kept as long as the job."""

    __tablename__ = "events"

    job_id: Mapped[str] = _job_key()
    sequence: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    type: Mapped[str]
    body: Mapped[str]


class OutboxRow(Row):
    """An event that Kafka has yet to accept. It outlives a deleted job."""

    __tablename__ = "outbox"
    __table_args__ = ({"sqlite_autoincrement": True},)

    position: Mapped[int] = mapped_column(_BigId, primary_key=True)
    subject: Mapped[str]
    created_at: Mapped[datetime]
    body: Mapped[str]


class DeliveryRow(Row):
    """An event that a webhook has yet to accept. It outlives a deleted job."""

    __tablename__ = "deliveries"

    event_id: Mapped[str] = mapped_column(primary_key=True)
    job_id: Mapped[str]
    url: Mapped[str]
    secret: Mapped[str]
    attempts: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[datetime] = mapped_column(index=True)
    body: Mapped[str]


class UploadRow(Row):
    """An upload in object storage. The row is written first, so a crash cannot leak it."""

    __tablename__ = "uploads"

    key: Mapped[str] = mapped_column(primary_key=True)
    job_id: Mapped[str | None] = mapped_column(ForeignKey("jobs.id"), index=True)
    expires_at: Mapped[datetime | None] = mapped_column(index=True)
    """Set while no job owns it."""


class WorkerRow(Row):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    started_at: Mapped[datetime]
    seen_at: Mapped[datetime]
    nvdec_problem: Mapped[str | None]


class LeaseRow(Row):
    __tablename__ = "leases"

    name: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str]
    expires_at: Mapped[datetime]


class PoolRow(Row):
    """What operators have asked of a pool. The migration makes both rows."""

    __tablename__ = "pools"

    name: Mapped[PoolName] = mapped_column(Text, primary_key=True)
    policy: Mapped[dict[str, JsonValue] | None] = mapped_column(_Json)
    """Only the fields that operators set, so that the others follow the scaler's defaults."""
    resources: Mapped[dict[str, JsonValue] | None] = mapped_column(_Json)
    sequence: Mapped[int]
    """The sequence number of the pool's latest event."""


class PoolDecisionRow(Row):
    __tablename__ = "pool_decisions"

    pool: Mapped[str] = mapped_column(primary_key=True)
    sequence: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    time: Mapped[datetime]
    previous_size: Mapped[int]
    size: Mapped[int]
    reason: Mapped[str]


class PoolSampleRow(Row):
    __tablename__ = "pool_samples"

    time: Mapped[datetime] = mapped_column(primary_key=True)
    workers: Mapped[int]
    workers_ready: Mapped[int]
    triton: Mapped[int]
    triton_ready: Mapped[int]
    backlog: Mapped[int | None]


class ScalerRow(Row):
    """The one row holds the scaler's last report, as JSON."""

    __tablename__ = "scaler"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    report: Mapped[str]
