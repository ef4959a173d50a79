"""What the platform adds to `analyze`, and what a second worker gives."""

import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cost.measure import TAILSLATE, family_cpu_s, run, verdict
from tests.servers import eventually
from tests.services.processes import service


def overhead(videos: Sequence[Path]) -> bool:
    """`up` counts from when it is ready; `analyze` counts its start-up, once for the batch."""
    alone_s = run([TAILSLATE, "analyze", *videos, "--format", "json", "-o", "-"]).cpu_s
    with TemporaryDirectory() as folder, service("up", Path(folder), workers=2, replicas=1) as up:
        eventually(lambda: up.http.get("/v1/models").json()["problem"] is None)
        eventually(lambda: up.metric("tailslate_workers") == 2)
        ready_s = family_cpu_s(up.process.pid)
        for job in [up.client.upload(video) for video in videos]:
            up.markers(job)
        platform_s = family_cpu_s(up.process.pid) - ready_s
    print(
        f"CPU seconds for {len(videos)} videos: analyze {alone_s:.1f}, up {platform_s:.1f}", end=""
    )
    print(f", after {ready_s:.1f} to start")
    return verdict("up over analyze, CPU", platform_s / alone_s, 1.25)


def second_worker(video: Path) -> bool:
    """Wall time, so this needs two idle cores."""
    wall_s = {}
    for workers in (1, 2):
        settings = {"workers": workers, "replicas": 0, "allow_folders": video.resolve().parent}
        with TemporaryDirectory() as folder, service("up", Path(folder), **settings) as up:
            eventually(lambda up=up, count=workers: up.metric("tailslate_workers") == count)
            began = time.perf_counter()
            up.markers(up.client.submit(str(video.resolve()), pipelines=["shots"]))
            wall_s[workers] = time.perf_counter() - began
    print(f"shots: {wall_s[1]:.1f} s on one worker, {wall_s[2]:.1f} s on two")
    return verdict("speed-up from a second worker", wall_s[1] / wall_s[2], 1.7, at_least=True)
