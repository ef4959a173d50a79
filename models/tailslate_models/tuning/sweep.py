"""Runs Model Analyzer over a model's configurations, and reads its measurements."""

import hashlib
import json
import logging
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import astuple, dataclass, replace
from operator import itemgetter
from pathlib import Path

from filelock import FileLock

from tailslate_connector.in_process import usable_cores
from tailslate_models.errors import ModelError
from tailslate_models.library import ModelLibrary
from tailslate_models.model import Model, Precision
from tailslate_models.store.record import Record
from tailslate_models.triton.config import Placement
from tailslate_models.triton.repository import write_model
from tailslate_models.triton.server import LOOPBACK, PORT_KINDS, reserve_port
from tailslate_models.tuning.bench import Workload, perf_options, place, read_table, without_proxy
from tailslate_models.tuning.choice import Constraints, Measurement
from tailslate_models.tuning.tools import model_analyzer_python, perf_analyzer

_log = logging.getLogger("tailslate_models")


@dataclass(frozen=True)
class SearchSpace:
    """The configurations to try. The default configuration is tried as well."""

    instances: Sequence[int]
    max_batch_sizes: Sequence[int]
    """If empty: a quarter of the model's largest batch, that batch, and twice that."""
    workload: Workload


def tunable(record: Record) -> dict[Precision, Model]:
    """The models to measure: the original first, then each conversion that passed its check."""
    if record.current.steps:
        name = record.current.id.name
        raise ModelError(f"{name} is an ensemble; tune its models, then add it again")
    passed = [each.model for each in record.current_conversions().values() if each.passed]
    return {model.precision: model for model in [record.original, *passed]}


def apply(library: ModelLibrary, model: Model, best: Measurement) -> Model:
    """Make `model`, in the configuration of `best`, the next version."""
    tuned = replace(model, instances=best.instances, max_batch_size=best.max_batch_size)
    return library.store.append(tuned, f"tuned to {best.items_per_s:g} items/s", best.items_per_s)


def sweep(
    library: ModelLibrary,
    models: Mapping[Precision, Model],
    samples: Path,
    space: SearchSpace,
    constraints: Constraints,
    report: Path,
    afresh: bool,
) -> list[Measurement]:
    """Measure the precisions of one model, and leave Model Analyzer's reports in `report`.

    Unless `afresh`, earlier measurements with the same machine, samples and workload are reused.
    """
    placements, cache_dir = place(library, models.values()), library.cache_dir
    original = next(iter(placements))
    workload = astuple(replace(space.workload, concurrencies=()))
    key = repr((original.id.sha256, samples.name, workload, platform.node(), usable_cores()))
    folder = cache_dir / "tuning" / hashlib.sha256(key.encode()).hexdigest()[:16]
    python, perf = model_analyzer_python(cache_dir), perf_analyzer(cache_dir)
    try:
        with FileLock(folder / "lock"):
            for part in ("models", "export", *(["checkpoints"] if afresh else [])):
                shutil.rmtree(folder / part, ignore_errors=True)
            (folder / "export").mkdir()
            precisions, profiles = {}, {}
            for model, placement in placements.items():
                # The checkpoint identifies a model by name alone, so the name must be specific.
                device = "trt" if placement.engine else "gpu" if placement.gpu else "cpu"
                name = f"{model.precision}_{device}_b{model.max_batch_size}_{model.id.sha256[:8]}"
                write_model(folder / "models", model, placement, link=True, name=name)
                precisions[name] = model.precision
                profiles[name] = _profile(model, placement, space, constraints)
            config = _config(folder, cache_dir) | {
                "profile_models": profiles,
                "perf_analyzer_path": str(perf),
                "perf_analyzer_flags": perf_options(samples, space.workload, folder),
            }
            (folder / "config.yaml").write_text(json.dumps(config, indent=1))
            _run_analyzer(python, folder)
            shutil.copytree(folder / "export", report, dirs_exist_ok=True)
            return _read_measurements(folder, precisions)
    except OSError as error:
        raise ModelError(f"cannot tune {original.id.name}: {error}") from error


def _profile(
    model: Model, placement: Placement, space: SearchSpace, constraints: Constraints
) -> dict[str, object]:
    # An engine takes no larger batch than it was built for, and some graphs take only one item.
    cannot_grow = placement.engine or model.max_batch_size == 1
    usual, batch = model.max_batch_size, space.workload.items_per_request
    asked = space.max_batch_sizes or sorted({max(1, usual // 4), usual, 2 * usual})
    sizes = [size for size in asked if size <= usual or not cannot_grow]
    # Constraints only affect Model Analyzer's report. It takes integers, and no CPU memory limit.
    bounds = {
        "perf_latency_p99": {"max": constraints.max_p99_ms},
        "perf_throughput": {"min": constraints.min_throughput},
        "gpu_used_memory": {"max": constraints.max_memory_mb if placement.gpu else None},
    }
    given = {
        metric: {side: max(1, round(value))}
        for metric, bound in bounds.items()
        for side, value in bound.items()
        if value is not None
    }
    kind = "KIND_GPU" if placement.gpu else "KIND_CPU"
    return ({"constraints": given} if given else {}) | {
        "cpu_only": not placement.gpu,
        "parameters": {"batch_sizes": [batch], "concurrency": [*space.workload.concurrencies]},
        "model_config_parameters": {
            "instance_group": [{"kind": kind, "count": [*space.instances]}],
            "max_batch_size": [s for s in sizes if s >= batch] or [model.max_batch_size],
        },
    }


def _config(folder: Path, cache_dir: Path) -> dict[str, object]:
    # Model Analyzer starts a fresh Triton for each configuration, so their memory does not add up.
    command = [sys.executable, "-P", "-m", "tailslate_models.tuning.server", str(cache_dir)]
    (folder / "tritonserver").write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    (folder / "tritonserver").chmod(0o755)
    with ExitStack() as stack:  # Hold all three at once, so that they differ.
        grpc, http, metrics = [f"{LOOPBACK}:{reserve_port(stack, kind)}" for kind in PORT_KINDS]
    columns = ["model_name", "model_config_path", "instance_group", "max_batch_size", "concurrency"]
    columns += ["perf_throughput", "perf_latency_p99", "cpu_used_ram"]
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
        "inference_output_fields": columns,
        "gpu_output_fields": ["model_name", "model_config_path", "concurrency", "gpu_used_memory"],
    }


def _run_analyzer(python: Path, folder: Path) -> None:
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
            process.kill()  # Triton's supervisor notices, and stops Triton.
            raise
    if process.returncode:
        raise ModelError(f"Model Analyzer failed: {last}; see {log.name}")


def _read_measurements(folder: Path, precisions: Mapping[str, Precision]) -> list[Measurement]:
    results = folder / "export" / "results"
    run_of = itemgetter("Model Config Path", "Concurrency")
    gpu_memory = {
        run_of(row): row["GPU Memory Usage (MB)"]
        for row in read_table(results / "metrics-model-gpu.csv")
    }
    measurements = [
        Measurement(
            precision=precisions[row["Model"]],
            instances=int(row["Instance Group"].partition(":")[0]),
            max_batch_size=int(row["Max Batch Size"]),
            concurrency=int(row["Concurrency"]),
            items_per_s=float(row["Throughput (infer/sec)"]),
            p99_ms=float(row["p99 Latency (ms)"]),
            memory_mb=float(gpu_memory.get(run_of(row), row["RAM Usage (MB)"])),
        )
        for row in read_table(results / "metrics-model-inference.csv")
        if row["Model"] in precisions
    ]
    if not measurements:
        raise ModelError(f"Model Analyzer measured nothing; see {folder / 'analyzer.log'}")
    return measurements
