"""The API and two workers, which share no disk, on PostgreSQL, MinIO, Kafka and two Tritons."""

import signal
import subprocess
import sys
from datetime import datetime, timedelta

import httpx
import obstore
import psutil
import pytest

from tailslate_services.db.tables import now
from tests.chaos.cluster import running_cluster
from tests.servers import eventually
from tests.servers.triton import metric
from tests.services.processes import REPOSITORY, run

SERVED = {"pipelines": ["served"]}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp) as running:
        yield running


@pytest.fixture
def assert_undisturbed(cluster, clip):
    return lambda *jobs: cluster.assert_undisturbed([(job, clip) for job in jobs])


@pytest.fixture
def midway(cluster, clip, rig):
    """A job that is held up in one of its segments, with the worker that has that segment."""
    job = cluster.api.client.upload(clip, **rig.job("pause", "served"))
    worker = psutil.Process(*eventually(rig.observers)).ppid()
    eventually(lambda: cluster.api.client.job(job.id).progress > 0)
    yield job, next(each for each in cluster.workers if each.process.pid == worker)
    rig.go()
    for each in (cluster.database, cluster.s3, cluster.broker, cluster.api, *cluster.workers):
        each.start()


def test_jobs_from_every_source_share_the_workers_and_tell_kafka_in_order(
    cluster, clip, assert_undisturbed
):
    s3, bucket, client = cluster.s3, cluster.bucket, cluster.api.client
    for key in ("season/1.mp4", "season/2 b.mkv", "season/notes.txt"):
        bucket.put(key, clip.read_bytes())
    prefix = f"s3://{cluster.films}/season/"
    listed = run("submit", prefix, "-p", "served", api_url=cluster.api.url, **s3.settings)
    jobs = [client.job(job_id) for job_id in listed.stdout.split()]
    assert [job.name for job in jobs] == ["1.mp4", "2 b.mkv"], listed.stderr
    presigned = obstore.sign(bucket, "GET", "season/1.mp4", timedelta(hours=1))
    jobs += [client.submit(presigned, **SERVED), *(client.upload(clip, **SERVED) for _ in range(9))]

    assert_undisturbed(*jobs)
    assert all(metric(each, "nv_inference_count") for each in cluster.replicas)
    for worker in cluster.workers:
        url = f"http://127.0.0.1:{worker.settings['worker_metrics_port']}/metrics"
        assert 'activity="inference_wait"' in httpx.get(url, trust_env=False).text
        assert not worker.settings["data_dir"].exists()


def test_the_example_consumer_prints_a_jobs_markers(cluster, clip):
    cluster.api.client.upload(clip, name="An example", pipelines=["shots"])
    command = [sys.executable, REPOSITORY / "examples" / "consumer.py", cluster.broker.bootstrap]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as consumer:
        try:
            assert "An example: shot at 00:00:02:00\n" in consumer.stdout
        finally:
            consumer.kill()


def test_a_killed_workers_segment_is_the_only_one_done_again(
    cluster, midway, rig, assert_undisturbed
):
    job, worker = midway
    eventually(lambda: cluster.api.metric('tailslate_tasks{state="queued"}') == 0)
    eventually(lambda: cluster.api.metric('tailslate_tasks{state="running"}') == 1)
    worker.kill()
    killed_at = now()
    rig.go()
    assert_undisturbed(job)
    assert [len(rig.observers(second)) for second in (3, 5, 7)] == [1, 2, 1]
    recoveries = [r for r in cluster.api.records() if "dead workers" in r["event"]]
    assert datetime.fromisoformat(recoveries[-1]["timestamp"]) - killed_at < timedelta(seconds=30)


def test_a_frozen_worker_that_wakes_changes_nothing_and_works_on(
    cluster, midway, rig, clip, assert_undisturbed
):
    job, worker = midway
    worker.process.send_signal(signal.SIGSTOP)
    try:
        rig.go()
        eventually(lambda: len(rig.observers()) == 2)
        cluster.api.markers(job)
    finally:
        worker.process.send_signal(signal.SIGCONT)
    next(other for other in cluster.workers if other is not worker).stop()
    later = cluster.api.client.upload(clip, **SERVED)
    assert_undisturbed(later, job)
    assert [record for record in worker.records() if record["level"] == "error"] == []


def test_a_worker_finishes_its_segment_after_sigterm(cluster, midway, rig, assert_undisturbed):
    job, worker = midway
    process = worker.process
    process.terminate()
    rig.go()
    assert process.wait(120) == 0
    worker.kill()
    assert_undisturbed(job)
    assert len(rig.observers()) == 1


def test_a_job_ends_while_the_api_is_dead(cluster, midway, rig, assert_undisturbed):
    job, _ = midway
    cluster.api.kill()
    rig.go()
    eventually(
        lambda: any(
            (record["event"], record.get("job_id")) == ("concluded", job.id)
            for worker in cluster.workers
            for record in worker.records()
        )
    )
    cluster.api.start()
    assert_undisturbed(job)


def test_jobs_go_on_while_the_broker_is_dead_and_their_events_follow(
    cluster, midway, rig, clip, assert_undisturbed
):
    job, _ = midway
    cluster.broker.kill()
    rig.go()
    jobs = [job, cluster.api.client.upload(clip, **SERVED)]
    assert all(map(cluster.api.markers, jobs))
    assert cluster.api.metric("tailslate_outbox_events") > 0
    cluster.broker.start()
    assert_undisturbed(*jobs)
    eventually(lambda: cluster.api.metric("tailslate_outbox_events") == 0)


def test_a_job_outlasts_a_crash_of_the_database(cluster, midway, rig, assert_undisturbed):
    job, worker = midway
    cluster.database.kill()
    rig.go()
    answer = cluster.api.http.get(f"/v1/jobs/{job.id}")
    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "2")
    assert cluster.api.metric("tailslate_database_up") == 0
    eventually(lambda: "waiting for the database" in worker.log.read_text())
    cluster.database.start()
    assert_undisturbed(job)
