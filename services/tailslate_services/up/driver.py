"""The scaler's driver for pools of child processes."""

from collections.abc import Mapping
from dataclasses import dataclass

from tailslate_models import LocalTriton
from tailslate_services.scaler.driver import ObservedPool
from tailslate_services.scaler.snapshot import PoolState
from tailslate_services.schemas.policy import PoolName
from tailslate_services.schemas.resources import Resources
from tailslate_services.up.pool import ProcessPool


@dataclass(frozen=True)
class ProcessDriver:
    pools: Mapping[PoolName, ProcessPool]
    name = "processes"

    def observe(self, pool: PoolName) -> ObservedPool:
        found = self.pools[pool]
        urls = tuple(each.metrics_url for each in found.members if isinstance(each, LocalTriton))
        state = PoolState(found.size, found.ready, unresponsive=len(found.unresponsive))
        return ObservedPool(state, metrics_urls=urls)

    def resize(self, pool: PoolName, size: int) -> None:
        self.pools[pool].resize(size)

    def provision(self, pool: PoolName, resources: Resources) -> None:
        """Does nothing: child processes share the machine, and have no resources of their own."""
