"""The running scaler: each turn observes the pools, decides their sizes, acts and reports."""

import asyncio
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

import structlog

from tailslate_services.db import pools
from tailslate_services.db.engine import OUTAGES, Database, cause
from tailslate_services.db.tables import now
from tailslate_services.db.tasks import demand
from tailslate_services.scaler.decision import History, decide
from tailslate_services.scaler.driver import Driver, DriverError, DryRun, ObservedPool
from tailslate_services.scaler.estimate import Estimate
from tailslate_services.scaler.figures import compute_figures
from tailslate_services.scaler.sizing import Sizing
from tailslate_services.scaler.snapshot import Snapshot
from tailslate_services.scaler.triton_metrics import TritonMetrics
from tailslate_services.schemas.demand import QueueStats
from tailslate_services.schemas.limits import Limits
from tailslate_services.schemas.policy import POOLS, PoolName
from tailslate_services.schemas.pools import PoolDecision, PoolStatus, ScalerError
from tailslate_services.schemas.prices import Prices
from tailslate_services.schemas.resources import Resources
from tailslate_services.schemas.scaler import ScalerReport

log = structlog.get_logger()

# How soon an operator's change takes effect.
_POLICY_POLL_S = 1.0
# Statistics end this long ago, because a task's timestamp is set before its transaction commits,
# and by another machine's clock.
_COMMIT_LAG = timedelta(seconds=2)
# Changes are buffered while they cannot be stored. Sizes are held meanwhile, so there are few.
_MAX_UNRECORDED = 100
_UNRECORDED_SIZE_REASON = "found at this size, after a restart or a change by something else"
_NO_TRITON_REASON = "no replica is run here: workers run the models themselves, or use your Triton"


class Scaler:
    """`leads` takes or renews the lease, and is called before each turn and each change.

    With a `DryRun` driver, nothing is written to the database.
    """

    def __init__(
        self,
        db: Database,
        driver: Driver,
        limits: Limits,
        *,
        interval_s: float,
        prices: Prices | None = None,
        estimate: Estimate | None = None,
        triton_instances: int = 1,
        leads: Callable[[], bool] = lambda: True,
    ) -> None:
        self.limits = limits
        self.policy = limits.defaults
        """The policy at the last turn."""
        self.report: ScalerReport | None = None
        """The last turn's report. `None` unless this scaler is the leader."""
        self.failing = False
        """Whether the last turn met an error."""
        self.last_turn_s = time.monotonic()
        self._due_s = -math.inf
        self._db, self._driver, self._leads = db, driver, leads
        self._interval_s, self._prices = interval_s, prices
        self._estimate = estimate or Estimate()
        self._triton = TritonMetrics(triton_instances)
        self._history: History | None = None
        self._settings: pools.OperatorSettings | None = None
        self._observed_until: datetime | None = None
        self._recorded_sizes: dict[PoolName, int] | None = None
        self._unrecorded = deque[PoolDecision](maxlen=_MAX_UNRECORDED)
        self._errors: list[str] = []

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(min(_POLICY_POLL_S, self._due_s - time.monotonic())):
            if time.monotonic() >= self._due_s or self._settings_changed():
                self.turn()

    def turn(self) -> None:
        """One decision. Errors are logged and reported, and never raised."""
        self._due_s = time.monotonic() + self._interval_s
        logged, self._errors = self._errors, []
        is_leader = False  # It stays so if the database is down, and the lease cannot be renewed.
        with self._collecting_errors():
            is_leader = self._leads()
        with self._collecting_errors():
            if is_leader:
                self._lead()
            else:
                self._stand_by()
        for error in self._errors:
            if error not in logged:
                log.warning("the scaler has a problem", cause=error)
        self.failing, self.last_turn_s = bool(self._errors), time.monotonic()

    def _settings_changed(self) -> bool:
        with suppress(Exception):  # The next turn meets the same error, and reports it.
            return self.report is not None and pools.operator_settings(self._db) != self._settings
        return False

    def _stand_by(self) -> None:
        # With no history, a new leader shrinks nothing for a whole stabilization window.
        self.report = self._history = self._observed_until = self._recorded_sizes = None
        self._unrecorded.clear()  # The next leader records any size that it finds unrecorded.

    def _lead(self) -> None:
        before = self.report
        with self._collecting_errors():
            self._settings = pools.operator_settings(self._db)
            before = before or pools.report(self._db)
            if self._recorded_sizes is None and not isinstance(self._driver, DryRun):
                changes = [*reversed(pools.decisions(self._db)), *self._unrecorded]
                self._recorded_sizes = {change.pool: change.size for change in changes}
        report = ScalerReport(
            time=now(), driver=self._driver.name, interval_s=self._interval_s, limits=self.limits
        )
        if before:
            kept = {name: getattr(before, name) for name in ("pools", "figures", "last_error")}
            report = report.model_copy(update=kept)
        # Never scale before the stored policy has been read: the default maximum may be far lower.
        if self._settings:
            with self._collecting_errors():
                report = self._scale(self._settings, report)
        if self._errors:
            error = ScalerError(time=report.time, message=self._errors[0])
            report = report.model_copy(update={"last_error": error})
        self.report = report
        if not isinstance(self._driver, DryRun):
            pools.record(self._db, report, self._unrecorded)
        self._unrecorded.clear()

    def _scale(self, settings: pools.OperatorSettings, report: ScalerReport) -> ScalerReport:
        found = {name: self._driver.observe(name) for name in POOLS}
        workers, triton = found["workers"], found["triton"]
        queue = self._observe_queue(triton)
        load = asyncio.run(self._triton.read(triton.metrics_urls)) if triton.metrics_urls else None
        snapshot = Snapshot(time.monotonic(), workers.state, triton.state, queue, load)
        self.policy = policy = self.limits.policy(settings.overrides)
        decision = decide(policy, snapshot, self._history, self._estimate)
        self._history, self._estimate = decision.history, decision.history.estimate

        sizings: dict[PoolName, Sizing] = {"workers": decision.workers, "triton": decision.triton}
        if not self.limits.ceilings["triton"]:
            sizings["triton"] = Sizing(0, _NO_TRITON_REASON)
        statuses = {
            name: self._act(name, found[name], sizing, settings.resources[name])
            for name, sizing in sizings.items()
        }
        figures = compute_figures(
            decision, statuses, policy.triton.ratio, queue, self._prices, report.figures
        )
        return report.model_copy(update={"pools": statuses, "figures": figures})

    def _observe_queue(self, triton: ObservedPool) -> QueueStats | None:
        until = now() - _COMMIT_LAG
        since, self._observed_until = self._observed_until or until, until
        has_triton, is_down = self.limits.ceilings["triton"] > 0, not triton.state.ready
        with self._collecting_errors():
            return demand.observe(
                self._db, since, until, has_triton=has_triton, triton_is_down=is_down
            )
        return None

    def _act(
        self, name: PoolName, pool: ObservedPool, sizing: Sizing, resources: Resources
    ) -> PoolStatus:
        size = pool.state.desired
        # A scaler may die between making a change and recording it. Record such a change now.
        if self._recorded_sizes is not None and self._recorded_sizes.setdefault(name, size) != size:
            self._log_change(name, self._recorded_sizes[name], size, _UNRECORDED_SIZE_REASON)
        with self._collecting_errors():
            # Check the lease again: it may have expired while this process was slow or frozen.
            if sizing.size != size and self._leads():
                self._driver.resize(name, sizing.size)
                self._log_change(name, size, sizing.size, sizing.reason)
                size = sizing.size
        with self._collecting_errors():
            if self._leads() and (change := self._driver.provision(name, resources)):
                self._log_change(name, size, size, change)
        ready = min(size, pool.state.ready)
        unresponsive = min(size - ready, pool.state.unresponsive)
        unmade = "" if size == sizing.size else f"; the change to {sizing.size} could not be made"
        return PoolStatus(
            size=size,
            ready=ready,
            starting=size - ready - unresponsive,
            unresponsive=unresponsive,
            reason=sizing.reason + unmade,
            deployed=pool.resources.model_dump(mode="json", exclude_none=True),
        )

    def _log_change(self, pool: PoolName, before: int, size: int, reason: str) -> None:
        what = "would change" if isinstance(self._driver, DryRun) else "changed"
        log.info(f"{what} the pool {pool}", previous_size=before, size=size, reason=reason)
        if self._recorded_sizes is not None:
            self._recorded_sizes[pool] = size
        self._unrecorded.append(
            PoolDecision(time=now(), pool=pool, previous_size=before, size=size, reason=reason)
        )

    @contextmanager
    def _collecting_errors(self) -> Iterator[None]:
        try:
            yield
        except DriverError as error:
            self._errors.append(str(error))
        except OUTAGES as error:
            self._errors.append(f"cannot use the database: {cause(error)}")
        except Exception as error:  # No error may end the loop, or the pools would go unmanaged.
            log.exception("unexpected error")
            self._errors.append(f"{type(error).__name__}: {cause(error)}")
