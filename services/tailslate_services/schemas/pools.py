"""The requests and responses of `/v1/pools`."""

from datetime import datetime

from pydantic import Field, JsonValue

from tailslate_services.schemas.jobs import Document, Request
from tailslate_services.schemas.policy import PoolName
from tailslate_services.schemas.resources import Resources

Fields = dict[str, JsonValue]


class PoolChange(Request):
    """A part that is left out stays as it is. One that is given replaces what was set before."""

    policy: Fields | None = None
    """Fields of the pool's `policy`. The others go back to their defaults."""
    resources: Resources | None = None


class PoolStatus(Document):
    size: int = 0
    """The number of members that the scaler has asked for."""
    ready: int = 0
    starting: int = 0
    unresponsive: int = 0
    """Members that had started, and have stopped answering."""
    reason: str = "no scaler has run"
    """How many members are needed and what for, then the limit that set another size, if any."""
    deployed: Fields = Field(default_factory=dict)
    """The CPU, memory and nodes that members have, where the driver knows."""


class Pool(PoolStatus):
    name: PoolName
    policy: Fields
    """The policy in force: the defaults with the overrides applied."""
    overrides: Fields
    """The fields of the policy that an operator has set."""
    resources: Fields
    """The CPU, memory and nodes that an operator has asked for."""
    limits: Fields
    """The most that may be asked for: `size`, and `cpu` and `memory` if they can be set."""


class VideoHour(Document):
    """The busy time that an hour of video takes in each pool."""

    worker_seconds: float
    replica_seconds: float


class Figures(Document):
    ratio: float | None = None
    """Workers for each replica, as pinned or else as measured."""
    measured_ratio: float | None = None
    """The last that was measured. Null until Triton has worked."""
    bottleneck: PoolName | None = None
    """The pool that holds up the queued tasks."""
    backlog: int | None = None
    """Unfinished tasks."""
    video_hour: VideoHour | None = None
    """Null until a job has succeeded."""
    cost_per_hour: float | None = None
    """The cost of the present sizes. Costs are null unless the scaler is given prices."""
    coupled_cost_per_hour: float | None = None
    """What the same workers would cost if each had a GPU node of its own."""
    cost_per_video_hour: float | None = None
    """The cost of an hour of video, with idle and starting members included."""
    busy_cost_per_video_hour: float | None = None
    """The same, counting only the time that members spend on it."""


class ScalerError(Document):
    time: datetime
    message: str


class ScalerStatus(Document):
    driver: str
    """`kubernetes`, or `processes` under `tailslate up`."""
    running: bool
    """Whether it has reported lately. If not, all sizes and figures are as it left them."""
    reported_at: datetime
    last_error: ScalerError | None
    """The error is ongoing if its `time` equals `reported_at`."""


class PoolDecision(Document):
    """A change of size or, where the two sizes are equal, of resources."""

    time: datetime
    pool: PoolName
    previous_size: int
    size: int
    reason: str


class Pools(Figures):
    pools: list[Pool]
    decisions: list[PoolDecision]
    """The latest, newest first."""
    scaler: ScalerStatus | None
    """Null until a scaler has run."""


class PoolSample(Document):
    time: datetime
    workers: int
    workers_ready: int
    triton: int
    triton_ready: int
    backlog: int | None


class PoolHistory(Document):
    samples: list[PoolSample]
    """Oldest first."""
    interval_s: float | None = None
    """The time between the scaler's runs. Nothing is known of a much longer gap between samples."""
