"""The scaler's Prometheus gauges, and the port that serves them with its probes."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import ThreadingHTTPServer
from socket import AF_INET, AF_INET6

from prometheus_client import REGISTRY, MetricsHandler
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from tailslate_services.scaler.loop import Scaler
from tailslate_services.schemas.policy import POOLS, PoolName
from tailslate_services.settings.group import SettingsError

# The probe fails once a turn is this overdue. If every call times out, a turn takes half as long.
_STUCK_S = 300

_FIGURES = {
    "ratio": "Workers for each Triton replica, as pinned or measured.",
    "backlog": "Unfinished tasks.",
    "cost_per_hour": "Hourly cost of the present sizes.",
    "coupled_cost_per_hour": "Hourly cost if each worker had a GPU node of its own.",
    "cost_per_video_hour": "Cost of an hour of video, idle and starting members included.",
}


class _Gauges(Collector):
    """Unknown figures are left out. Only the leader reports figures and sizes."""

    def __init__(self, scaler: Scaler) -> None:
        self._scaler = scaler

    def collect(self) -> Iterator[Metric]:
        report = self._scaler.report
        yield _gauge("leader", "Whether this scaler makes the decisions.", report is not None)
        yield _gauge("failing", "Whether its last turn met an error.", self._scaler.failing)
        if report is None:
            return
        for name, meaning in _FIGURES.items():
            if (value := getattr(report.figures, name)) is not None:
                yield _gauge(name, meaning, value)
        pools = report.pools.items()
        yield _by_pool("size", "Members asked for.", {name: p.size for name, p in pools})
        yield _by_pool("ready", "Members that are ready.", {name: p.ready for name, p in pools})
        bottleneck = {name: name == report.figures.bottleneck for name in POOLS}
        yield _by_pool("bottleneck", "Whether this pool holds up the queued tasks.", bottleneck)


@contextmanager
def gauges(scaler: Scaler) -> Iterator[None]:
    """Add the scaler's gauges to this process's metrics."""
    REGISTRY.register(collector := _Gauges(scaler))
    try:
        yield
    finally:
        REGISTRY.unregister(collector)


@contextmanager
def serve(scaler: Scaler, host: str, port: int, interval_s: float) -> Iterator[None]:
    class Handler(MetricsHandler):
        timeout = 10

        def do_GET(self) -> None:  # noqa: N802 - the name is http.server's.
            if self.path.partition("?")[0] == "/metrics":
                super().do_GET()
            elif self.path not in ("/healthz", "/readyz"):
                self.send_error(HTTPStatus.NOT_FOUND)
            elif time.monotonic() - scaler.last_turn_s > interval_s + _STUCK_S:
                self.send_error(HTTPStatus.SERVICE_UNAVAILABLE, "the scaler is stuck")
            else:
                self.send_response(HTTPStatus.OK)
                self.end_headers()

    class Server(ThreadingHTTPServer):
        address_family = AF_INET6 if ":" in host else AF_INET

    try:
        server = Server((host, port), Handler)
    except OSError as error:
        why = str(error.strerror).lower()
        raise SettingsError(f"cannot listen on {host}:{port}: {why}") from None
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"tailslate_scaler_{name}", meaning, float(value))


def _by_pool(name: str, meaning: str, values: Mapping[PoolName, float]) -> Metric:
    family = GaugeMetricFamily(f"tailslate_pool_{name}", meaning, labels=["pool"])
    for pool, value in values.items():
        family.add_metric([pool], float(value))
    return family
