"""The scaler's limits and timing on one machine, from its cores and memory."""

from contextlib import suppress
from pathlib import Path

import psutil

from tailslate_services.schemas.limits import Limits
from tailslate_services.schemas.policy import Policy, TritonPolicy, WorkerPolicy
from tailslate_services.settings.commands import UpSettings

# A process starts in seconds and costs nothing, so these times are far shorter than on a cluster.
INTERVAL_S = 2.0
_DRAIN_S = 10
_SMOOTHING_S = 30
_WORKERS_STABILIZATION_S = 30
_TRITON_STABILIZATION_S = 60

# Generous memory estimates for a worker with its decoder, and for a replica with its models.
_WORKER_BYTES = 2**30
_REPLICA_BYTES = 3 * 2**30
# Replicas split the cores evenly, and one with fewer than this is slow.
_REPLICA_CORES = 4
# With more workers than this, most would wait for SQLite's single write lock.
_MOST_WORKERS = 16

_MEMORY_LIMIT = Path("/sys/fs/cgroup/memory.max")


def limits_for(settings: UpSettings, cores: int, memory_bytes: int) -> Limits:
    """Each pool may take half of the memory. Sizes that the user names take precedence."""
    fit_workers = max(1, min(cores, memory_bytes // 2 // _WORKER_BYTES, _MOST_WORKERS))
    fit_replicas = max(1, min(cores // _REPLICA_CORES, memory_bytes // 2 // _REPLICA_BYTES))
    fewest_workers, most_workers = settings.sizes.worker_range(fit_workers)
    fewest_replicas, most_replicas = settings.sizes.replica_range(fit_replicas)
    if settings.workers is not None:
        fewest_workers = most_workers = settings.workers
    if settings.api.inference.triton:  # The user runs Triton, so `up` starts no replica.
        fewest_replicas = most_replicas = 0
    elif settings.replicas is not None:
        fewest_replicas = most_replicas = settings.replicas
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
    return Limits(
        defaults=defaults, ceilings={"workers": ceiling, "triton": most_replicas}, bounds=None
    )


def usable_memory_bytes() -> int:
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        return min(total, int(_MEMORY_LIMIT.read_text()))
    return total
