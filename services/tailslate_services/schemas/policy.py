"""Each pool's scaling policy: its bounds, its targets and how fast its size may change."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

PoolName = Literal["workers", "triton"]
POOLS: tuple[PoolName, ...] = get_args(PoolName)

# Far above any real pool, and far below the 32 bits that Kubernetes allows.
MAX_SIZE = 100_000
_DAY_S = 86_400

Size = Annotated[int, Field(ge=0, le=MAX_SIZE)]
Utilization = Annotated[float, Field(ge=0.01, le=1)]
Positive = Annotated[float, Field(ge=0.001, le=1e9)]


class Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )


# The defaults are those that did best in benchmarks/scaling.
class PoolPolicy(Frozen):
    minimum: Size = 1
    """With 0, the pool stops when it is idle and wakes for a job."""
    maximum: Size
    max_growth: float = Field(4, gt=1, le=MAX_SIZE)
    """One decision multiplies the size by this at most."""
    max_shrink: float = Field(0.25, ge=0, lt=1)
    """One decision multiplies the size by this at least."""
    tolerance: float = Field(0.03, ge=0, lt=1)
    """Hysteresis: a change by this share of the size, or less, is not made."""
    stabilization_s: float = Field(ge=0, le=_DAY_S)
    target_utilization: Utilization = 0.9
    """The share of its time that a member should be busy."""
    target_cpu: Utilization | None = None
    """Grow to keep the mean CPU use below this share of a member's CPU."""
    target_memory: Utilization | None = None
    """Grow to keep the mean memory use below this share of a member's memory."""
    target_requests: Positive | None = None
    """Grow to keep the unfinished tasks for each worker below this."""

    @model_validator(mode="after")
    def _bounds_are_in_order(self) -> Self:
        if self.minimum > self.maximum:
            raise ValueError(f"minimum {self.minimum} is above maximum {self.maximum}")
        return self


class WorkerPolicy(PoolPolicy):
    """The policy of the pool `workers`. `tailslate up` and a scaler's flags set other defaults."""

    maximum: Size = 16
    """With 0, no worker runs, and jobs wait."""
    stabilization_s: float = Field(300, ge=0, le=_DAY_S)
    """The pool shrinks only to the largest size that it needed within this time."""
    drain_s: float = Field(240, ge=1, le=_DAY_S)
    """Have enough workers to clear the backlog in this time, on top of what arrives."""
    smoothing_s: float = Field(600, ge=1, le=_DAY_S)
    """Arrivals are averaged over about this time, unless their rate changes significantly."""


class TritonPolicy(PoolPolicy):
    """The policy of the pool `triton`. `tailslate up` and a scaler's flags set other defaults."""

    maximum: Size = 4
    """With 0, no replica runs, and jobs that need a model wait."""
    stabilization_s: float = Field(420, ge=0, le=_DAY_S)
    """The pool shrinks only to the largest size that it needed within this time."""
    target_utilization: Utilization = 0.95
    """The share of its time that a replica should compute."""
    target_requests: Positive | None = 8
    """Grow to keep the pending requests for each replica below this."""
    ratio: Positive | None = None
    """Workers for each replica. Default: as measured."""


class Policy(Frozen):
    workers: WorkerPolicy = WorkerPolicy()
    triton: TritonPolicy = TritonPolicy()

    def of(self, pool: PoolName) -> PoolPolicy:
        return self.workers if pool == "workers" else self.triton
