"""Probes and Prometheus metrics. They need no key, and reveal nothing about any one job."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import Literal, get_args

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, REGISTRY, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tailslate_services.api.platform import Platform, ThePlatform
from tailslate_services.db import jobs, outbox, workers
from tailslate_services.db.engine import OUTAGES
from tailslate_services.db.tables import UNFINISHED_TASK_STATES, now
from tailslate_services.db.tasks import backlog
from tailslate_services.runtime.gauges import gauge, gauge_by
from tailslate_services.schemas.jobs import Document, Status
from tailslate_services.schemas.models import ReplicaState

router = APIRouter(tags=["monitoring"])

_REQUESTS = Histogram(
    "tailslate_http_request_seconds",
    "Time until the API began its answer.",
    ["operation", "status"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 60),
)


class Health(Document):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def check_health() -> Health:
    """The process answers."""
    return Health()


@router.get("/readyz")
def check_readiness(platform: ThePlatform) -> Health:
    """The database answers too, so jobs can be submitted. They wait for workers and Triton."""
    workers.alive(platform.db)
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
async def get_metrics(platform: ThePlatform) -> Response:
    """The platform's metrics, for Prometheus."""
    ours = _PlatformMetrics(platform, await platform.models.replicas())
    text = await run_in_threadpool(lambda: generate_latest(REGISTRY) + generate_latest(ours))
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


class TimeRequests:
    """Middleware that measures the time until each response starts."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.monotonic()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                operation = getattr(scope.get("route"), "name", "other")
                _REQUESTS.labels(operation, message["status"]).observe(time.monotonic() - began)
            await send(message)

        await self._app(scope, receive, timed)


class _PlatformMetrics(Collector):
    """Gauges for the whole platform, so every API process reports the same values."""

    def __init__(self, platform: Platform, replicas: list[ReplicaState]) -> None:
        self._platform, self._replicas = platform, replicas

    def collect(self) -> Iterator[Metric]:
        try:
            stored = list(self._from_database())
        except OUTAGES:
            stored = []
        yield from stored
        yield gauge("database_up", "Whether the database answers.", bool(stored))
        if (models := self._platform.models).uses_triton:
            yield gauge("triton_up", "Whether some Triton replica answers.", not models.problem)
            yield self._served_models()

    def _served_models(self) -> Metric:
        family = GaugeMetricFamily(
            "tailslate_served_models",
            "Versions that are ready on a replica, by what runs them.",
            labels=["model", "runtime", "device", "precision", "fallback"],
        )
        counts = Counter(
            (model.name, how.runtime, how.device, how.precision, str(bool(how.fallbacks)).lower())
            for replica in self._replicas
            for model in replica.models
            if (how := model.execution)
        )
        for labels, count in counts.items():
            family.add_metric([label or "" for label in labels], count)
        return family

    def _from_database(self) -> Iterator[Metric]:
        db = self._platform.db
        by_status = jobs.counts(db, get_args(Status))
        yield gauge_by("status", "jobs", "Jobs in the database.", by_status.items())

        groups, tasks = backlog.backlog(db), Counter[str]()
        for group in groups:
            tasks[group.state] += group.tasks
        by_state = [(state, tasks[state]) for state in (*UNFINISHED_TASK_STATES, "orphaned")]
        yield gauge_by("state", "tasks", "Unfinished tasks.", by_state)

        ages = [(now() - each.oldest).total_seconds() for each in groups if each.state == "queued"]
        yield gauge("oldest_queued_task_seconds", "Age of the oldest queued task.", max([0, *ages]))
        yield gauge("waiting_jobs", "Jobs that wait for Triton.", backlog.waiting_jobs(db))
        yield gauge("workers", "Workers with a recent heartbeat.", len(workers.alive(db)))
        if self._platform.settings.events.kafka:
            yield gauge("outbox_events", "Events that Kafka has yet to accept.", outbox.depth(db))
