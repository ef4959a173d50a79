"""The scaler's Prometheus gauges, and the port that serves them with its probes."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import ThreadingHTTPServer
from socket import AF_INET, AF_INET6

from prometheus_client import REGISTRY, MetricsHandler
from prometheus_client.core import Metric
from prometheus_client.registry import Collector

from tailslate_services.runtime.gauges import gauge, gauge_by
from tailslate_services.scaler.loop import Scaler
from tailslate_services.schemas.policy import POOLS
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
        yield gauge("scaler_leader", "Whether this scaler makes the decisions.", report is not None)
        yield gauge("scaler_failing", "Whether its last turn met an error.", self._scaler.failing)
        if report is None:
            return
        for name, meaning in _FIGURES.items():
            if (value := getattr(report.figures, name)) is not None:
                yield gauge(f"scaler_{name}", meaning, value)
        sizes = [(name, pool.size) for name, pool in report.pools.items()]
        yield gauge_by("pool", "pool_size", "Members asked for.", sizes)
        ready = [(name, pool.ready) for name, pool in report.pools.items()]
        yield gauge_by("pool", "pool_ready", "Members that are ready.", ready)
        slow = [(name, name == report.figures.bottleneck) for name in POOLS]
        yield gauge_by("pool", "pool_bottleneck", "Whether this pool holds up queued tasks.", slow)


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
