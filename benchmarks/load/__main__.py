"""Prints each measure as it is taken. Name some to take only those."""

import sys
import tempfile
from pathlib import Path

from benchmarks.load import latency, memory, throughput
from benchmarks.load.bench import running_bench

MEASURES = {
    "throughput": throughput.tasks,
    "latency": latency.submit_and_status,
    "upload": memory.large_upload,
    "films": memory.long_film,
    "jobs": memory.many_jobs,
}

if unknown := set(sys.argv[1:]) - MEASURES.keys():
    sys.exit(f"no measure is named {unknown.pop()!r}; choose from {', '.join(MEASURES)}")
for name in sys.argv[1:] or MEASURES:
    with tempfile.TemporaryDirectory() as folder, running_bench(Path(folder)) as bench:
        for line in MEASURES[name](bench):
            print(f"{name}: {line}", flush=True)
