"""Measures a served model with perf_analyzer."""

import base64
import csv
import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tailslate_models.checking.samples import Array, Samples
from tailslate_models.errors import ModelError
from tailslate_models.library import ModelLibrary
from tailslate_models.model import Model
from tailslate_models.tensorrt.gpu import find_gpu
from tailslate_models.triton.config import Placement
from tailslate_models.triton.install import find_triton
from tailslate_models.triton.placement import PlacementChooser, serving
from tailslate_models.tuning.tools import perf_analyzer


@dataclass(frozen=True)
class Workload:
    """The requests that perf_analyzer sends. It measures until three windows in a row agree."""

    items_per_request: int
    concurrencies: Sequence[int]
    requests_per_window: int
    stability_percent: int


@dataclass(frozen=True)
class BenchResult:
    concurrency: int
    items_per_s: float
    p50_ms: float
    p99_ms: float


def bench(
    library: ModelLibrary, model: Model, samples: Path, workload: Workload, address: str | None
) -> list[BenchResult]:
    """Measure each concurrency on the Triton at a gRPC address, or else on one started here."""
    if workload.items_per_request > model.max_batch_size:
        raise ModelError(f"{model.id.name} takes batches of up to {model.max_batch_size}")
    program = perf_analyzer(library.cache_dir)
    with ExitStack() as stack:
        if not address:
            triton = serving(place(library, model.parts()), library.cache_dir)
            address = stack.enter_context(triton).address
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        command = [str(program), "-m", model.id.served_name, "-i", "grpc", "-u", address]
        command += ["-b", str(workload.items_per_request)]
        command += [f"--{k}={v}" for k, v in perf_options(samples, workload, folder).items()]
        return [_measure(command, n, folder / f"{n}.csv") for n in workload.concurrencies]


def place(library: ModelLibrary, models: Iterable[Model]) -> dict[Model, Placement]:
    """The device and backend on which a replica on this machine would run each model."""
    choose = PlacementChooser(library.cache_dir, find_gpu())
    installation = find_triton(library.cache_dir)
    return {model: choose(model, installation) for model in models}


def perf_options(samples: Path, workload: Workload, folder: Path) -> dict[str, str | int]:
    """Write the samples into `folder` in perf_analyzer's format, and return its flags."""
    batches = Samples.load(samples).one_by_one()
    items = [{name: _to_json(array[0]) for name, array in batch.items()} for batch in batches]
    (folder / "inputs.json").write_text(json.dumps({"data": items}))
    return {
        "input-data": str(folder / "inputs.json"),
        "measurement-mode": "count_windows",
        "measurement-request-count": workload.requests_per_window,
        "stability-percentage": workload.stability_percent,
    }


def without_proxy() -> dict[str, str]:
    """The environment without proxy variables, which NVIDIA's tools apply even to loopback."""
    return {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}


def read_table(path: Path) -> list[dict[str, str]]:
    """The rows of a CSV file that one of NVIDIA's tools wrote. Empty if it wrote no file."""
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []


def _to_json(item: Array) -> dict[str, object]:
    if item.dtype.kind == "U":
        return {"content": item.ravel().tolist(), "shape": item.shape}
    return {"b64": base64.b64encode(item.tobytes()).decode(), "shape": item.shape}


def _measure(command: list[str], concurrency: int, table: Path) -> BenchResult:
    result = subprocess.run(
        [*command, f"--concurrency-range={concurrency}", "-f", table],
        env=without_proxy(),
        capture_output=True,
        text=True,
        errors="replace",
    )
    rows = read_table(table)
    if result.returncode or not rows:
        output = (result.stderr.strip() or result.stdout.strip()).splitlines()
        advice = "; raise --stability or --requests" if "stable" in "".join(output) else ""
        raise ModelError(f"perf_analyzer failed: {' '.join(output[-2:])}{advice}")
    p50_ms, p99_ms = (float(rows[0][f"{each} latency"]) / 1000 for each in ("p50", "p99"))
    return BenchResult(concurrency, float(rows[0]["Inferences/Second"]), p50_ms, p99_ms)
