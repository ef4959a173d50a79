"""The interface between the scaler and whatever runs the pools. Each call may block on I/O."""

import logging
from dataclasses import dataclass, field
from typing import Protocol

from tailslate.errors import TailslateError
from tailslate_services.scaler.snapshot import PoolState
from tailslate_services.schemas.policy import PoolName
from tailslate_services.schemas.resources import Resources

_log = logging.getLogger(__name__)


class DriverError(TailslateError):
    """A pool could not be read or changed. The next try may succeed."""


@dataclass(frozen=True)
class ObservedPool:
    state: PoolState
    resources: Resources = field(default_factory=Resources)
    """What each member is deployed with now."""
    metrics_urls: tuple[str, ...] = ()
    """Where the ready members serve their Prometheus metrics."""


class Driver(Protocol):
    @property
    def name(self) -> str: ...

    def observe(self, pool: PoolName) -> ObservedPool: ...

    def resize(self, pool: PoolName, size: int) -> None:
        """Return at once. Members that are removed finish their work first."""

    def provision(self, pool: PoolName, resources: Resources) -> str | None:
        """Give the members these resources, and more memory if one was killed for lack of it.

        Called at each turn. Returns a description of the change, if it made one.
        """


@dataclass(frozen=True)
class DryRun:
    """Observes through another driver, and logs changes instead of making them."""

    driver: Driver
    name = "dry run"

    def observe(self, pool: PoolName) -> ObservedPool:
        return self.driver.observe(pool)

    def resize(self, pool: PoolName, size: int) -> None:
        _log.info("dry run: would resize %s to %d", pool, size)

    def provision(self, pool: PoolName, resources: Resources) -> str | None:
        deployed = self.observe(pool).resources
        if any(value not in (None, getattr(deployed, name)) for name, value in resources):
            _log.info(
                "dry run: would give %s %s", pool, resources.model_dump_json(exclude_none=True)
            )
        return None
