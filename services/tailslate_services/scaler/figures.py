"""What the scaler leaves in the store after each decision, for the API to show."""

from datetime import datetime, timedelta

from tailslate_services.scaler.cost import SECONDS_AN_HOUR
from tailslate_services.scaler.decision import Decision
from tailslate_services.scaler.snapshot import Queue
from tailslate_services.schemas.jobs import Document
from tailslate_services.schemas.limits import Terms
from tailslate_services.schemas.policy import POOLS, PoolName
from tailslate_services.schemas.pools import Figures, PoolStatus, ScalerError, VideoHour
from tailslate_services.schemas.prices import Prices

# Long enough for another scaler to take over, which takes up to four intervals.
_SILENT_INTERVALS = 6
_MIN_SILENCE_S = 30


class Report(Document):
    time: datetime
    driver: str
    interval_s: float
    terms: Terms
    pools: dict[PoolName, PoolStatus] = dict.fromkeys(POOLS, PoolStatus())
    figures: Figures = Figures()
    last_error: ScalerError | None = None

    def is_recent(self, now: datetime) -> bool:
        silence_s = max(_MIN_SILENCE_S, _SILENT_INTERVALS * self.interval_s)
        return now - self.time < timedelta(seconds=silence_s)


def figures_of(
    decision: Decision, queue: Queue | None, prices: Prices | None, before: Figures
) -> Figures:
    """What a restarted scaler has yet to measure again stays as it was `before`."""
    workers, replicas = decision.workers.size, decision.triton.size
    used, paid = decision.history.estimate.used, decision.history.estimate.paid
    video_hour = used and VideoHour(
        worker_seconds=round(used.worker_s * SECONDS_AN_HOUR, 3),
        replica_seconds=round(used.replica_s * SECONDS_AN_HOUR, 3),
    )
    figures = Figures(
        ratio=decision.ratio and round(decision.ratio, 3),
        bottleneck=decision.bottleneck,
        backlog=queue.with_model.outstanding + queue.without_model.outstanding if queue else None,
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
