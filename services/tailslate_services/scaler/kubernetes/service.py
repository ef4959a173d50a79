"""`tailslate scaler run`, put together."""

import secrets
import signal
import socket
import threading
from contextlib import ExitStack
from math import ceil
from pathlib import Path

import structlog

from tailslate_services.db.migrate import open_database
from tailslate_services.scaler import monitoring
from tailslate_services.scaler.driver import DryRun
from tailslate_services.scaler.kubernetes import Api, KubernetesDriver, Lease
from tailslate_services.scaler.loop import Scaler
from tailslate_services.scaler.tuned import starting_estimate
from tailslate_services.schemas.limits import Terms
from tailslate_services.schemas.policy import Policy, PoolName, TritonPolicy, WorkerPolicy
from tailslate_services.schemas.resources import ResourceBounds
from tailslate_services.settings.commands import ScalerSettings
from tailslate_services.settings.scaling import KubernetesSettings

log = structlog.get_logger()

_OWN_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")
# The leader renews once in an interval, and may miss twice.
_LEASE_INTERVALS = 3


def run(settings: ScalerSettings) -> None:
    """Until SIGTERM or SIGINT, when the Lease is handed back."""
    interval_s, terms = settings.scale_interval_s, _terms(settings)
    deployments: dict[PoolName, str] = {
        "workers": settings.kubernetes.workers_deployment,
        "triton": settings.kubernetes.triton_deployment,
    }
    identity = f"{socket.gethostname()}-{secrets.token_hex(4)}"
    with ExitStack() as stack:
        api = stack.enter_context(
            Api(_namespace(settings.kubernetes), settings.kubernetes.kubeconfig)
        )
        driver = KubernetesDriver(api, deployments, terms.bounds)
        lease = Lease(api, settings.kubernetes.lease, identity, ceil(_LEASE_INTERVALS * interval_s))
        scaler = Scaler(
            stack.enter_context(
                open_database(settings.database.url, migrate_first=settings.migrate)
            ),
            DryRun(driver) if settings.dry_run else driver,
            terms,
            interval_s=interval_s,
            prices=settings.nodes.prices,
            estimate=starting_estimate(settings.models.library()),
            triton_instances=settings.triton_instances,
            leads=lambda: settings.dry_run or lease.hold(),
        )
        host, port = settings.scaler_metrics_host, settings.scaler_metrics_port
        stack.enter_context(monitoring.gauges(scaler))
        stack.enter_context(monitoring.serve(scaler, host, port, interval_s))
        if not settings.dry_run:
            stack.callback(lease.release)

        stop = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            # From a thread, as this one may hold the event's lock when the signal comes.
            signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
        log.info("scaler started", identity=identity, namespace=api.namespace)
        scaler.run(stop)


def _namespace(settings: KubernetesSettings) -> str:
    if settings.namespace:
        return settings.namespace
    in_cluster = not settings.kubeconfig and _OWN_NAMESPACE.exists()
    return _OWN_NAMESPACE.read_text().strip() if in_cluster else "default"


def _terms(settings: ScalerSettings) -> Terms:
    workers = settings.sizes.worker_range(WorkerPolicy().maximum)
    replicas = settings.sizes.replica_range(TritonPolicy().maximum)
    defaults = Policy(
        workers=WorkerPolicy(minimum=workers[0], maximum=workers[1]),
        triton=TritonPolicy(minimum=replicas[0], maximum=replicas[1]),
    )
    bounds = ResourceBounds(cpu=settings.kubernetes.max_cpu)
    if settings.kubernetes.max_memory:
        bounds = ResourceBounds(
            cpu=settings.kubernetes.max_cpu, memory=settings.kubernetes.max_memory
        )
    return Terms(defaults=defaults, bounds=bounds)
