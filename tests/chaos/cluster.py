"""APIs and two workers, which share no disk, on PostgreSQL, MinIO, Kafka and two Tritons."""

import asyncio
import json
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from itertools import pairwise

from aiokafka import AIOKafkaConsumer
from obstore.store import S3Store

import tailslate
from tests.servers import eventually, free_port, kubernetes
from tests.servers.kafka import kafka
from tests.servers.minio import minio
from tests.servers.postgres import postgres
from tests.servers.triton import replica, toy_model
from tests.services.pipelines import Served
from tests.services.processes import service
from tests.services.scaler.namespace import Namespace, ScalerProcess


@contextmanager
def running_cluster(new_folder, apis=1, models=()):
    with ExitStack() as stack:
        yield Cluster(stack, new_folder, apis, models)


class Cluster:
    def __init__(self, stack, new_folder, apis, models):
        self._stack, self._new_folder = stack, new_folder
        self.database, self.s3, self.broker = (
            stack.enter_context(each()) for each in (postgres, minio, kafka)
        )
        s3, broker, model = self.s3, self.broker, toy_model(new_folder("model"))
        self.replicas = [
            stack.enter_context(replica([model, *models], grpc_port=free_port())) for _ in range(2)
        ]
        self.films = s3.new_bucket()
        self.bucket = S3Store(
            self.films,
            endpoint=s3.endpoint,
            region=s3.region,
            access_key_id=s3.access_key,
            secret_access_key=s3.secret_key,
            client_options={"allow_http": True},
        )
        self.settings = s3.settings | {
            "database_url": self.database.new_database(),
            "storage": f"s3://{s3.new_bucket()}",
            "allow_buckets": self.films,
            "allow_networks": "127.0.0.1",
            "triton": ",".join(each.address for each in self.replicas),
            "segment_s": 2,
            "kafka": broker.secure_bootstrap,
            "kafka_ca_file": broker.ca_file,
            "kafka_username": broker.username,
            "kafka_password": broker.password,
        }

        def start(command, **more):
            folder = new_folder(command)
            return stack.enter_context(service(command, folder, **self.settings, **more))

        self.apis = [start("api") for _ in range(apis)]
        self.api = self.apis[0]
        self.workers = [start("worker", worker_metrics_port=free_port()) for _ in range(2)]

    def start_scalers(self):
        """Their pools have no nodes to run on, so the jobs stay with our own two workers."""
        self.namespace = Namespace(self._stack.enter_context(kubernetes.cluster()))
        settings = {"database_url": self.settings["database_url"], "scale_interval_s": 1}
        self.scalers = [
            ScalerProcess(self._new_folder("scaler"), self.namespace, **settings) for _ in range(2)
        ]
        for scaler in self.scalers:
            self._stack.callback(scaler.kill)
            scaler.start()

    def assert_undisturbed(self, clips):
        """Takes pairs of a job of the pipeline `served`, and its 12-second clip."""
        expected = {
            clip: tailslate.analyze(clip, {"served": Served()}, triton=self.settings["triton"])
            for clip in {clip for _, clip in clips}
        }
        for job, clip in clips:
            assert self.api.markers(job) == expected[clip].markers
        consuming = self._consume(
            {job.id for job, _ in clips}, lambda event: event["type"] == "tailslate.job.succeeded"
        )
        for job_id, events in asyncio.run(consuming).items():
            assert events == [e.model_dump(mode="json") for e in self.api.client.events(job_id)]
            assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))
            kinds = [event["type"].rpartition(".")[2] for event in events]
            story = [kind for kind in kinds if kind not in {"progress", "waiting"}]
            assert story == ["submitted", "started", *["completed"] * 7, "succeeded"]

    def assert_scaled(self, workers):
        """The pool has this size, and Kafka has told of every step to it."""
        eventually(lambda: len(self.namespace.pods("workers")) == workers)
        found = asyncio.run(self._consume({"workers"}, lambda e: e["data"]["size"] == workers))
        events = found["workers"]
        assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))
        steps = [event["data"] for event in events]
        assert all(one["size"] == later["previous_size"] for one, later in pairwise(steps))

    async def _consume(self, subjects, is_last):
        """Each subject's events up to its last, in the order in which they first came."""
        events, unfinished = defaultdict(dict), set(subjects)
        options = {"bootstrap_servers": self.broker.bootstrap, "auto_offset_reset": "earliest"}
        async with asyncio.timeout(180), AIOKafkaConsumer("tailslate.events", **options) as topic:
            while unfinished:
                message = await topic.getone()
                event = json.loads(message.value)
                assert message.key.decode() == event["subject"]
                assert events[event["subject"]].setdefault(event["id"], event) == event
                if event["subject"] in unfinished and is_last(event):
                    unfinished.remove(event["subject"])
        return {subject: list(events[subject].values()) for subject in subjects}
