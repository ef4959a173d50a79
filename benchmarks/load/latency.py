"""How a long queue and a long history slow the API."""

import time
from collections import defaultdict
from collections.abc import Iterator
from random import Random

import numpy as np
import psycopg

from benchmarks.load.bench import Bench, await_jobs

SYSTEMS = {"empty": (0, 0), "queue": (10_000, 0), "queue and history": (10_000, 100_000)}
"""How many jobs are queued, and how many have finished."""
ROUNDS, WARM_UP = 1000, 50

# Each table that a job has rows in: which rows those are, and the columns that must be unique.
_TICKETS = "workflow_uuid IN (SELECT ticket FROM tasks WHERE job_id = %(job)s)"
_ROWS = {
    "jobs": ("id = %(job)s", ["id", "idempotency_key"]),
    "tasks": ("job_id = %(job)s", ["job_id", "ticket"]),
    "events": ("job_id = %(job)s", ["job_id"]),
    "results": ("job_id = %(job)s", ["job_id"]),
    "dbos.workflow_status": (_TICKETS, ["workflow_uuid"]),
}


def submit_and_status(bench: Bench) -> Iterator[str]:
    request = {"source": str(bench.film(2)), "pipelines": ["shots"]}
    systems = {name: _seeded(bench, request, *sizes) for name, sizes in SYSTEMS.items()}
    random, times = Random(0), defaultdict(list)

    def timed(name, operation, method, url, **body):
        began = time.perf_counter()
        answer = systems[name][0].http.request(method, url, **body).raise_for_status()
        times[operation, name].append(1000 * (time.perf_counter() - began))
        return answer.json()["id"]

    for _ in range(WARM_UP + ROUNDS):  # In turns, so that the machine's noise hits all alike.
        for name in random.sample(list(systems), len(systems)):
            api, seeded = systems[name]
            new = timed(name, "submit", "POST", "/v1/jobs", json=request)
            timed(name, "status", "GET", f"/v1/jobs/{random.choice(seeded or [new])}")
            api.client.delete(new)  # So that the empty system stays empty.

    for operation in ("submit", "status"):
        base = np.percentile(times[operation, "empty"][WARM_UP:], 99)
        for name in systems:
            p50, p99 = np.percentile(times[operation, name][WARM_UP:], [50, 99])
            yield f"{operation}, {name}: p50 {p50:.1f} ms, p99 {p99:.1f} ms ({p99 / base:.2f}x)"


def _seeded(bench: Bench, request: dict, queued: int, finished: int):
    """An API, and the ids of the jobs that it has."""
    settings = bench.new_platform()
    api = bench.start("api", settings)
    with psycopg.connect(settings["database_url"], autocommit=True) as connection:
        if finished:
            worker = bench.start("worker", settings)
            await_jobs(api, [job_id := api.client.submit(**request).id])
            worker.stop()
            _multiply(connection, job_id, finished)
        if queued:
            _multiply(connection, api.client.submit(**request).id, queued)
        connection.execute("VACUUM ANALYZE")
        connection.execute("CHECKPOINT")
        return api, [job_id for (job_id,) in connection.execute("SELECT id FROM jobs")]


def _multiply(connection: psycopg.Connection, job_id: str, count: int) -> None:
    """Copy a real job's rows, until there are `count` such jobs."""
    for table, (condition, unique) in _ROWS.items():
        columns = [each.name for each in connection.execute(f"TABLE {table} LIMIT 0").description]
        values = ", ".join(f"{each} || n" if each in unique else each for each in columns)
        connection.execute(
            f"INSERT INTO {table} SELECT {values} "
            f"FROM {table}, generate_series(2, {count}) AS n WHERE {condition}",
            {"job": job_id},
        )
