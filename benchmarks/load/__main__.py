"""Prints each measure as it is taken. Name some to take only those."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.load import latency, memory, throughput
from benchmarks.load.bench import running_bench

ON_ONE_BENCH = {
    "latency": latency.submit_and_status,
    "upload": memory.large_upload,
    "films": memory.long_film,
    "jobs": memory.many_jobs,
}
MEASURES = ["throughput", *ON_ONE_BENCH]

parser = argparse.ArgumentParser("python -m benchmarks.load", description=__doc__)
parser.add_argument("measures", nargs="*", help=", ".join(MEASURES))
parser.add_argument("--workers", type=int, default=4, help="for throughput; each takes 250 MB")
parser.add_argument("--baseline", help="for throughput: a git revision to measure first")
parser.add_argument("--pgbouncer", action="store_true", help="for throughput: measure that too")
asked = parser.parse_args()


def lines_of(name: str) -> Iterator[str]:
    if name == "throughput":
        yield from throughput.compare(asked.workers, asked.baseline, asked.pgbouncer)
        return
    with tempfile.TemporaryDirectory() as folder, running_bench(Path(folder)) as bench:
        yield from ON_ONE_BENCH[name](bench)


if unknown := set(asked.measures) - set(MEASURES):
    parser.error(f"no measure is named {unknown.pop()!r}; choose from {', '.join(MEASURES)}")
for name in asked.measures or MEASURES:
    for line in lines_of(name):
        print(f"{name}: {line}", flush=True)
