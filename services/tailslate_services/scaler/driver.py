"""What the scaler needs from whatever runs the pools. Each call may block on I/O."""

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
class Pool:
    state: PoolState
    resources: Resources = field(default_factory=Resources)
    """As deployed now."""
    metrics_urls: tuple[str, ...] = ()
    """Of the ready members."""


class Driver(Protocol):
    @property
    def name(self) -> str: ...

    def observe(self, pool: PoolName) -> Pool: ...

    def resize(self, pool: PoolName, size: int) -> None:
        """Return at once. Members that are to go finish their work first."""

    def provision(self, pool: PoolName, resources: Resources) -> str | None:
        """Bring the members to these resources, and to more memory if one ran out of it.

        Meant to be called at each decision. Returns what it changed, if anything.
        """


@dataclass(frozen=True)
class DryRun:
    """Looks through another driver, and only logs what it is told to change."""

    driver: Driver
    name = "dry run"

    def observe(self, pool: PoolName) -> Pool:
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
