"""The ratio, backlog and costs in the scaler's report."""

from collections.abc import Mapping

from tailslate_services.scaler.cost import SECONDS_AN_HOUR
from tailslate_services.scaler.decision import Decision
from tailslate_services.schemas.demand import QueueStats
from tailslate_services.schemas.policy import PoolName
from tailslate_services.schemas.pools import Figures, PoolStatus, VideoHour
from tailslate_services.schemas.prices import Prices


def compute_figures(
    decision: Decision,
    pools: Mapping[PoolName, PoolStatus],
    pinned_ratio: float | None,
    queue: QueueStats | None,
    prices: Prices | None,
    before: Figures,
) -> Figures:
    """A figure that a restarted scaler has not measured yet keeps its value from `before`."""
    workers, replicas = pools["workers"].size, pools["triton"].size
    used, paid = decision.history.estimate.used, decision.history.estimate.paid
    video_hour = used and VideoHour(
        worker_seconds=round(used.worker_s * SECONDS_AN_HOUR, 3),
        replica_seconds=round(used.replica_s * SECONDS_AN_HOUR, 3),
    )
    measured = round(decision.measured_ratio or 0, 3) or before.measured_ratio
    figures = Figures(
        ratio=pinned_ratio or measured,
        measured_ratio=measured,
        bottleneck=decision.bottleneck,
        backlog=queue.outstanding if queue else None,
        video_hour=video_hour or before.video_hour,
    )
    if prices is None:
        return figures
    per_video_hour = (
        round(prices.per_video_hour(paid.worker_s, paid.replica_s), 6)
        if paid
        else before.cost_per_video_hour
    )
    hour = figures.video_hour
    busy = hour and prices.per_video_hour(hour.worker_seconds, hour.replica_seconds)
    costs = {
        "cost_per_hour": round(prices.per_hour(workers, replicas), 4),
        "coupled_cost_per_hour": round(workers * prices.gpu_node_price, 4),
        "cost_per_video_hour": per_video_hour,
        "busy_cost_per_video_hour": busy and round(busy / SECONDS_AN_HOUR, 6),
    }
    return figures.model_copy(update=costs)
