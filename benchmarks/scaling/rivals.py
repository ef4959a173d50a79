"""The rivals. Each is tuned afresh for each workload, with hindsight, to a given p95 wait."""

import math
import random
from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product

from benchmarks.scaling.simulation import Interval, Outcome, SimulatedPool, simulate
from benchmarks.scaling.workloads import DECISION_INTERVAL_S, MAX_WORKERS, TASK_S, Arrivals

Parameters = dict[str, float]

_WORKER_RANGES = {
    "cpu": (0.2, 0.9),
    "window_s": (0, 900),
    "minimum": (1, MAX_WORKERS),
    "tolerance": (0, 0.1),
}
_TRITON_RANGES = {
    "triton_cpu": (0.2, 1),
    "triton_window_s": (0, 900),
    "triton_minimum": (1, MAX_WORKERS / 3),
}


@dataclass(frozen=True)
class Tuned:
    outcome: Outcome
    parameters: Parameters


class CpuAutoscaler:
    """The rule of Kubernetes' HorizontalPodAutoscaler, with no limit on growth and no lag."""

    def __init__(self, target: float, window_s: float, tolerance: float, minimum: float) -> None:
        self._target, self._window_s, self._tolerance = target, window_s, tolerance
        self._minimum = max(1, round(minimum))
        self._recent: deque[tuple[int, int]] = deque()

    def size(self, pool: SimulatedPool, busy_s: float, now_s: int) -> int:
        needed = busy_s / DECISION_INTERVAL_S / self._target
        wanted = math.ceil(needed)
        # Pods that are starting count as idle, which may hold back growth but causes no shrinking.
        if pool.ready * (1 - self._tolerance) <= needed <= pool.desired * (1 + self._tolerance):
            wanted = pool.desired
        recent = self._recent
        while recent and recent[-1][1] <= wanted:
            recent.pop()
        recent.append((now_s, wanted))
        while now_s - recent[0][0] > self._window_s:
            recent.popleft()
        return max(self._minimum, wanted, min(pool.desired, recent[0][1]))


def autoscaled(
    arrivals: Arrivals, wait_s: float, workers_per_gpu: int | None, trials: int
) -> Tuned:
    """Each pool by its own CPU use; or, given a ratio, the workers so and the GPUs in step."""

    def run(parameters: Parameters) -> Outcome:
        def autoscaler(prefix: str) -> CpuAutoscaler:
            cpu, window_s, minimum = (
                parameters[prefix + k] for k in ("cpu", "window_s", "minimum")
            )
            return CpuAutoscaler(cpu, window_s, parameters["tolerance"], minimum)

        workers = autoscaler("")
        triton = autoscaler("" if workers_per_gpu else "triton_")

        def control(last: Interval) -> tuple[int, int]:
            cpu_s = last.tasks * TASK_S - last.inference_s
            size = min(MAX_WORKERS, workers.size(last.workers, cpu_s, last.now_s))
            if workers_per_gpu:
                return size, math.ceil(size / workers_per_gpu)
            # In the rival's favour, Triton's CPU use is taken to mirror its GPU's exactly.
            return size, triton.size(last.triton, last.inference_s, last.now_s)

        return simulate(arrivals, control, coupled=workers_per_gpu == 1)

    ranges = _WORKER_RANGES | ({} if workers_per_gpu else _TRITON_RANGES)
    return _search(run, ranges, wait_s, trials)


def fixed(arrivals: Arrivals, wait_s: float, workers_per_gpu: int | None) -> Tuned:
    """The cheapest sizes that never change, in the given ratio or in any."""

    def run(workers: int, replicas: int) -> Tuned:
        outcome = simulate(arrivals, lambda _: (workers, replicas), coupled=workers_per_gpu == 1)
        return Tuned(outcome, {"workers": workers, "replicas": replicas})

    def least(sized: Callable[[int], Tuned]) -> Tuned:
        sizes = range(MAX_WORKERS)
        return sized(
            bisect_left(sizes, True, 1, key=lambda n: sized(n).outcome.p95_wait_s <= wait_s)
        )

    if workers_per_gpu:
        return least(lambda n: run(n, math.ceil(n / workers_per_gpu)))
    fewest = least(lambda n: run(n, MAX_WORKERS)).parameters["workers"]
    counts = [min(MAX_WORKERS, round(fewest * more)) for more in (1, 1.02, 1.04, 1.06, 1.1)]
    tried = [least(partial(run, workers)) for workers in counts]
    return best([*tried, fixed(arrivals, wait_s, 4)], wait_s)


def best(tried: list[Tuned], wait_s: float) -> Tuned:
    """The cheapest that waits no longer than `wait_s`, or else the one that waits least."""
    return min(tried, key=lambda t: (max(t.outcome.p95_wait_s, wait_s), t.outcome.cost_per_hour))


def _search(
    run: Callable[[Parameters], Outcome],
    ranges: dict[str, tuple[float, float]],
    wait_s: float,
    trials: int,
) -> Tuned:
    """Try a spread of plain settings, then ever smaller random changes to the most promising."""
    draw = random.Random(0)
    tried = []
    for cpu, window_s in product((0.3, 0.4, 0.5, 0.6, 0.66, 0.72), (60, 180)):
        plain = {
            "cpu": cpu,
            "triton_cpu": cpu / 0.75,
            "window_s": window_s,
            "triton_window_s": window_s,
        }
        parameters = {name: plain.get(name, low) for name, (low, _) in ranges.items()}
        tried.append(Tuned(run(parameters), parameters))
    for trial in range(trials):
        # The penalty for too long a wait starts low, so the search can cross the limit.
        done = trial / trials
        parameters = dict(
            min(reversed(tried), key=partial(_score, wait_s, 0.3 * 10**done)).parameters
        )
        for name in draw.sample(list(ranges), draw.randint(1, 3)):
            low, high = ranges[name]
            spread = 0.3 * 0.1**done * (parameters[name] + (high - low) / 10)
            parameters[name] = min(max(draw.gauss(parameters[name], spread), low), high)
        tried.append(Tuned(run(parameters), parameters))
    return best(tried, wait_s)


def _score(wait_s: float, strictness: float, tried: Tuned) -> float:
    lateness = max(1, tried.outcome.p95_wait_s / wait_s)
    return math.log(tried.outcome.cost_per_hour) + strictness * math.log(lateness)
