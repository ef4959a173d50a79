"""The input of one scaling decision. `None` always means that a figure could not be read."""

from dataclasses import dataclass

from tailslate_services.schemas.demand import QueueStats


@dataclass(frozen=True)
class TritonLoad:
    """Means since the previous turn, over the replicas whose metrics could be read."""

    utilization: float
    """The share of its time that a replica computed, from 0 to 1."""
    pending: float
    """The requests that waited in a replica's queues."""


@dataclass(frozen=True)
class PoolState:
    """A pool's size and load, as its driver reports them. Draining members are not counted."""

    desired: int
    ready: int
    cpu: float | None = None
    """The ready members' CPU use, as a share of the CPU that they were given."""
    memory: float | None = None
    """The same for memory."""
    unresponsive: int = 0
    """The members that had started, and have stopped answering."""


@dataclass(frozen=True)
class Snapshot:
    at_s: float
    """On a monotonic clock."""
    workers: PoolState
    triton: PoolState
    queue: QueueStats | None
    load: TritonLoad | None
