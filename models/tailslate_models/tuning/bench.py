"""Measures a served model with perf_analyzer."""

import base64
import csv
import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tailslate_models.checking.samples import Array, Samples
from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.tuning.tools import perf_analyzer


@dataclass(frozen=True)
class Load:
    """How perf_analyzer measures. It goes on until three windows agree within `stability`."""

    batch: int = 1
    """Items in each request."""
    concurrency: Sequence[int] = (1, 4, 16)
    requests: int = 50
    """In each window."""
    stability: int = 20
    """In percent."""


@dataclass(frozen=True)
class Speed:
    concurrency: int
    items_per_s: float
    p50_ms: float
    p99_ms: float


def bench(model: Model, samples: Samples, address: str, load: Load, cache_dir: Path) -> list[Speed]:
    """Throughput and latency at each concurrency, on the Triton at a gRPC address."""
    if load.batch > model.max_batch_size:
        raise ModelError(f"{model.id.name} takes batches of up to {model.max_batch_size}")
    program = perf_analyzer(cache_dir)
    with tempfile.TemporaryDirectory() as scratch:
        options = perf_options(samples, load, Path(scratch))
        command = [str(program), "-m", model.id.served_name, "-i", "grpc", "-u", address]
        command += ["-b", str(load.batch), *(f"--{key}={value}" for key, value in options.items())]
        return [_measure(command, n, Path(scratch, f"{n}.csv")) for n in load.concurrency]


def perf_options(samples: Samples, load: Load, folder: Path) -> dict[str, str | int]:
    """Write the samples as perf_analyzer reads them, and return its flags."""
    items = [
        {name: _content(array[0]) for name, array in item.items()} for item in samples.batches(1)
    ]
    (folder / "inputs.json").write_text(json.dumps({"data": items}))
    return {
        "input-data": str(folder / "inputs.json"),
        "measurement-mode": "count_windows",
        "measurement-request-count": load.requests,
        "stability-percentage": load.stability,
    }


def without_proxy() -> dict[str, str]:
    """Our environment for NVIDIA's tools, which would send even loopback through a proxy."""
    return {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}


def _content(item: Array) -> dict[str, object]:
    if item.dtype.kind == "U":
        return {"content": item.ravel().tolist(), "shape": item.shape}
    return {"b64": base64.b64encode(item.tobytes()).decode(), "shape": item.shape}


def _measure(command: list[str], concurrency: int, table: Path) -> Speed:
    result = subprocess.run(
        [*command, f"--concurrency-range={concurrency}", "-f", table],
        env=without_proxy(),
        capture_output=True,
        text=True,
        errors="replace",
    )
    rows = list(csv.DictReader(table.read_text().splitlines())) if table.exists() else []
    if result.returncode or not rows:
        said = (result.stderr.strip() or result.stdout.strip()).splitlines()
        advice = "; raise --stability or --requests" if "stable" in "".join(said) else ""
        raise ModelError(f"perf_analyzer failed: {' '.join(said[-2:])}{advice}")
    p50_us, p99_us = (float(rows[0][f"{each} latency"]) for each in ("p50", "p99"))
    return Speed(concurrency, float(rows[0]["Inferences/Second"]), p50_us / 1000, p99_us / 1000)
