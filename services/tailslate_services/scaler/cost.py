"""What the pools cost, and the sizes that a volume of video needs."""

import math
from dataclasses import dataclass

from tailslate_services.scaler.estimate import Usage
from tailslate_services.schemas.policy import Policy
from tailslate_services.schemas.prices import Prices

SECONDS_AN_HOUR = 3600
_HOURS_A_DAY = 24


@dataclass(frozen=True)
class Plan:
    workers: int
    ratio: float | None
    triton_replicas: int
    cpu_nodes: int
    cost_per_hour: float
    coupled_cost_per_hour: float
    """With a GPU node for each worker instead."""
    cost_per_video_hour: float | None = None


def plan_for_workers(workers: int, ratio: float, prices: Prices) -> Plan:
    return _plan(workers, ratio, _whole(workers / ratio), prices)


def plan_for_volume(
    video_hours_per_day: float, usage: Usage, prices: Prices, policy: Policy | None = None
) -> Plan:
    """The sizes that get through this much video, spread evenly, at the target utilizations."""
    policy = policy or Policy()
    speed = video_hours_per_day / _HOURS_A_DAY
    worker_s = usage.worker_s / policy.workers.target_utilization
    replica_s = usage.replica_s / policy.triton.target_utilization
    ratio = worker_s / replica_s if replica_s else None
    return _plan(_whole(speed * worker_s), ratio, _whole(speed * replica_s), prices, speed)


def _plan(
    workers: int, ratio: float | None, replicas: int, prices: Prices, speed: float = 0
) -> Plan:
    cost = prices.per_hour(workers, replicas)
    return Plan(
        workers,
        ratio and round(ratio, 3),
        replicas,
        prices.cpu_nodes(workers),
        round(cost, 2),
        round(workers * prices.gpu_node_price, 2),
        round(cost / speed, 6) if speed else None,
    )


def _whole(members: float) -> int:
    # 21 / 0.7 is a hair above 30 in floating point.
    return math.ceil(members * (1 - 1e-12))
