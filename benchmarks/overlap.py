"""How busy a worker keeps its core while it waits for Triton. Exits with 1 if it misses a target.

A Triton on one CPU core is slower than the worker, and no overlap can make up for that. So its
answers are recorded, and then given again after a delay, as by a pool that has room to spare.
"""

import argparse
import asyncio
import multiprocessing
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from time import perf_counter
from unittest.mock import patch

from benchmarks.cost.measure import verdict
from tailslate.engine import scanner
from tailslate.engine.inference import pin_served
from tailslate.engine.planner import plan
from tailslate.engine.registry import Pipelines, load_pipelines, models_used
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tailslate_connector import TritonPool
from tailslate_models import LocalTriton, fetch

LEAST_BUSY = 0.85
SAMPLE_S = 0.02


class Replaying(TritonPool):
    def __init__(self, address: str, delay_s: float) -> None:
        super().__init__([address])
        self._delay_s, self._answers = delay_s, {}

    async def infer(self, model, tensors):
        key = hash((model, *(tensor.tobytes() for tensor in tensors.values())))
        if key in self._answers:
            await asyncio.sleep(self._delay_s)
        else:
            self._answers[key] = await super().infer(model, tensors)
        return self._answers[key]


async def _without_prefetch(reader, batches):
    for batch in batches:
        yield batch


# What each way of scanning replaces in the scanner. The first pass records the answers.
WAYS = {
    "Tailslate, with Triton on one CPU core": {},
    "No overlap": {"BATCHES_AT_ONCE": 1, "_prefetch": _without_prefetch},
    "One batch decoded ahead": {"BATCHES_AT_ONCE": 1},
    "Tailslate": {},
}


def _sample(pid: int, counts, stop) -> None:
    while not stop.wait(SAMPLE_S):
        with suppress(OSError):  # A thread has just ended.
            threads = Path(f"/proc/{pid}/task").glob("*/stat")
            states = [stat.read_text().rpartition(")")[2].split()[0] for stat in threads]
            counts["R" in states] += 1


@contextmanager
def idle_and_busy_counts() -> Iterator[list[int]]:
    """Samples whether a thread runs or is ready to. Unlike CPU time, that allows for other load."""
    context = multiprocessing.get_context("spawn")
    counts, stop = context.Array("i", 2), context.Event()
    sampler = context.Process(target=_sample, args=(os.getpid(), counts, stop), daemon=True)
    sampler.start()
    try:
        while not sum(counts) and sampler.is_alive():
            sampler.join(SAMPLE_S)
        yield counts
    finally:
        stop.set()
        sampler.join()


async def busy_share(film: Path, pipelines: Pipelines, connector: Replaying) -> float:
    """Scan the film's first segment in each way. Gives the last one's share of time at work."""
    observations = []
    async with connector:
        pins = await pin_served(connector, models_used(pipelines))
        for way, replaced in WAYS.items():
            with ExitStack() as stack:
                for attribute, value in replaced.items():
                    stack.enter_context(patch.object(scanner, attribute, value))
                source = stack.enter_context(FileSource(film))
                reader = stack.enter_context(Reader(source, probe(source)[0]))
                segment = plan(reader.video, pipelines, [])[0]
                counts, began = stack.enter_context(idle_and_busy_counts()), perf_counter()
                scan = await scanner.scan(reader, segment, pipelines, connector, pins)
                share, wall_s = counts[True] / sum(counts), perf_counter() - began
            print(f"| {way} | {share:.0%} | {wall_s:.1f} |", flush=True)
            observations.append(scan.observations)
    if any(each != observations[0] for each in observations):
        raise SystemExit("overlap changed the observations")
    return share


def main() -> bool:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.overlap", description=__doc__)
    parser.add_argument("film", type=Path, help="1080p, and at least a minute long")
    parser.add_argument("--pipelines", nargs="+", default=["text"])
    parser.add_argument("--delay-s", type=float, default=1, help="how long each call takes")
    asked = parser.parse_args()

    pipelines = load_pipelines(asked.pipelines)
    with LocalTriton(map(fetch, models_used(pipelines)), threads=1, follow=False) as triton:
        print("| Scanning | Core busy | Seconds |\n|---|---|---|")
        connector = Replaying(triton.address, asked.delay_s)
        share = asyncio.run(busy_share(asked.film, pipelines, connector))
    return verdict("share of the time that the core is busy", share, LEAST_BUSY, at_least=True)


if __name__ == "__main__":
    raise SystemExit(not main())
