"""How the pools scale on one machine: within what it can run, and at the pace of a process."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from tailslate_services.schemas.limits import Terms
from tailslate_services.schemas.policy import Policy, TritonPolicy, WorkerPolicy
from tailslate_services.settings.commands import UpSettings

# A member starts in seconds, and nothing is paid for it, so all is far quicker than on a cluster.
INTERVAL_S = 2.0
_DRAIN_S = 10
_SMOOTHING_S = 30
_WORKERS_STABILIZATION_S = 30
_TRITON_STABILIZATION_S = 60

# Generous amounts for a worker with its decoder, and for a Triton with the catalog's models.
_WORKER_BYTES = 2**30
_REPLICA_BYTES = 3 * 2**30
# A replica gets its own share of the cores, and with fewer than these a lone one is slow.
_REPLICA_CORES = 4
# SQLite has one write lock, for which more workers than this would mostly wait.
_MOST_WORKERS = 16

_CGROUP = Path("/sys/fs/cgroup")


def terms_for(settings: UpSettings, cores: int, memory_bytes: int) -> Terms:
    """Each pool may take half of the memory. Sizes that the user names are not questioned."""
    fit_workers = max(1, min(cores, memory_bytes // 2 // _WORKER_BYTES, _MOST_WORKERS))
    fit_replicas = max(1, min(cores // _REPLICA_CORES, memory_bytes // 2 // _REPLICA_BYTES))
    fewest_workers, most_workers = settings.sizes.worker_range(fit_workers)
    fewest_replicas, most_replicas = settings.sizes.replica_range(fit_replicas)
    if settings.workers is not None:
        fewest_workers = most_workers = settings.workers
    if settings.replicas is not None or settings.api.inference.triton:
        fewest_replicas = most_replicas = (
            0 if settings.api.inference.triton else settings.replicas or 0
        )
    defaults = Policy(
        workers=WorkerPolicy(
            minimum=fewest_workers,
            maximum=most_workers,
            drain_s=_DRAIN_S,
            smoothing_s=_SMOOTHING_S,
            stabilization_s=_WORKERS_STABILIZATION_S,
        ),
        triton=TritonPolicy(
            minimum=fewest_replicas, maximum=most_replicas, stabilization_s=_TRITON_STABILIZATION_S
        ),
    )
    ceiling = max(most_workers, fit_workers)
    return Terms(
        defaults=defaults, ceilings={"workers": ceiling, "triton": most_replicas}, bounds=None
    )


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):  # With no limit, the quota is "max".
        quota, period = map(int, (_CGROUP / "cpu.max").read_text().split())
        return max(1, min(cores or 1, quota // period))
    return cores or 1


def usable_memory_bytes() -> int:
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        return min(total, int((_CGROUP / "memory.max").read_text()))
    return total
