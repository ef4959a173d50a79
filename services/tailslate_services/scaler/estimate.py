"""Running estimates of how fast tasks arrive, and of the time that each takes in each pool."""

import math
from dataclasses import dataclass, field
from typing import Self

from tailslate_services.scaler.snapshot import Snapshot
from tailslate_services.schemas.demand import TaskStats

# Used only until the first tasks finish, so a wrong guess is soon corrected.
GUESSED_TASK_S = 10.0
GUESSED_RATIO = 4.0
GUESSED_TASKS_PER_JOB = 4.0

# Long enough to average many tasks, yet it follows a new mix of jobs as fast as a replica starts.
TASK_AVERAGING_S = 180.0
# A video counts only when its job ends, so this has to span many jobs.
VIDEO_AVERAGING_S = 3600.0
# The recent rate of arrivals looks back over this share of the smoothing time.
RECENT_SHARE = 0.05
# A recent rate this many standard errors from the average is a change, and not chance.
CHANGE_SIGMAS = 3.5
# With no unfinished task, and recent arrivals decayed below this count, the rate is taken as zero.
QUIET_TASKS = 0.1


@dataclass(frozen=True)
class DecayingMean:
    """An amount per unit, such as seconds per task, in which old samples decay exponentially."""

    amount: float = 0
    units: float = 0

    def add(self, amount: float, units: float, decay: float) -> Self:
        # `decay` is the weight that old samples keep. It applies only when there are new units, so
        # that an idle period does not erase a measurement.
        decay = decay if units else 1
        return type(self)(self.amount * decay + amount, self.units * decay + units)

    def value(self, guess: float = 0) -> float:
        return self.amount / self.units if self.units else guess


@dataclass(frozen=True)
class ArrivalRate:
    """Tasks per second: a long average, which is reset when the rate changes significantly."""

    average: DecayingMean = DecayingMean()
    recent: DecayingMean = DecayingMean()

    def add(self, tasks: int, elapsed_s: float, smoothing_s: float, job_size: float) -> Self:
        average = self.average.add(tasks, elapsed_s, math.exp(-elapsed_s / smoothing_s))
        recent = self.recent.add(
            tasks, elapsed_s, math.exp(-elapsed_s / (smoothing_s * RECENT_SHARE))
        )
        # Jobs arrive as a Poisson process, so the variance of tasks grows with the job size.
        pooled = (average.value() + recent.value()) / 2
        error = math.sqrt(pooled * job_size / recent.units)
        if abs(recent.value() - average.value()) > CHANGE_SIGMAS * error:
            average = recent = DecayingMean(tasks, elapsed_s)
        return type(self)(average, recent)


@dataclass(frozen=True)
class TaskEstimate:
    """Estimates for one group of tasks: those that need a model, or those that need none."""

    rate: ArrivalRate = ArrivalRate()
    tasks_per_job: DecayingMean = DecayingMean()
    working_s: DecayingMean = DecayingMean()
    blocked_s: DecayingMean = DecayingMean()
    replica_s: DecayingMean = DecayingMean()

    def add(
        self, stats: TaskStats, replica_s: float | None, elapsed_s: float, smoothing_s: float
    ) -> Self:
        decay = math.exp(-elapsed_s / TASK_AVERAGING_S)
        tasks_per_job = self.tasks_per_job.add(stats.arrived, stats.planned_jobs, decay)
        return type(self)(
            self.rate.add(stats.arrived, elapsed_s, smoothing_s, _job_size(tasks_per_job)),
            tasks_per_job,
            self.working_s.add(max(0, stats.wall_s - stats.blocked_s), stats.finished, decay),
            self.blocked_s.add(stats.blocked_s, stats.finished, decay),
            self.replica_s
            if replica_s is None
            else self.replica_s.add(replica_s, stats.finished, decay),
        )

    @property
    def task_s(self) -> float:
        """How long a task would take if it never had to queue for Triton.

        Time in Triton's queue is left out, because more workers only lengthen it. Time blocked on
        the inference itself is included, because more replicas do not shorten it.
        """
        unavoidable_s = min(self.blocked_s.value(), self.replica_s.value())
        return self.working_s.value(GUESSED_TASK_S) + unavoidable_s

    def busy_s(self, stats: TaskStats) -> float:
        """As `task_s`, but the total of these very tasks, which may be far from the average."""
        unavoidable_s = min(stats.blocked_s, stats.finished * self.replica_s.value())
        return max(0, stats.wall_s - stats.blocked_s) + unavoidable_s

    def arriving(self, stats: TaskStats) -> float:
        """The expected arrivals, in tasks per second."""
        if not stats.outstanding and self.rate.recent.amount < QUIET_TASKS:
            return 0
        # One job alone is no evidence of a rate, so one job's tasks are left to the backlog.
        average = self.rate.average
        return DecayingMean(
            max(0, average.amount - _job_size(self.tasks_per_job)), average.units
        ).value()

    def backlog(self, stats: TaskStats) -> float:
        """The unfinished tasks, with those that unplanned jobs will bring."""
        planned = stats.queued + stats.running + stats.orphaned
        return planned + stats.unplanned_jobs * _job_size(self.tasks_per_job)


def _job_size(tasks_per_job: DecayingMean) -> float:
    return max(1, tasks_per_job.value(GUESSED_TASKS_PER_JOB))


@dataclass(frozen=True)
class Usage:
    """The worker-seconds and replica-seconds that a second of video takes."""

    worker_s: float
    replica_s: float


@dataclass(frozen=True)
class Estimate:
    with_model: TaskEstimate = TaskEstimate()
    without_model: TaskEstimate = TaskEstimate()
    guessed_ratio: float = GUESSED_RATIO
    _per_video_s: tuple[DecayingMean, ...] = field(default=(DecayingMean(),) * 4, repr=False)
    """Per second of video: the workers' and replicas' busy time, then their paid time."""

    def add(self, snapshot: Snapshot, elapsed_s: float, smoothing_s: float) -> Self:
        if snapshot.queue is None or elapsed_s <= 0:
            return self
        queue, ready = snapshot.queue, snapshot.triton.ready
        replica_s = snapshot.load.utilization * ready * elapsed_s if snapshot.load else None
        with_model = self.with_model.add(queue.with_model, replica_s, elapsed_s, smoothing_s)
        without_model = self.without_model.add(queue.without_model, None, elapsed_s, smoothing_s)

        usual_replica_s = queue.with_model.finished * with_model.replica_s.value()
        amounts = (
            with_model.busy_s(queue.with_model) + without_model.busy_s(queue.without_model),
            usual_replica_s if replica_s is None else replica_s,
            snapshot.workers.desired * elapsed_s,
            snapshot.triton.desired * elapsed_s,
        )
        decay = math.exp(-elapsed_s / VIDEO_AVERAGING_S)
        video = tuple(
            mean.add(amount, queue.video_s, decay)
            for mean, amount in zip(self._per_video_s, amounts, strict=True)
        )
        return type(self)(with_model, without_model, self.guessed_ratio, video)

    @property
    def used(self) -> Usage | None:
        """Busy time. `None` until a job has succeeded."""
        return _usage(*self._per_video_s[:2])

    @property
    def paid(self) -> Usage | None:
        """Time paid for: busy, idle or starting. `None` until a job has succeeded."""
        return _usage(*self._per_video_s[2:])


def _usage(workers: DecayingMean, triton: DecayingMean) -> Usage | None:
    return Usage(workers.value(), triton.value()) if workers.units else None
