"""Two pools that serve one queue, first come first served, in steps of 5 s.

It is a fluid model: a step may finish a fraction of a task.
A task holds a worker throughout, and a replica while it infers. Once the replicas' time in a step
is used up, the workers block. A member is paid for from the moment that it is asked for.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from benchmarks.scaling.workloads import (
    DECISION_INTERVAL_S,
    GPU_PRICE,
    HOUR_S,
    MAX_WORKERS,
    STEP_S,
    SWING,
    TASK_S,
    TRITON_START_S,
    WORKER_PRICE,
    WORKER_START_S,
    Arrivals,
)

# Every contender starts from the same sizes. This much time, for them to settle, is not scored.
WARM_UP_S = 1200


class SimulatedPool:
    def __init__(self, size: int, start_s: int) -> None:
        self.desired = self.ready = size
        self._start_s = start_s
        self._starting: deque[list[int]] = deque()

    def resize(self, size: int, now_s: int) -> None:
        if size > self.desired:
            self._starting.append([now_s + self._start_s, size - self.desired])
        # As in Kubernetes, members that are not ready are the first to go.
        excess = self.desired - size
        while excess > 0 and self._starting:
            cancelled = min(excess, self._starting[-1][1])
            excess -= cancelled
            self._starting[-1][1] -= cancelled
            if not self._starting[-1][1]:
                self._starting.pop()
        self.desired, self.ready = size, min(self.ready, size)

    def advance(self, now_s: int) -> None:
        while self._starting and self._starting[0][0] <= now_s:
            self.ready += self._starting.popleft()[1]


@dataclass(slots=True)
class Interval:
    """What a controller may look at: the steps since its last decision."""

    now_s: int
    steps: slice
    workers: SimulatedPool
    triton: SimulatedPool
    tasks: float
    model_tasks: float
    inference_s: float
    queueing_s: float
    """The workers' time in Triton's queues."""
    queued: float
    model_queued: float


Controller = Callable[[Interval], tuple[int, int]]


@dataclass(frozen=True)
class Outcome:
    cost_per_hour: float
    p95_wait_s: float
    workers: list[int]
    triton: list[int]

    @property
    def swings_per_hour(self) -> float:
        """The rate for whichever pool reverses its direction more often."""
        hours = len(self.workers) * DECISION_INTERVAL_S / HOUR_S
        return max(swings(self.workers), swings(self.triton)) / hours


def simulate(arrivals: Arrivals, controller: Controller, *, coupled: bool = False) -> Outcome:
    """With `coupled`, each worker is a GPU node of its own, and starts as slowly as Triton."""
    per_decision = DECISION_INTERVAL_S // STEP_S
    warm_up = WARM_UP_S // STEP_S
    first = round(1.2 * sum(arrivals.tasks[:warm_up]) * TASK_S / WARM_UP_S)
    workers = SimulatedPool(first, TRITON_START_S if coupled else WORKER_START_S)
    triton = SimulatedPool(first if coupled else first // 4, TRITON_START_S)
    tasks, model_tasks, inference = arrivals.tasks, arrivals.model_tasks, arrivals.inference_s
    steps = len(tasks)
    served_s = [steps * STEP_S + HOUR_S] * steps  # A job that is never served waits an hour more.
    worker_sizes, triton_sizes = [], []
    head, left = 0, 1.0  # The oldest step with arrivals still queued, and the share that is.
    queued = model_queued = 0.0

    for start in range(0, steps, per_decision):
        workers.advance(start * STEP_S)
        triton.advance(start * STEP_S)
        done = model_done = inferred_s = queueing_s = 0.0
        for step in range(start, start + per_decision):
            queued += tasks[step]
            model_queued += model_tasks[step]
            worker_s, replica_s = float(workers.ready * STEP_S), float(triton.ready * STEP_S)
            while head <= step:
                by_workers = worker_s / (tasks[head] * TASK_S) if tasks[head] else 1
                by_triton = replica_s / inference[head] if inference[head] else 1
                share = min(left, by_workers, by_triton)
                worker_s -= share * tasks[head] * TASK_S
                replica_s -= share * inference[head]
                done += share * tasks[head]
                model_done += share * model_tasks[head]
                inferred_s += share * inference[head]
                if share < left:
                    left -= share
                    queueing_s += min(worker_s, (queued - done) * STEP_S)
                    break
                served_s[head] = (step + 1) * STEP_S
                head, left = head + 1, 1.0
        queued, model_queued = queued - done, model_queued - model_done
        now_s = (start + per_decision) * STEP_S
        span = slice(start, start + per_decision)
        worker_count, replica_count = controller(
            Interval(
                now_s, span, workers, triton, done, model_done, inferred_s, queueing_s,
                queued, model_queued,
            )
        )  # fmt: skip
        workers.resize(min(worker_count, MAX_WORKERS), now_s)
        triton.resize(workers.desired if coupled else replica_count, now_s)
        if now_s >= WARM_UP_S:
            worker_sizes.append(workers.desired)
            triton_sizes.append(triton.desired)

    waits = np.repeat((served_s - np.arange(steps) * STEP_S)[warm_up:], arrivals.jobs[warm_up:])
    cost = np.mean(triton_sizes) * GPU_PRICE + (not coupled) * np.mean(worker_sizes) * WORKER_PRICE
    return Outcome(float(cost), float(np.percentile(waits, 95)), worker_sizes, triton_sizes)


def swings(sizes: list[int]) -> int:
    count, direction, low, high = 0, 0, sizes[0], sizes[0]
    for size in sizes:
        low, high = min(low, size), max(high, size)
        rose = direction <= 0 and size - low >= max(2, SWING * low)
        fell = direction >= 0 and high - size >= max(2, SWING * high)
        if rose or fell:
            count += direction != 0
            direction, low, high = 1 if rose else -1, size, size
    return count
