"""Has Model Analyzer sweep a model's configurations, and reads what it measured."""

import csv
import hashlib
import json
import logging
import os
import platform
import shlex
import shutil
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from tailslate_models.checking.samples import Samples
from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.triton.config import Placement
from tailslate_models.triton.repository import write_model
from tailslate_models.triton.server import LOOPBACK
from tailslate_models.tuning.bench import Load, perf_options, without_proxy
from tailslate_models.tuning.choice import Limits, Measurement
from tailslate_models.tuning.tools import model_analyzer_python, perf_analyzer

_log = logging.getLogger("tailslate_models")


@dataclass(frozen=True)
class Space:
    """What to try. The default configuration is tried as well."""

    instances: Sequence[int]
    max_batch_sizes: Sequence[int]
    """If empty, a quarter of the model's own, its own, and twice that."""
    load: Load


def sweep(
    placements: Mapping[Model, Placement],
    samples: Path,
    space: Space,
    limits: Limits,
    *,
    cache_dir: Path,
    report: Path,
    afresh: bool = False,
) -> list[Measurement]:
    """Measure the precisions of one model, and leave Model Analyzer's reports in `report`.

    What was measured on this machine before, with these inputs, is taken from the checkpoint.
    """
    original = next(iter(placements))
    load = replace(space.load, concurrency=())
    key = repr((original.id.sha256, samples.name, load, platform.node(), os.cpu_count()))
    folder = cache_dir / "tuning" / hashlib.sha256(key.encode()).hexdigest()[:16]
    python, perf = model_analyzer_python(cache_dir), perf_analyzer(cache_dir)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            for part in ("models", "export", *(["checkpoints"] if afresh else [])):
                shutil.rmtree(folder / part, ignore_errors=True)
            (folder / "export").mkdir()
            models, profiles = {}, {}
            for model, placement in placements.items():
                # The name is all that the checkpoint knows of a model, so it says what runs.
                where = "trt" if placement.engine else "gpu" if placement.gpu else "cpu"
                name = f"{model.precision}_{where}_b{model.max_batch_size}_{model.id.sha256[:8]}"
                write_model(folder / "models", model, placement, link=True, name=name)
                models[name] = model
                profiles[name] = _profile(model, placement, space, limits)
            config = _config(folder, cache_dir) | {
                "profile_models": profiles,
                "perf_analyzer_path": str(perf),
                "perf_analyzer_flags": perf_options(Samples.load(samples), space.load, folder),
            }
            (folder / "config.yaml").write_text(json.dumps(config, indent=1))
            _run(python, folder)
            shutil.copytree(folder / "export", report, dirs_exist_ok=True)
            return _measurements(folder, models)
    except OSError as error:
        raise ModelError(f"cannot tune {original.id.name}: {error}") from error


def _profile(model: Model, placement: Placement, space: Space, limits: Limits) -> dict[str, object]:
    # An engine takes no larger batch than it was built for, and some graphs take only one item.
    fixed = placement.engine or model.max_batch_size == 1
    usual = model.max_batch_size
    asked = space.max_batch_sizes or sorted({max(1, usual // 4), usual, 2 * usual})
    sizes = [size for size in asked if size <= usual or not fixed]
    # These shape its report only. It takes whole numbers, and no limit on the CPU's memory.
    constraints = {
        "perf_latency_p99": {"max": limits.max_p99_ms},
        "perf_throughput": {"min": limits.min_throughput},
        "gpu_used_memory": {"max": limits.max_memory_mb if placement.gpu else None},
    }
    given = {
        metric: {side: max(1, round(value))}
        for metric, bound in constraints.items()
        for side, value in bound.items()
        if value is not None
    }
    kind = "KIND_GPU" if placement.gpu else "KIND_CPU"
    return ({"constraints": given} if given else {}) | {
        "cpu_only": not placement.gpu,
        "parameters": {"batch_sizes": [space.load.batch], "concurrency": [*space.load.concurrency]},
        "model_config_parameters": {
            "instance_group": [{"kind": kind, "count": [*space.instances]}],
            "max_batch_size": [s for s in sizes if s >= space.load.batch] or [model.max_batch_size],
        },
    }


def _config(folder: Path, cache_dir: Path) -> dict[str, object]:
    # Model Analyzer starts a fresh Triton for each configuration, so their memory does not add up.
    command = [sys.executable, "-P", "-m", "tailslate_models.tuning.server", str(cache_dir)]
    (folder / "tritonserver").write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    (folder / "tritonserver").chmod(0o755)
    with ExitStack() as stack:
        holders = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(3)]
        grpc, http, metrics = (f"{LOOPBACK}:{holder.getsockname()[1]}" for holder in holders)
    columns = ["model_name", "model_config_path", "instance_group", "max_batch_size", "concurrency"]
    return {
        "model_repository": str(folder / "models"),
        "checkpoint_directory": str(folder / "checkpoints"),
        "export_path": str(folder / "export"),
        "output_model_repository_path": str(folder / "variants"),
        "override_output_model_repository": True,
        "triton_server_path": str(folder / "tritonserver"),
        "triton_output_path": str(folder / "triton.log"),
        "triton_grpc_endpoint": grpc,
        "triton_http_endpoint": http,
        "triton_metrics_url": f"http://{metrics}/metrics",
        "collect_cpu_metrics": True,
        "skip_detailed_reports": True,
        "inference_output_fields": [
            *columns,
            "perf_throughput",
            "perf_latency_p99",
            "cpu_used_ram",
        ],
        "gpu_output_fields": ["model_name", "model_config_path", "concurrency", "gpu_used_memory"],
    }


def _run(python: Path, folder: Path) -> None:
    launcher = Path(__file__).with_name("launcher.py")
    with (
        (folder / "analyzer.log").open("w", buffering=1) as log,
        subprocess.Popen(
            [python, "-P", "-u", launcher, "profile", "-f", "config.yaml"],
            cwd=folder,
            env=without_proxy(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process,
    ):
        assert process.stdout
        last = ""
        try:
            for line in process.stdout:
                log.write(line)
                last = line.strip()[:200] or last
                if "concurrency=" in line:
                    _log.info("%s", line.partition("] ")[2].strip())
        except BaseException:
            process.kill()  # Triton's supervisor sees that, and clears up.
            raise
    if process.returncode:
        raise ModelError(f"Model Analyzer failed: {last}; see {log.name}")


def _measurements(folder: Path, models: Mapping[str, Model]) -> list[Measurement]:
    def rows(kind: str) -> list[dict[str, str]]:
        table = folder / "export" / "results" / f"metrics-model-{kind}.csv"
        return list(csv.DictReader(table.read_text().splitlines())) if table.exists() else []

    on_gpu = {
        (row["Model Config Path"], row["Concurrency"]): row["GPU Memory Usage (MB)"]
        for row in rows("gpu")
    }
    measurements = [
        Measurement(
            precision=models[row["Model"]].precision,
            instances=int(row["Instance Group"].partition(":")[0]),
            max_batch_size=int(row["Max Batch Size"]),
            concurrency=int(row["Concurrency"]),
            items_per_s=float(row["Throughput (infer/sec)"]),
            p99_ms=float(row["p99 Latency (ms)"]),
            memory_mb=float(
                on_gpu.get((row["Model Config Path"], row["Concurrency"]), row["RAM Usage (MB)"])
            ),
        )
        for row in rows("inference")
        if row["Model"] in models
    ]
    if not measurements:
        raise ModelError(f"Model Analyzer measured nothing; see {folder / 'analyzer.log'}")
    return measurements
