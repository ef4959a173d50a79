"""What a task and a worker cost PostgreSQL and the services, with segments of next to no work."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import psycopg

from benchmarks.load.bench import Bench, await_jobs
from tests.servers import eventually
from tests.servers.pgbouncer import pgbouncer
from tests.services.pipelines import Rig

JOBS, SEGMENTS = 10, 60
WATCH_S = 20
POOL_SIZE = 20
BUSY, IDLE, SEGMENT = "a second, all in long tasks", "a second, all idle", "a segment"

Costs = dict[str, dict[str, float]]
"""CPU milliseconds, by what was measured and by the part that spent them."""


def compare(workers: int, baseline: str | None, pooled: bool) -> Iterator[str]:
    """One platform after another, each on servers of its own."""
    systems = {f"revision {baseline}": (baseline, False)} if baseline else {}
    systems |= {"direct": (None, False)} | ({"PgBouncer": (None, True)} if pooled else {})
    base: Costs = {}
    for name, (revision, is_pooled) in systems.items():
        with TemporaryDirectory() as folder, ExitStack() as stack:
            # Earlier revisions take more connections than PostgreSQL allows by default.
            bench = Bench(stack, Path(folder), revision, 30 + 8 * workers if revision else None)
            costs, notes = _measure(bench, workers, is_pooled)
        base = base or costs
        for what, parts in costs.items():
            ratio = parts["PostgreSQL"] / base[what]["PostgreSQL"]
            spent = "; ".join(f"{part} {ms:.1f}" for part, ms in parts.items())
            yield f"{name}, {workers} workers, CPU ms {what}: {spent} (PostgreSQL {ratio:.2f}x)"
        yield from (f"{name}: {note}" for note in notes)


def _measure(bench: Bench, count: int, is_pooled: bool) -> tuple[Costs, list[str]]:
    settings = bench.new_platform() | {"segment_s": 1}
    url = direct = settings["database_url"]
    parts = {"PostgreSQL": lambda: _cpu_s(bench.postgres.process.pid, children=True)}
    if is_pooled:
        pooler = bench.stack.enter_context(pgbouncer(bench.postgres, POOL_SIZE, forgetful=False))
        url, parts["PgBouncer"] = pooler.pooled(url), lambda: _cpu_s(pooler.process.pid)
    api = bench.start("api", settings, database_url=f"{url}?application_name=api")
    settings |= {"database_url": f"{url}?application_name=workers", "migrate": False}
    with ThreadPoolExecutor(8) as threads:
        workers = list(threads.map(lambda _: bench.start("worker", settings), range(count)))
    parts["the API"] = lambda: _cpu_s(api.process.pid)
    parts["the workers, less their decoders"] = lambda: sum(_cpu_s(w.process.pid) for w in workers)

    def cost(action: Callable[[], None], units: float) -> dict[str, float]:
        before = {name: read() for name, read in parts.items()}
        action()
        return {name: 1000 * (read() - before[name]) / units for name, read in parts.items()}

    def run_jobs(jobs: int) -> None:
        await_jobs(api, [api.client.submit(clip, pipelines=["rigged"]).id for _ in range(jobs)])

    costs, rig = {}, Rig(bench.folder / "rig")
    clip, second = str(bench.film(SEGMENTS)), str(bench.film(1))
    held = [api.client.submit(second, **rig.job("pause", at_s=0)) for _ in workers]
    eventually(lambda: len(set(rig.observers(0))) == count, timeout_s=600)
    time.sleep(WATCH_S / 2)  # So that each connection has prepared its statements.
    costs[BUSY] = cost(lambda: time.sleep(WATCH_S), WATCH_S)
    rig.go()
    await_jobs(api, [job.id for job in held])
    run_jobs(max(1, count // 10))  # The same, for the statements of a task.
    costs[IDLE] = cost(lambda: time.sleep(WATCH_S), WATCH_S)

    began = time.monotonic()
    costs[SEGMENT] = cost(lambda: run_jobs(JOBS), JOBS * SEGMENTS)
    rate = JOBS * SEGMENTS / (time.monotonic() - began)
    costs[f"{SEGMENT}, less the cost in long tasks"] = {
        part: ms - costs[BUSY][part] / rate for part, ms in costs[SEGMENT].items()
    }
    with psycopg.connect(direct) as connection:
        query = "SELECT application_name FROM pg_stat_activity WHERE datname = current_database()"
        open_ = Counter(name for (name,) in connection.execute(query) if name)
        lost, busy = connection.execute(
            "SELECT sum(losses), count(DISTINCT worker) FROM tasks"
        ).fetchone()
    return costs, [
        f"{rate:.0f} segments a second, by {busy} workers on one machine; {lost} attempts lost",
        f"connections to PostgreSQL: {dict(open_)}",
    ]


def _cpu_s(pid: int, children: bool = False) -> float:
    process = psutil.Process(pid)
    if not children:
        return sum(process.cpu_times()[:2])
    return sum(sum(each.cpu_times()[:4]) for each in [process, *process.children()])
