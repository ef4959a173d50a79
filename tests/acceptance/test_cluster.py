"""The API and two workers, which share no disk, on PostgreSQL, MinIO, Kafka and two Tritons."""

import asyncio
import json
import signal
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack
from datetime import datetime, timedelta
from types import SimpleNamespace

import httpx
import obstore
import psutil
import pytest
from aiokafka import AIOKafkaConsumer
from obstore.store import S3Store

import tailslate
from tailslate_services.store.tables import now
from tests.servers import eventually, free_port
from tests.servers.kafka import kafka
from tests.servers.minio import minio
from tests.servers.postgres import postgres
from tests.servers.triton import metric, replica, toy_model
from tests.services.pipelines import Served
from tests.services.processes import REPOSITORY, run, service

SERVED = {"pipelines": ["served"]}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, clip):
    with ExitStack() as stack:
        database, s3, broker = (stack.enter_context(each()) for each in (postgres, minio, kafka))
        model = toy_model(tmp_path_factory.mktemp("model"))
        replicas = [stack.enter_context(replica([model])) for _ in range(2)]
        films = s3.new_bucket()
        settings = s3.settings | {
            "database_url": database.new_database(),
            "storage": f"s3://{s3.new_bucket()}",
            "allow_buckets": films,
            "allow_networks": "127.0.0.1",
            "triton": ",".join(each.address for each in replicas),
            "segment_s": 2,
            "kafka": broker.secure_bootstrap,
            "kafka_ca_file": broker.ca_file,
            "kafka_username": broker.username,
            "kafka_password": broker.password,
        }

        def start(command, **more):
            folder = tmp_path_factory.mktemp(command)
            return stack.enter_context(service(command, folder, **settings, **more))

        yield SimpleNamespace(
            database=database,
            s3=s3,
            films=films,
            broker=broker,
            replicas=replicas,
            api=start("api"),
            workers=[start("worker", worker_metrics_port=free_port()) for _ in range(2)],
            expected=tailslate.analyze(
                clip, {"served": Served()}, triton=settings["triton"]
            ).markers,
        )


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


async def consume(broker, jobs):
    """Each job's events up to its last, in the order in which they first came."""
    events = defaultdict(dict)
    unfinished = {job.id for job in jobs}
    options = {"bootstrap_servers": broker.bootstrap, "auto_offset_reset": "earliest"}
    async with asyncio.timeout(180), AIOKafkaConsumer("tailslate.events", **options) as consumer:
        while unfinished:
            message = await consumer.getone()
            event = json.loads(message.value)
            assert message.key.decode() == event["subject"]
            assert events[event["subject"]].setdefault(event["id"], event) == event
            if event["type"] == "tailslate.job.succeeded":
                unfinished.discard(event["subject"])
    return {job.id: list(events[job.id].values()) for job in jobs}


def assert_undisturbed(cluster, *jobs):
    assert [cluster.api.markers(job) for job in jobs] == [cluster.expected] * len(jobs)
    for job_id, events in asyncio.run(consume(cluster.broker, jobs)).items():
        assert events == [e.model_dump(mode="json") for e in cluster.api.client.events(job_id)]
        assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))
        kinds = [event["type"].rpartition(".")[2] for event in events]
        story = [kind for kind in kinds if kind not in {"progress", "waiting"}]
        assert story == ["submitted", "started", *["completed"] * 7, "succeeded"]


def test_jobs_from_every_source_share_the_workers_and_tell_kafka_in_order(cluster, clip):
    s3, client = cluster.s3, cluster.api.client
    keys = {"access_key_id": s3.access_key, "secret_access_key": s3.secret_key}
    bucket = S3Store(
        cluster.films,
        endpoint=s3.endpoint,
        region=s3.region,
        client_options={"allow_http": True},
        **keys,
    )
    for key in ("season/1.mp4", "season/2 b.mkv", "season/notes.txt"):
        bucket.put(key, clip.read_bytes())
    prefix = f"s3://{cluster.films}/season/"
    listed = run("submit", prefix, "-p", "served", api_url=cluster.api.url, **s3.settings)
    jobs = [client.job(job_id) for job_id in listed.stdout.split()]
    assert [job.name for job in jobs] == ["1.mp4", "2 b.mkv"], listed.stderr
    presigned = obstore.sign(bucket, "GET", "season/1.mp4", timedelta(hours=1))
    jobs += [client.submit(presigned, **SERVED), *(client.upload(clip, **SERVED) for _ in range(9))]

    assert_undisturbed(cluster, *jobs)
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


def test_a_killed_workers_segment_is_the_only_one_done_again(cluster, midway, rig):
    job, worker = midway
    eventually(lambda: cluster.api.metric('tailslate_tasks{state="queued"}') == 0)
    eventually(lambda: cluster.api.metric('tailslate_tasks{state="running"}') == 1)
    worker.kill()
    killed_at = now()
    rig.go()
    assert_undisturbed(cluster, job)
    assert [len(rig.observers(second)) for second in (3, 5, 7)] == [1, 2, 1]
    recoveries = [r for r in cluster.api.records() if "dead workers" in r["event"]]
    assert datetime.fromisoformat(recoveries[-1]["timestamp"]) - killed_at < timedelta(seconds=30)


def test_a_frozen_worker_that_wakes_changes_nothing_and_works_on(cluster, midway, rig, clip):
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
    assert_undisturbed(cluster, later, job)
    assert [record for record in worker.records() if record["level"] == "error"] == []


def test_a_worker_finishes_its_segment_after_sigterm(cluster, midway, rig):
    job, worker = midway
    process = worker.process
    process.terminate()
    rig.go()
    assert process.wait(120) == 0
    worker.kill()
    assert_undisturbed(cluster, job)
    assert len(rig.observers()) == 1


def test_a_job_ends_while_the_api_is_dead(cluster, midway, rig):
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
    assert_undisturbed(cluster, job)


def test_jobs_go_on_while_the_broker_is_dead_and_their_events_follow(cluster, midway, rig, clip):
    job, _ = midway
    cluster.broker.kill()
    rig.go()
    jobs = [job, cluster.api.client.upload(clip, **SERVED)]
    assert all(map(cluster.api.markers, jobs))
    assert cluster.api.metric("tailslate_outbox_events") > 0
    cluster.broker.start()
    assert_undisturbed(cluster, *jobs)
    eventually(lambda: cluster.api.metric("tailslate_outbox_events") == 0)


def test_a_job_outlasts_a_crash_of_the_database(cluster, midway, rig):
    job, worker = midway
    cluster.database.kill()
    rig.go()
    answer = cluster.api.http.get(f"/v1/jobs/{job.id}")
    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "2")
    assert cluster.api.metric("tailslate_database_up") == 0
    eventually(lambda: "waiting for the database" in worker.log.read_text())
    cluster.database.start()
    assert_undisturbed(cluster, job)
