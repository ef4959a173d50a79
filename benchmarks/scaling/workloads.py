"""The loads, the machines and the targets. These are fixed first; the policy is tuned after."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

HOUR_S = 3600
STEP_S = 5
DECISION_INTERVAL_S = 15
WORKER_START_S = 30
TRITON_START_S = 120
MAX_WORKERS = 1000
# Dollars an hour: half of a CPU node, and a GPU node.
WORKER_PRICE = 0.1664 / 2
GPU_PRICE = 0.752

# Under steady load, our cost over that of the best fixed sizes.
MAX_STEADY_COST = 1.15
# A swing is a reversal of direction by a tenth of the pool, and by at least two members.
SWING = 0.1
# Three rises and falls an hour. The bursty load itself has one.
MAX_SWINGS_PER_HOUR = 6

# A job has 1 to 59 tasks. Each holds a worker for 10 s, of which a part is spent in Triton.
MAX_TASKS = 59
TASK_S = 10.0
# That part, for a job with no model, with light models and with heavy ones.
INFERENCE_S = np.array([0.0, 1.5, 5.5])
# Shares of those kinds. The usual mix needs exactly four workers to a replica, which is the best
# case for the rival that fixes that ratio.
USUAL = (0.175, 0.509375, 0.315625)
LIGHT = (0.5, 0.45, 0.05)
HEAVY = (0.05, 0.2, 0.75)


@dataclass(frozen=True)
class Arrivals:
    """What arrives in each step."""

    jobs: list[int]
    model_jobs: list[int]
    tasks: list[int]
    model_tasks: list[int]
    inference_s: list[float]


@dataclass(frozen=True)
class Workload:
    name: str
    hours: int
    busy_workers: Callable[[Array], Array]
    """From the time in hours to the mean number of workers that arrivals would keep busy."""
    mixes: tuple[tuple[float, float, float], ...] = (USUAL,)
    """These follow one another, for equal times."""

    def arrivals(self, seed: int) -> Arrivals:
        """Jobs arrive as a Poisson process."""
        random = np.random.default_rng([seed, *self.name.encode()])
        steps = self.hours * HOUR_S // STEP_S
        job_s = TASK_S * (1 + MAX_TASKS) / 2
        mean_jobs = self.busy_workers(np.arange(steps) * STEP_S / HOUR_S) * STEP_S / job_s
        mix = np.array(self.mixes)[np.arange(steps) * len(self.mixes) // steps]
        jobs = random.poisson(mean_jobs[:, None] * mix)
        sizes = random.integers(1, MAX_TASKS + 1, jobs.sum())
        cells = np.repeat(np.arange(jobs.size), jobs.ravel())
        tasks = np.bincount(cells, sizes, jobs.size).astype(int).reshape(jobs.shape)
        return Arrivals(
            jobs.sum(1).tolist(),
            jobs[:, 1:].sum(1).tolist(),
            tasks.sum(1).tolist(),
            tasks[:, 1:].sum(1).tolist(),
            (tasks @ INFERENCE_S).tolist(),
        )


WORKLOADS = (
    Workload("steady", 6, lambda hour: np.full_like(hour, 300)),
    # Eight times the load for a quarter of each hour.
    Workload("bursty", 6, lambda hour: np.where((hour % 1 >= 0.5) & (hour % 1 < 0.75), 800, 100)),
    Workload("daily", 24, lambda hour: 500 - 400 * np.cos(2 * np.pi * hour / 24)),
    Workload("changing mix", 6, lambda hour: np.full_like(hour, 400), (USUAL, LIGHT, HEAVY) * 2),
)
