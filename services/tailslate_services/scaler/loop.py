"""The running scaler: observe, decide, act and report, again and again."""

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
from tailslate_services.scaler.driver import Driver, DriverError, DryRun, Pool
from tailslate_services.scaler.estimate import Estimate
from tailslate_services.scaler.snapshot import Observation, Queue
from tailslate_services.scaler.figures import Report, figures_of
from tailslate_services.scaler.sizing import Sizing
from tailslate_services.scaler.triton_metrics import TritonMetrics
from tailslate_services.schemas.limits import Terms
from tailslate_services.schemas.policy import POOLS, PoolName
from tailslate_services.schemas.pools import PoolDecision, PoolStatus, ScalerError
from tailslate_services.schemas.prices import Prices
from tailslate_services.schemas.resources import Resources

log = structlog.get_logger()

# How soon an operator's change takes effect.
_POLICY_POLL_S = 1.0
# A task is stamped before its transaction commits, and by another machine's clock.
_SETTLING = timedelta(seconds=2)
# Changes wait in memory for a store that is away. Sizes hold meanwhile, so there are few.
_UNRECORDED = 100
_FOUND = "found at this size, which no scaler has recorded"


class Scaler:
    """`leads` is asked before each turn and each change. A `DryRun` writes nothing to the store."""

    def __init__(
        self,
        db: Database,
        driver: Driver,
        terms: Terms,
        *,
        interval_s: float,
        prices: Prices | None = None,
        estimate: Estimate | None = None,
        triton_instances: int = 1,
        leads: Callable[[], bool] = lambda: True,
    ) -> None:
        self.terms = terms
        self.report: Report | None = None
        """Of the last turn, unless another scaler leads."""
        self.turned_s = time.monotonic()
        self._due_s = -math.inf
        self._db, self._driver, self._leads = db, driver, leads
        self._interval_s, self._prices = interval_s, prices
        self._estimate = estimate or Estimate()
        self._triton = TritonMetrics(triton_instances)
        self._history: History | None = None
        self._asked: pools.Asked | None = None
        self._observed_until: datetime | None = None
        self._announced: dict[PoolName, int] | None = None
        self._unrecorded = deque[PoolDecision](maxlen=_UNRECORDED)
        self._errors: list[str] = []

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(min(_POLICY_POLL_S, self._due_s - time.monotonic())):
            if time.monotonic() >= self._due_s or self._has_news():
                self.turn()

    def turn(self) -> None:
        """One decision. What goes wrong is logged and reported, and never raised."""
        self._due_s = time.monotonic() + self._interval_s
        known, self._errors = self._errors, []
        with self._noting_errors():
            if self._leads():
                self._lead()
            else:
                self._follow()
        for error in self._errors:
            if error not in known:
                log.warning("the scaler has a problem", cause=error)
        self.turned_s = time.monotonic()

    def _has_news(self) -> bool:
        with suppress(Exception):  # The next turn meets the same error, and reports it.
            return self.report is not None and pools.asked(self._db) != self._asked
        return False

    def _follow(self) -> None:
        # With no history, a new leader shrinks nothing for a whole stabilization window.
        self.report = self._history = self._observed_until = self._announced = None
        self._unrecorded.clear()  # The leader announces the sizes that it finds.

    def _lead(self) -> None:
        before = self.report
        with self._noting_errors():
            self._asked = pools.asked(self._db)
            before = before or pools.report(self._db)
            if self._announced is None and not isinstance(self._driver, DryRun):
                changes = [*reversed(pools.decisions(self._db)), *self._unrecorded]
                self._announced = {change.pool: change.size for change in changes}
        report = Report(
            time=now(), driver=self._driver.name, interval_s=self._interval_s, terms=self.terms
        )
        if before:
            kept = {name: getattr(before, name) for name in ("pools", "figures", "last_error")}
            report = report.model_copy(update=kept)
        # The defaults are no stand-in for a policy that was never read: they may be far smaller.
        if self._asked:
            with self._noting_errors():
                report = self._scale(self._asked, report)
        if self._errors:
            error = ScalerError(time=report.time, message=self._errors[0])
            report = report.model_copy(update={"last_error": error})
        self.report = report
        if not isinstance(self._driver, DryRun):
            pools.record(self._db, report, self._unrecorded)
        self._unrecorded.clear()

    def _scale(self, asked: pools.Asked, report: Report) -> Report:
        found = {name: self._driver.observe(name) for name in POOLS}
        workers, triton = found["workers"], found["triton"]
        queue = self._observe_queue(triton)
        load = asyncio.run(self._triton.read(triton.metrics_urls)) if triton.metrics_urls else None
        seen = Observation(time.monotonic(), workers.state, triton.state, queue, load)
        decision = decide(self.terms.policy(asked.overrides), seen, self._history, self._estimate)
        self._history, self._estimate = decision.history, decision.history.estimate

        sizings: dict[PoolName, Sizing] = {"workers": decision.workers, "triton": decision.triton}
        statuses = {
            name: self._act(name, found[name], sizing, asked.resources[name])
            for name, sizing in sizings.items()
        }
        figures = figures_of(decision, queue, self._prices, report.figures)
        return report.model_copy(update={"pools": statuses, "figures": figures})

    def _observe_queue(self, triton: Pool) -> Queue | None:
        until = now() - _SETTLING
        since, self._observed_until = self._observed_until or until, until
        has_triton, is_down = self.terms.ceilings["triton"] > 0, not triton.state.ready
        with self._noting_errors():
            return demand.observe(
                self._db, since, until, has_triton=has_triton, triton_is_down=is_down
            )
        return None

    def _act(self, name: PoolName, pool: Pool, sizing: Sizing, resources: Resources) -> PoolStatus:
        size = pool.state.desired
        # A scaler may die between a change and its record, and the events must not skip it.
        if self._announced is not None and self._announced.setdefault(name, size) != size:
            self._note(name, self._announced[name], size, _FOUND)
        with self._noting_errors():
            # Observing may have taken longer than the Lease lasts.
            if sizing.size != size and self._leads():
                self._driver.resize(name, sizing.size)
                self._note(name, size, sizing.size, sizing.reason)
                size = sizing.size
        with self._noting_errors():
            if change := self._driver.provision(name, resources):
                self._note(name, size, size, change)
        return PoolStatus(
            size=size,
            ready=min(size, pool.state.ready),
            starting=max(0, size - pool.state.ready),
            reason=sizing.reason,
            deployed=pool.resources.model_dump(mode="json", exclude_none=True),
        )

    def _note(self, pool: PoolName, before: int, size: int, reason: str) -> None:
        what = "would change" if isinstance(self._driver, DryRun) else "changed"
        log.info(f"{what} the pool {pool}", previous_size=before, size=size, reason=reason)
        if self._announced is not None:
            self._announced[pool] = size
        self._unrecorded.append(
            PoolDecision(time=now(), pool=pool, previous_size=before, size=size, reason=reason)
        )

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except DriverError as error:
            self._errors.append(str(error))
        except OUTAGES as error:
            self._errors.append(f"cannot use the database: {cause(error)}")
        except Exception as error:  # Whatever it is, the pools still need a scaler.
            log.exception("unexpected error")
            self._errors.append(f"{type(error).__name__}: {cause(error)}")
