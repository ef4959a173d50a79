"""Jobs stream in through two APIs while every part of the cluster is killed or frozen.

`CHAOS_SEED` picks which faults coincide, on which processes, and for how long. `CHAOS_ROUNDS`, an
even number, is how many rounds of faults the full run has.
"""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import cycle
from random import Random

import httpx
import pytest

from tailslate_services.schemas.jobs import Job
from tests.chaos.cluster import running_cluster
from tests.chaos.faults import FAULTS
from tests.chaos.library import Library
from tests.films import film
from tests.servers import eventually

SEED = int(os.environ.get("CHAOS_SEED", "0"))
ROUNDS = int(os.environ.get("CHAOS_ROUNDS", "4"))
FULL = [pytest.mark.slow, pytest.mark.timeout(3600)]


@pytest.mark.parametrize(
    ("jobs", "count", "longest_fault_s", "built_in"),
    [
        pytest.param(20, 2, 3, False, id="short"),
        pytest.param(200, ROUNDS, 12, True, id="full", marks=FULL),
    ],
)
def test_every_job_ends_once_and_undisturbed(
    jobs, count, longest_fault_s, built_in, tmp_path_factory
):
    random, tmp_path = Random(SEED), tmp_path_factory.mktemp("clips")
    clips = [film(tmp_path / f"{seed}.mp4", seconds=12, seed=seed) for seed in range(3)]
    library = Library(tmp_path) if built_in else None
    models = library.models if library else ()
    with (
        running_cluster(tmp_path_factory.mktemp, 2, models) as cluster,
        ThreadPoolExecutor() as pool,
    ):
        for clip in clips:
            cluster.bucket.put(clip.name, clip.read_bytes())
        cluster.start_scalers()
        accepted = []
        for number, faults in enumerate(rounds(random, count)):
            print(time.strftime("%X"), *(fault.__name__ for fault in faults), flush=True)
            resize(cluster, 2 + number)
            if library:
                library.submit(partial(upload, cluster.apis))
            batch = {str(n): random.choice(clips) for n in range(number, jobs, count)}
            submitting = pool.submit(submit_all, cluster, batch, Random(random.random()))
            with ExitStack() as healing:
                side = random.randrange(2)
                for fault in faults:
                    time.sleep(random.uniform(0, 0.5))
                    healing.enter_context(fault(cluster, side))
                time.sleep(random.uniform(1, longest_fault_s))
            accepted += submitting.result()

        cluster.assert_undisturbed(accepted)
        resize(cluster, 2 + count)
        cluster.assert_scaled(2 + count)
        if library:
            library.assert_undisturbed(cluster)
        everything = [*(job for job, _ in accepted), *(library.jobs() if library else ())]
        assert {job.id for job in cluster.api.client.jobs()} == {job.id for job in everything}
        assert len({job.id for job, _ in accepted}) == jobs
        eventually(lambda: cluster.api.metric("tailslate_outbox_events") == 0)
        eventually(lambda: cluster.api.metric("tailslate_workers") == 2)
        records = [r for each in (*cluster.apis, *cluster.workers) for r in each.records()]
        assert any("dead workers" in record["event"] for record in records)
        assert [record for record in records if record["level"] == "error"] == []
        assert not any('"level": "error"' in each.log.read_text() for each in cluster.scalers)


def rounds(random, count):
    """The faults of each round. Every two rounds share out all the faults between them."""
    for _ in range(count // 2):
        some = random.sample(FAULTS, len(FAULTS) // 2)
        yield [fault for fault in FAULTS if fault in some]
        yield [fault for fault in FAULTS if fault not in some]


def resize(cluster, workers):
    body = {"policy": {"minimum": workers, "maximum": workers}}
    eventually(lambda: cluster.api.http.put("/v1/pools/workers", json=body).is_success)


def submit_all(cluster, batch, random):
    accepted = []
    for key, clip in batch.items():
        if random.random() < 0.5:
            body = {"files": {"file": clip.read_bytes()}, "data": {"pipelines": "served"}}
        else:
            body = {
                "json": {"source": f"s3://{cluster.films}/{clip.name}", "pipelines": ["served"]}
            }
        accepted.append((submit(random.sample(cluster.apis, 2), key, body), clip))
        time.sleep(random.uniform(0, 0.8))
    return accepted


def upload(apis, key, path, pipelines, options):
    form = {"pipelines": ",".join(pipelines), "options": json.dumps(options)}
    return submit(apis, key, {"files": {"file": path.read_bytes()}, "data": form})


def submit(apis, key, body):
    """As through a load balancer: a request that gets no answer is repeated on the other API."""
    turns = cycle(apis)

    def attempt():
        with suppress(httpx.TransportError):
            headers = {"Idempotency-Key": key}
            answer = next(turns).http.post("/v1/jobs", headers=headers, timeout=5, **body)
            assert answer.status_code in {202, 503}, answer.text
            return answer.is_success and Job.model_validate_json(answer.content)

    return eventually(attempt, timeout_s=300)
