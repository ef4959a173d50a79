"""A job's tasks and their attempts, as `GET /v1/jobs/{id}/tasks` gives them."""

from datetime import datetime

from tailslate_services.schemas.jobs import Document


class Attempt(Document):
    """An attempt that did not complete its task."""

    number: int
    worker: str | None
    """Null if the worker was lost before it began."""
    started_at: datetime | None
    finished_at: datetime
    outcome: str
    """`failed`, `lost` (its worker died or froze), `interrupted` (its worker was stopped, or its
    season changed), `blocked` (a model could not be reached) or `stopped` (the job ended)."""
    message: str | None


class Task(Document):
    number: int
    kind: str
    """`probe`, `scan` or `plan`. A later release may add others."""
    state: str
    """`queued`, `running`, `parked` (until its model is served), `done` or `stopped`."""
    round: int | None = None
    """Null unless the task is a scan, as are `start_s`, `end_s` and `pipelines`."""
    start_s: float | None = None
    end_s: float | None = None
    pipelines: list[str] | None = None
    attempts: int
    """How many there have been, with the one that is running."""
    worker: str | None
    """This and `started_at` are those of the latest attempt."""
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    read_s: float
    """Time spent by the attempt that completed the task, as are the next two."""
    decode_s: float
    inference_wait_s: float
    incomplete_attempts: list[Attempt]
    """The latest 20, oldest first."""


class TaskPage(Document):
    tasks: list[Task]
    """In the order in which they were created."""
    next: str | None
    """The `cursor` of the next page, or null on the last."""
