"""What the scaler sees at one moment. `None` always means that a figure could not be had."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Work:
    """From the job store: the segment tasks that use a model, or those that use none."""

    # As of now.
    queued: int = 0
    running: int = 0
    orphaned: int = 0
    """Held by a dead worker, and not counted in `running`."""
    unplanned_jobs: int = 0
    """Unfinished jobs that have had no segment task yet."""

    # Since the last observation, even if the store could not be read then.
    arrived: int = 0
    planned_jobs: int = 0
    """Jobs that were given their first segment tasks."""
    finished: int = 0
    wall_s: float = 0
    """The time that the finished tasks took, added up."""
    blocked_s: float = 0
    """The part of `wall_s` in which they could only wait for inference."""

    @property
    def outstanding(self) -> int:
        return self.queued + self.running + self.orphaned + self.unplanned_jobs


@dataclass(frozen=True)
class Queue:
    with_model: Work = Work()
    without_model: Work = Work()
    video_s: float = 0
    """The length of the videos whose jobs succeeded since the last observation."""
    slots: int = 1
    """How many segment tasks a worker runs at once."""


@dataclass(frozen=True)
class TritonLoad:
    """From Triton's metrics: means over the replicas that answered, since the last observation."""

    utilization: float
    """The share of its time that a replica computed, from 0 to 1."""
    pending: float
    """The requests that waited in a replica's queues."""


@dataclass(frozen=True)
class PoolState:
    """From the driver. Members that are draining count nowhere."""

    desired: int
    ready: int
    starting: int = 0
    cpu: float | None = None
    """The ready members' use, as a share of the CPU that they were given."""
    memory: float | None = None
    """The same for memory."""


@dataclass(frozen=True)
class Observation:
    at_s: float
    """On any clock that does not go back."""
    workers: PoolState
    triton: PoolState
    queue: Queue | None
    load: TritonLoad | None
