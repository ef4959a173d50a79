"""CPU time and memory of whole processes, start-up included."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from tailslate_models import default_cache_dir, fetch
from tailslate_models.builtin.catalog import standard_models

TAILSLATE = Path(sys.executable).with_name("tailslate")


@dataclass(frozen=True)
class Ran:
    cpu_s: float
    wall_s: float
    peak_bytes: int
    output: str

    def json(self) -> dict:
        return json.loads(self.output)


def run(command: Sequence[object]) -> Ran:
    began = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    wall_s = time.perf_counter() - began
    return Ran(usage.ru_utime + usage.ru_stime, wall_s, usage.ru_maxrss * 1024, output)


def cold_cache(folder: Path) -> Path:
    """A cache folder with the models in it, but no artefact that would spare an analysis."""
    for name in standard_models():
        fetch(name)
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "models").exists():
        (folder / "models").symlink_to(default_cache_dir() / "models")
    return folder


def family_cpu_s(pid: int) -> float:
    """The CPU time so far of a running process and its descendants, ended ones included."""
    parent = psutil.Process(pid)
    return sum(sum(p.cpu_times()[:4]) for p in [parent, *parent.children(recursive=True)])


def verdict(name: str, value: float, target: float, *, at_least: bool = False) -> bool:
    met = value >= target if at_least else value <= target
    bound = "at least" if at_least else "at most"
    print(f"{name}: {value:.3g} (target: {bound} {target:.3g}){'' if met else '  MISSED'}")
    return met
