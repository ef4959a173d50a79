"""Whether memory grows with the number of jobs, a film's length or an upload's size. For Linux."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.load.bench import Bench, await_jobs
from tests.servers.triton import replica, toy_model
from tests.services.processes import Service


def many_jobs(bench: Bench) -> Iterator[str]:
    triton = bench.stack.enter_context(replica([toy_model(bench.folder)]))
    settings, clip = bench.new_platform() | {"triton": triton.address}, bench.film(2)
    api, worker = bench.start("api", settings), bench.start("worker", settings)
    for done in range(100, 501, 100):
        jobs = [api.client.upload(clip, pipelines=["shots", "served"]) for _ in range(100)]
        await_jobs(api, [job.id for job in jobs])
        yield f"the worker holds {_mebibytes(worker, 'VmRSS')} MiB after {done} jobs"


def long_film(bench: Bench) -> Iterator[str]:
    settings = bench.new_platform()
    api = bench.start("api", settings)
    for minutes in (9, 90):
        worker = bench.start("worker", settings)
        await_jobs(api, [api.client.upload(bench.film(60 * minutes), pipelines=["shots"]).id])
        yield f"the worker peaks at {_mebibytes(worker, 'VmHWM')} MiB for {minutes} minutes"
        worker.stop()


def large_upload(bench: Bench) -> Iterator[str]:
    for name, storage in {"S3": {}, "a folder": {"storage": bench.folder / "storage"}}.items():
        api = bench.start("api", bench.new_platform() | storage)
        for megabytes in (1, 200, 2000):
            with (path := bench.folder / "zeros.mp4").open("wb") as file:
                file.truncate(megabytes * 10**6)
            api.client.upload(path, pipelines=["shots"])
            yield f"the API peaks at {_mebibytes(api, 'VmHWM')} MiB for {megabytes} MB to {name}"


def _mebibytes(service: Service, field: str) -> int:
    """Summed over the service and its children."""
    processes = [service.process, *service.family()]
    statuses = "".join(Path(f"/proc/{each.pid}/status").read_text() for each in processes)
    return sum(map(int, re.findall(rf"{field}:\s+(\d+)", statuses))) // 1024
