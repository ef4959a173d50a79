"""The service behind `tailslate scaler run`."""

import secrets
import signal
import socket
import threading
from contextlib import ExitStack
from functools import partial
from math import ceil

import structlog

from tailslate_services.db import leases
from tailslate_services.db.migrate import open_database
from tailslate_services.scaler import monitoring
from tailslate_services.scaler.driver import DryRun
from tailslate_services.scaler.kubernetes.api import KubernetesApi
from tailslate_services.scaler.kubernetes.driver import KubernetesDriver
from tailslate_services.scaler.loop import Scaler
from tailslate_services.scaler.tuned import starting_estimate
from tailslate_services.schemas.limits import Limits
from tailslate_services.schemas.policy import Policy, PoolName, TritonPolicy, WorkerPolicy
from tailslate_services.schemas.resources import ResourceBounds
from tailslate_services.settings.commands import ScalerSettings
from tailslate_services.sources.remote_store import published_library

log = structlog.get_logger()

# The leader renews its lease at every turn, so the lease survives one or two late turns.
_LEASE_INTERVALS = 3


def run(settings: ScalerSettings) -> None:
    """Run until SIGTERM or SIGINT, and then release the lease."""
    interval_s, limits, cluster = settings.scale_interval_s, _limits(settings), settings.kubernetes
    deployments: dict[PoolName, str] = {
        "workers": cluster.workers_deployment,
        "triton": cluster.triton_deployment,
    }
    # The prefix keeps a name that the user chose apart from the platform's other leases.
    lease, identity = f"scaler/{cluster.lease}", f"{socket.gethostname()}-{secrets.token_hex(4)}"
    with ExitStack() as stack:
        api = stack.enter_context(KubernetesApi(cluster.namespace, cluster.kubeconfig))
        db = stack.enter_context(
            open_database(settings.database.url, migrate_first=settings.migrate)
        )
        db.use_timeouts()
        driver = KubernetesDriver(api, deployments, limits.bounds)
        hold_lease = partial(leases.hold, db, lease, identity, ceil(_LEASE_INTERVALS * interval_s))
        estimate = starting_estimate(published_library(settings.publishing))
        scaler = Scaler(
            db,
            DryRun(driver) if settings.dry_run else driver,
            limits,
            interval_s=interval_s,
            prices=settings.nodes.prices,
            estimate=estimate,
            triton_instances=settings.triton_instances,
            leads=lambda: settings.dry_run or hold_lease(),
        )
        host, port = settings.scaler_metrics_host, settings.scaler_metrics_port
        stack.enter_context(monitoring.gauges(scaler))
        stack.enter_context(monitoring.serve(scaler, host, port, interval_s))
        if not settings.dry_run:
            stack.callback(leases.release, db, lease, identity)

        stop = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            # Set it from a new thread: the interrupted one may hold the event's lock, and deadlock.
            signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
        log.info(
            "scaler started",
            identity=identity,
            namespace=api.namespace,
            guessed_ratio=round(estimate.guessed_ratio, 1),
        )
        scaler.run(stop)


def _limits(settings: ScalerSettings) -> Limits:
    workers = settings.sizes.worker_range(WorkerPolicy().maximum)
    replicas = settings.sizes.replica_range(TritonPolicy().maximum)
    defaults = Policy(
        workers=WorkerPolicy(minimum=workers[0], maximum=workers[1]),
        triton=TritonPolicy(minimum=replicas[0], maximum=replicas[1]),
    )
    cpu, memory = settings.kubernetes.max_cpu, settings.kubernetes.max_memory
    bounds = ResourceBounds(cpu=cpu, memory=memory or ResourceBounds().memory)
    return Limits(defaults=defaults, bounds=bounds)
