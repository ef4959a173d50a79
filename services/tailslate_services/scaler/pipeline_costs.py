"""What an hour of 1080p video costs each built-in pipeline, for planning with no platform.

`python -m benchmarks.load.pipelines` measures the table, and docs/benchmarks.md explains it.
"""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).with_suffix(".csv")
DECODE = "decode"
"""The row for decoding every frame, and doing nothing else."""

# An assumption, as no GPU has been measured. The core that was measured runs SigLIP at about 150
# GFLOPS, and this many times that is half of a T4's peak in FP32.
GPU_SPEEDUP = 27.0


class Cost(NamedTuple):
    """For an hour of video. The seconds are CPU time."""

    worker_s: float
    inference_s: float
    read_mb: float
    sent_mb: float


def read_table(path: Path) -> dict[str, Cost]:
    _, *rows = csv.reader(path.read_text().splitlines())
    return {name: Cost(*map(float, figures)) for name, *figures in rows}


MEASURED = read_table(TABLE)
_DECODING = MEASURED.pop(DECODE)


def cost_of(pipelines: Iterable[str]) -> Cost:
    """A job's pipelines share their reading and decoding, so they pay for all of it only once."""
    names = set(pipelines)
    if "labels" in names:  # It makes the embeddings that `index` needs.
        names.discard("index")
    costs = [MEASURED[name] for name in sorted(names)]
    return Cost(
        worker_s=_shared([cost.worker_s for cost in costs], _DECODING.worker_s),
        inference_s=sum(cost.inference_s for cost in costs),
        read_mb=_shared([cost.read_mb for cost in costs], _DECODING.read_mb),
        sent_mb=sum(cost.sent_mb for cost in costs),
    )


def _shared(amounts: list[float], whole: float) -> float:
    """The total, if each amount up to `whole` is part of the same work."""
    return min(whole, sum(amounts)) + sum(max(0, amount - whole) for amount in amounts)
