"""What the pools cost, and the sizes that a volume of video needs."""

import math
from dataclasses import dataclass, replace

from tailslate_services.scaler.estimate import Usage
from tailslate_services.schemas.policy import Policy
from tailslate_services.schemas.prices import Prices

SECONDS_AN_HOUR = 3600
_HOURS_A_DAY = 24


@dataclass(frozen=True)
class CapacityPlan:
    workers: int
    ratio: float | None
    triton_replicas: int
    cpu_nodes: int | None = None
    cost_per_hour: float | None = None
    coupled_cost_per_hour: float | None = None
    """What the same workers would cost if each had a GPU node of its own."""
    cost_per_video_hour: float | None = None


def plan_for_workers(workers: int, ratio: float, prices: Prices | None) -> CapacityPlan:
    return _plan(workers, ratio, _round_up(workers / ratio), prices)


def plan_for_volume(
    video_hours_per_day: float, usage: Usage, prices: Prices | None, policy: Policy | None = None
) -> CapacityPlan:
    """The sizes that process this much video, spread evenly, at the target utilizations."""
    policy = policy or Policy()
    video_hours_per_hour = video_hours_per_day / _HOURS_A_DAY
    worker_s = usage.worker_s / policy.workers.target_utilization
    replica_s = usage.replica_s / policy.triton.target_utilization
    ratio = worker_s / replica_s if replica_s else None
    return _plan(
        _round_up(video_hours_per_hour * worker_s),
        ratio,
        _round_up(video_hours_per_hour * replica_s),
        prices,
        video_hours_per_hour,
    )


def _plan(
    workers: int,
    ratio: float | None,
    replicas: int,
    prices: Prices | None,
    video_hours_per_hour: float = 0,
) -> CapacityPlan:
    sizes = CapacityPlan(workers, ratio and round(ratio, 3), replicas)
    if prices is None:
        return sizes
    cost = prices.per_hour(workers, replicas)
    return replace(
        sizes,
        cpu_nodes=prices.cpu_nodes(workers),
        cost_per_hour=round(cost, 2),
        coupled_cost_per_hour=round(workers * prices.gpu_node_price, 2),
        cost_per_video_hour=round(cost / video_hours_per_hour, 6) if video_hours_per_hour else None,
    )


def _round_up(members: float) -> int:
    # 21 / 0.7 is slightly above 30 in floating point, and must not round up to 31.
    return math.ceil(members * (1 - 1e-12))
