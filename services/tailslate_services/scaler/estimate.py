"""What the observations so far say: how fast tasks arrive, and what one takes from each pool."""

import math
from dataclasses import dataclass, field
from typing import Self

from tailslate_services.scaler.snapshot import Observation, Work

# Until the first tasks finish. Wrong guesses last for one task's time.
GUESSED_TASK_S = 10.0
GUESSED_RATIO = 4.0
GUESSED_TASKS_PER_JOB = 4.0

# Holds many tasks, yet follows a new mix of jobs about as fast as a replica can start.
TASK_MEMORY_S = 180.0
# A video counts only when its job ends, so this has to span many jobs.
VIDEO_MEMORY_S = 3600.0
# The recent rate of arrivals looks back over this share of the smoothing time.
RECENT_SHARE = 0.05
# A recent rate this many standard errors from the average is a change, and not chance.
CHANGE_SIGMAS = 3.5
# Once recent arrivals have faded to less than this, and all is done, no more are expected.
QUIET_TASKS = 0.1


@dataclass(frozen=True)
class Mean:
    """An amount for each unit, in which old samples fade."""

    amount: float = 0
    units: float = 0

    def add(self, amount: float, units: float, keep: float) -> Self:
        # Only new units age the old ones, so a measurement outlasts any idle time.
        keep = keep if units else 1
        return type(self)(self.amount * keep + amount, self.units * keep + units)

    def value(self, guess: float = 0) -> float:
        return self.amount / self.units if self.units else guess


@dataclass(frozen=True)
class Rate:
    """Tasks a second: a long average, which starts afresh when the rate plainly changes."""

    average: Mean = Mean()
    recent: Mean = Mean()

    def add(self, tasks: int, elapsed_s: float, smoothing_s: float, job_size: float) -> Self:
        average = self.average.add(tasks, elapsed_s, math.exp(-elapsed_s / smoothing_s))
        recent = self.recent.add(
            tasks, elapsed_s, math.exp(-elapsed_s / (smoothing_s * RECENT_SHARE))
        )
        # Jobs come by chance and bring their tasks together, so the noise is that of counting jobs.
        pooled = (average.value() + recent.value()) / 2
        error = math.sqrt(pooled * job_size / recent.units)
        if abs(recent.value() - average.value()) > CHANGE_SIGMAS * error:
            average = recent = Mean(tasks, elapsed_s)
        return type(self)(average, recent)


@dataclass(frozen=True)
class Kind:
    """The tasks that use a model, or those that use none."""

    rate: Rate = Rate()
    tasks_per_job: Mean = Mean()
    working_s: Mean = Mean()
    blocked_s: Mean = Mean()
    replica_s: Mean = Mean()

    def add(
        self, work: Work, replica_s: float | None, elapsed_s: float, smoothing_s: float
    ) -> Self:
        keep = math.exp(-elapsed_s / TASK_MEMORY_S)
        tasks_per_job = self.tasks_per_job.add(work.arrived, work.planned_jobs, keep)
        return type(self)(
            self.rate.add(work.arrived, elapsed_s, smoothing_s, _job_size(tasks_per_job)),
            tasks_per_job,
            self.working_s.add(max(0, work.wall_s - work.blocked_s), work.finished, keep),
            self.blocked_s.add(work.blocked_s, work.finished, keep),
            self.replica_s
            if replica_s is None
            else self.replica_s.add(replica_s, work.finished, keep),
        )

    @property
    def slot_s(self) -> float:
        """How long a task would take if it never had to queue for Triton.

        Time blocked is left out, because more workers only lengthen it. The inference itself is
        left in, as far as it blocks, because no number of replicas shortens that.
        """
        unavoidable_s = min(self.blocked_s.value(), self.replica_s.value())
        return self.working_s.value(GUESSED_TASK_S) + unavoidable_s

    def arriving(self, work: Work) -> float:
        """The tasks a second that are to be expected."""
        if not work.outstanding and self.rate.recent.amount < QUIET_TASKS:
            return 0
        # One job makes no rate: the backlog answers for it.
        average = self.rate.average
        return Mean(max(0, average.amount - _job_size(self.tasks_per_job)), average.units).value()

    def backlog(self, work: Work) -> float:
        """The unfinished tasks, with those that unplanned jobs will bring."""
        planned = work.queued + work.running + work.orphaned
        return planned + work.unplanned_jobs * _job_size(self.tasks_per_job)


def _job_size(tasks_per_job: Mean) -> float:
    return max(1, tasks_per_job.value(GUESSED_TASKS_PER_JOB))


@dataclass(frozen=True)
class Usage:
    """The seconds of each pool that a second of video takes."""

    worker_s: float
    replica_s: float


@dataclass(frozen=True)
class Estimate:
    with_model: Kind = Kind()
    without_model: Kind = Kind()
    guessed_ratio: float = GUESSED_RATIO
    _video: tuple[Mean, ...] = field(default=(Mean(),) * 4, repr=False)

    def add(self, seen: Observation, elapsed_s: float, smoothing_s: float) -> Self:
        if seen.queue is None or elapsed_s <= 0:
            return self
        queue, ready = seen.queue, seen.triton.ready
        replica_s = seen.load.utilization * ready * elapsed_s if seen.load else None
        with_model = self.with_model.add(queue.with_model, replica_s, elapsed_s, smoothing_s)
        without_model = self.without_model.add(queue.without_model, None, elapsed_s, smoothing_s)

        slot_s = (
            queue.with_model.finished * with_model.slot_s
            + queue.without_model.finished * without_model.slot_s
        )
        amounts = (
            slot_s / queue.slots,
            queue.with_model.finished * with_model.replica_s.value(),
            seen.workers.desired * elapsed_s,
            seen.triton.desired * elapsed_s,
        )
        keep = math.exp(-elapsed_s / VIDEO_MEMORY_S)
        video = tuple(
            mean.add(amount, queue.video_s, keep)
            for mean, amount in zip(self._video, amounts, strict=True)
        )
        return type(self)(with_model, without_model, self.guessed_ratio, video)

    @property
    def used(self) -> Usage | None:
        """Time at work. `None` until a job has succeeded."""
        return _usage(*self._video[:2])

    @property
    def paid(self) -> Usage | None:
        """Time paid for: at work, idle or starting. `None` until a job has succeeded."""
        return _usage(*self._video[2:])


def _usage(workers: Mean, triton: Mean) -> Usage | None:
    return Usage(workers.value(), triton.value()) if workers.units else None
