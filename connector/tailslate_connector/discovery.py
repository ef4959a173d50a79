"""Service discovery: the replicas behind one address, refreshed from DNS."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, NamedTuple

from tailslate_connector.address import Address
from tailslate_connector.tls import Tls

if TYPE_CHECKING:
    from tailslate_connector.replica import Replica

# Short compared with the time that a new replica takes to load its models.
RESOLVE_INTERVAL_S = 2.0
# Long enough for the resolver's second try, which by default comes after 5 s.
RESOLVE_TIMEOUT_S = 6.0


class ReplicaStatus(NamedTuple):
    name: str
    problem: str | None
    """Why the replica gets no requests, or None if it does."""
    models: dict[str, str]
    """For each model in its repository, "READY" or Triton's reason why it is not."""


class Discovery:
    """Resolves `address` in the background, and keeps a `Replica` for each of its IP addresses."""

    def __init__(self, address: Address, tls: Tls | None) -> None:
        self._address = address
        self._tls = tls
        self._current: dict[Address, Replica] = {}
        self._draining: list[Replica] = []
        self._failure: str | None = None
        self._resolver = asyncio.create_task(self._keep_resolving())

    @property
    def replicas(self) -> list[Replica]:
        return list(self._current.values())

    @property
    def probed(self) -> bool:
        """Whether the address has been looked up, and each of its replicas probed."""
        if not self._current:
            return self._failure is not None
        return all(replica.probed for replica in self.replicas)

    def statuses(self) -> list[ReplicaStatus]:
        """One for each replica. If there is none, one for the address, which says why."""
        found = [ReplicaStatus(each.name, each.problem, {**each.states}) for each in self.replicas]
        return found or [ReplicaStatus(str(self._address), self._failure or "not resolved yet", {})]

    async def aclose(self) -> None:
        self._resolver.cancel()
        await asyncio.wait([self._resolver])
        replicas = [*self.replicas, *self._draining]
        self._current, self._draining = {}, []
        await asyncio.gather(*(replica.aclose() for replica in replicas))

    async def _keep_resolving(self) -> None:
        while True:
            # If DNS fails, keep the known replicas: they are probably still running.
            try:
                async with asyncio.timeout(RESOLVE_TIMEOUT_S):
                    ips = await self._address.resolve()
            except OSError as error:
                self._failure = f"cannot resolve the name ({error.strerror or 'timed out'})"
            else:
                self._update(ips)
            for replica in [replica for replica in self._draining if not replica.outstanding]:
                await replica.aclose()
                self._draining.remove(replica)
            await asyncio.sleep(RESOLVE_INTERVAL_S)

    def _update(self, ips: set[Address]) -> None:
        self._draining += [self._current.pop(ip) for ip in self._current.keys() - ips]
        try:
            from tailslate_connector.replica import Replica  # gRPC is slow to import.

            for ip in ips - self._current.keys():
                self._current[ip] = Replica(self._address, ip, self._tls)
        except (ImportError, OSError) as error:  # A TLS file may be absent while it is renewed.
            self._failure = str(error)
