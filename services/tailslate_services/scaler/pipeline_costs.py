"""What an hour of 1080p video costs each built-in pipeline, for planning with no platform.

docs/scaling.md says where each comes from. `python -m benchmarks.load.pipelines` measures a film.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Cost(NamedTuple):
    """CPU seconds for an hour of video."""

    worker_s: float
    inference_s: float


MEASURED = {
    "credits": Cost(4.2, 8.0),
    "shots": Cost(900, 0),
    "cues": Cost(1020, 230),
    "text": Cost(580, 1360),
    "labels": Cost(160, 380),
    "index": Cost(160, 380),
}
_DECODE_S = 560
"""Decoding every frame."""

# An assumption, as no GPU has been measured. The core that was measured runs SigLIP at about 80
# GFLOPS, and fifty times that is half of a T4's peak in FP32.
GPU_SPEEDUP = 50.0


def cost_of(pipelines: Iterable[str]) -> Cost:
    """A job's pipelines share their decoding, so together they pay for one full decode at most."""
    # `index` and `labels` share their embeddings too.
    costs = [MEASURED[name] for name in {"labels" if p == "index" else p for p in pipelines}]
    decode_s = min(_DECODE_S, sum(cost.worker_s for cost in costs))
    other_s = sum(max(0, cost.worker_s - _DECODE_S) for cost in costs)
    return Cost(decode_s + other_s, sum(cost.inference_s for cost in costs))
