"""What a task and a worker cost PostgreSQL and the services, with segments of next to no work."""

import time
from collections.abc import Callable, Iterator

import psutil
import psycopg

from benchmarks.load.bench import Bench, await_jobs
from tests.servers import eventually
from tests.services.pipelines import Rig

WORKERS, JOBS, SEGMENTS = 4, 20, 60
WATCH_S = 20


def tasks(bench: Bench) -> Iterator[str]:
    settings, clip = bench.new_platform() | {"segment_s": 1}, str(bench.film(SEGMENTS))
    api = bench.start("api", settings)
    workers = [bench.start("worker", settings) for _ in range(WORKERS)]
    parts = {
        "PostgreSQL": lambda: _cpu_s(bench.postgres.process.pid, children=True),
        "the API": lambda: _cpu_s(api.process.pid),
        "the workers, less their decoders": lambda: sum(_cpu_s(w.process.pid) for w in workers),
    }

    def cost(action: Callable[[], None], units: float) -> str:
        before = {name: read() for name, read in parts.items()}
        action()
        spent = {name: 1000 * (read() - before[name]) / units for name, read in parts.items()}
        return "; ".join(f"{name} {ms:.1f}" for name, ms in spent.items())

    def run_jobs() -> None:
        await_jobs(api, [api.client.submit(clip, pipelines=["rigged"]).id for _ in range(JOBS)])

    rig = Rig(bench.folder / "rig")
    held = [api.client.submit(clip, **rig.job("pause")) for _ in workers]
    eventually(lambda: len(rig.observers()) == WORKERS, timeout_s=600)
    watch = cost(lambda: time.sleep(WATCH_S), WATCH_S)
    yield f"CPU ms a second, with {WORKERS} workers in long tasks: {watch}"
    rig.go()
    await_jobs(api, [job.id for job in held])
    watch = cost(lambda: time.sleep(WATCH_S), WATCH_S)
    yield f"CPU ms a second, with {WORKERS} idle workers: {watch}"

    began = time.monotonic()
    yield f"CPU ms a segment: {cost(run_jobs, JOBS * SEGMENTS)}"
    rate = JOBS * SEGMENTS / (time.monotonic() - began)
    yield f"{rate:.0f} segments a second, all on one machine"
    with psycopg.connect(settings["database_url"]) as connection:
        others = "SELECT FROM pg_stat_activity WHERE datname = current_database()"
        yield f"{connection.execute(others).rowcount - 1} connections, of the API and the workers"


def _cpu_s(pid: int, children: bool = False) -> float:
    process = psutil.Process(pid)
    if not children:
        return sum(process.cpu_times()[:2])
    return sum(sum(each.cpu_times()[:4]) for each in [process, *process.children()])
