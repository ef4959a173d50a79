"""The ratio, backlog and costs in the scaler's report."""

from tailslate_services.scaler.cost import SECONDS_AN_HOUR
from tailslate_services.scaler.decision import Decision
from tailslate_services.schemas.demand import QueueStats
from tailslate_services.schemas.pools import Figures, VideoHour
from tailslate_services.schemas.prices import Prices


def compute_figures(
    decision: Decision, queue: QueueStats | None, prices: Prices | None, before: Figures
) -> Figures:
    """A figure that a restarted scaler has not measured yet keeps its value from `before`."""
    workers, replicas = decision.workers.size, decision.triton.size
    used, paid = decision.history.estimate.used, decision.history.estimate.paid
    video_hour = used and VideoHour(
        worker_seconds=round(used.worker_s * SECONDS_AN_HOUR, 3),
        replica_seconds=round(used.replica_s * SECONDS_AN_HOUR, 3),
    )
    figures = Figures(
        ratio=decision.ratio and round(decision.ratio, 3),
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
    costs = {
        "cost_per_hour": round(prices.per_hour(workers, replicas), 4),
        "coupled_cost_per_hour": round(workers * prices.gpu_node_price, 4),
        "cost_per_video_hour": per_video_hour,
    }
    return figures.model_copy(update=costs)
