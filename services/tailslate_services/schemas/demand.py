"""Statistics of the task queue, which the database computes for the scaler."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TaskStats:
    """Totals for one group of tasks: those that need a model, or those that need none."""

    # As of now.
    queued: int = 0
    running: int = 0
    orphaned: int = 0
    """Held by a dead worker, and not counted in `running`."""
    unplanned_jobs: int = 0
    """Unfinished jobs that have had no segment task yet."""

    # Since the scaler's previous turn.
    arrived: int = 0
    planned_jobs: int = 0
    """Jobs that were given their first segment tasks."""
    finished: int = 0
    wall_s: float = 0
    """The total wall-clock time of the finished tasks."""
    blocked_s: float = 0
    """The part of `wall_s` in which they could only wait for inference."""

    @property
    def outstanding(self) -> int:
        return self.queued + self.running + self.orphaned + self.unplanned_jobs


@dataclass(frozen=True)
class QueueStats:
    with_model: TaskStats = TaskStats()
    without_model: TaskStats = TaskStats()
    video_s: float = 0
    """The total length of the videos whose jobs succeeded since the previous turn."""

    @property
    def outstanding(self) -> int:
        return self.with_model.outstanding + self.without_model.outstanding
