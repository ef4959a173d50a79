"""The report that the scaler stores after each turn, and from which the API answers."""

from datetime import datetime, timedelta

from pydantic import Field

from tailslate_services.schemas.jobs import Document
from tailslate_services.schemas.limits import Limits
from tailslate_services.schemas.policy import POOLS, PoolName
from tailslate_services.schemas.pools import Figures, PoolStatus, ScalerError, ScalerStatus

# The scaler counts as stopped after this long with no report. A takeover needs up to 4 intervals.
_SILENT_INTERVALS = 6
_MIN_SILENCE_S = 30


class ScalerReport(Document, validate_by_name=True, serialize_by_alias=True):
    time: datetime
    driver: str
    interval_s: float
    limits: Limits = Field(validation_alias="terms", serialization_alias="terms")
    """Stored reports have always had these under the key `terms`."""
    pools: dict[PoolName, PoolStatus] = dict.fromkeys(POOLS, PoolStatus())
    figures: Figures = Figures()
    last_error: ScalerError | None = None

    def status(self, now: datetime) -> ScalerStatus:
        silence_s = max(_MIN_SILENCE_S, _SILENT_INTERVALS * self.interval_s)
        running = now - self.time < timedelta(seconds=silence_s)
        return ScalerStatus(
            driver=self.driver, running=running, reported_at=self.time, last_error=self.last_error
        )
