"""A process for each segment, the same sampling against Triton, and Tailslate's defaults."""

import sys
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from math import ceil
from pathlib import Path

import matplotlib.pyplot as plt

from benchmarks.cost.film import TAIL_S
from benchmarks.cost.measure import family_cpu_s, run, verdict
from tailslate.engine.planner import SEGMENT_S
from tailslate.media.probe import probe
from tailslate.media.source import FileSource
from tailslate_models import LocalTriton, fetch
from tailslate_models.builtin.catalog import standard_models

NAMES = ("A process for each segment", "Long-lived Triton", "Tailslate")
_WORKER = [sys.executable, "-m", "benchmarks.cost.worker"]


@dataclass(frozen=True)
class Cost:
    worker_s: float
    inference_s: float
    loads: float
    sent_bytes: float

    def __mul__(self, factor: float) -> "Cost":
        return Cost(*(value * factor for value in astuple(self)))


def compare(films: Sequence[Path], sampled_segments: int, plot: Path | None) -> bool:
    """The first film is the feature, on which the target is judged."""
    with LocalTriton(map(fetch, standard_models()), threads=1, follow=False) as triton:
        costs = [_costs(film, triton, sampled_segments) for film in films]
    for film, row in zip(films, costs, strict=True):
        print(f"\n{film.name}")
        print("| | Worker CPU s | Inference CPU s | Model loads | MB sent | Workers a replica |")
        for name, cost in zip(NAMES, row, strict=True):
            ratio = f"{cost.worker_s / cost.inference_s:.2f}" if cost.sent_bytes else "none"
            cells = f"{cost.worker_s:.1f} | {cost.inference_s:.1f} | {cost.loads:.0f}"
            print(f"| {name} | {cells} | {cost.sent_bytes / 1e6:.0f} | {ratio} |")
    if plot:
        _plot(costs[0], plot)
    _, dense, ours = costs[0]
    saving = dense.inference_s / ours.inference_s
    return verdict("inference of one frame a second over ours", saving, 20, at_least=True)


def _costs(film: Path, triton: LocalTriton, sampled: int) -> tuple[Cost, Cost, Cost]:
    with FileSource(film) as source:
        video, _ = probe(source)
    end_s = video.seconds(video.span.end)
    tail_s = min(TAIL_S, end_s)
    sampled = min(sampled, ceil(tail_s / SEGMENT_S))
    starts = [end_s - tail_s + tail_s * place / sampled for place in range(sampled)]
    scale = tail_s / sum(min(SEGMENT_S, end_s - start) for start in starts)

    alone = [run([*_WORKER, film, "-", start]) for start in starts]
    inference_s = sum(ran.json()["inference_s"] for ran in alone)
    coupled = Cost(sum(ran.cpu_s for ran in alone) - inference_s, inference_s, 2 * sampled, 0)

    def served(*starts: float) -> Cost:
        before_s = family_cpu_s(triton.pid)
        ran = run([*_WORKER, film, triton.address, *starts])
        return Cost(ran.cpu_s, family_cpu_s(triton.pid) - before_s, 0, ran.json()["sent_bytes"])

    return coupled * scale, served(*starts) * scale, served()


def _plot(costs: Sequence[Cost], path: Path) -> None:
    figure, axes = plt.subplots(figsize=(7, 2.2), layout="constrained")
    workers = [cost.worker_s for cost in costs]
    axes.barh(NAMES, workers, color="#94a3b8", label="Reading and decoding")
    inference = [cost.inference_s for cost in costs]
    bars = axes.barh(NAMES, inference, left=workers, color="#0f766e", label="Inference")
    axes.bar_label(
        bars, [f"{a + b:.0f}" for a, b in zip(workers, inference, strict=True)], padding=4
    )
    axes.invert_yaxis()
    axes.set_xlabel("CPU seconds for one 90-minute 1080p film")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=110)
