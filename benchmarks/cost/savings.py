"""The CPU time of `text`, `cues` and `labels` on one film, beside that of the first release."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cost.measure import TAILSLATE, cold_cache, run, verdict
from tests.services.processes import checked_out

FIRST_RELEASE = "4a2fcc0"
TARGETS = {"text": 0.4, "cues": 0.4, "labels": 0.8}


def savings(film: Path, pipelines: Sequence[str]) -> bool:
    met = []
    with TemporaryDirectory() as folder:
        first = os.pathsep.join(map(str, checked_out(FIRST_RELEASE, Path(folder, "code"))))
        cache = cold_cache(Path(folder, "cache"))
        for name in pipelines:
            command = [
                TAILSLATE,
                "analyze",
                film,
                "-p",
                name,
                "--format=json",
                "--cache-dir",
                cache,
            ]
            then, now = run(["env", f"PYTHONPATH={first}", *command]), run(command)
            for label, ran in (FIRST_RELEASE, then), ("today", now):
                print(f"{name}, {label}: {ran.cpu_s:.1f} CPU s,", ran.json()["stats"], flush=True)
            ratio = now.cpu_s / then.cpu_s
            met.append(verdict(f"{name} over {FIRST_RELEASE}, CPU", ratio, TARGETS[name]))
    return all(met)
