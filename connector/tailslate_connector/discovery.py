"""The replicas behind one address, kept in step with DNS."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from tailslate_connector.address import Address
from tailslate_connector.tls import Tls

if TYPE_CHECKING:
    from tailslate_connector.replica import Replica

# Small beside the time that a new replica takes to load its models.
RESOLVE_INTERVAL_S = 2.0
# Long enough for the resolver's second try, which by default comes after 5 s.
RESOLVE_TIMEOUT_S = 6.0


class Discovery:
    def __init__(self, address: Address, tls: Tls | None) -> None:
        self._address = address
        self._tls = tls
        self._current: dict[Address, Replica] = {}
        self._leaving: list[Replica] = []
        self._failure: str | None = None
        self._watcher = asyncio.create_task(self._watch())

    @property
    def replicas(self) -> list[Replica]:
        return list(self._current.values())

    @property
    def settled(self) -> bool:
        """Whether the address has been looked up, and each of its replicas probed."""
        if not self._current:
            return self._failure is not None
        return all(replica.probed for replica in self.replicas)

    @property
    def problem(self) -> str | None:
        """Why there are no replicas, if there are none."""
        return None if self._current else f"{self._address}: {self._failure or 'not resolved yet'}"

    async def aclose(self) -> None:
        self._watcher.cancel()
        await asyncio.wait([self._watcher])
        replicas = [*self.replicas, *self._leaving]
        self._current, self._leaving = {}, []
        await asyncio.gather(*(replica.aclose() for replica in replicas))

    async def _watch(self) -> None:
        while True:
            # On a failure the known replicas stay: an outage of DNS is not an outage of Triton.
            try:
                async with asyncio.timeout(RESOLVE_TIMEOUT_S):
                    ips = await self._address.resolve()
            except OSError as error:
                self._failure = f"cannot resolve the name ({error.strerror or 'timed out'})"
            else:
                self._update(ips)
            for replica in [replica for replica in self._leaving if not replica.outstanding]:
                await replica.aclose()
                self._leaving.remove(replica)
            await asyncio.sleep(RESOLVE_INTERVAL_S)

    def _update(self, ips: set[Address]) -> None:
        self._leaving += [self._current.pop(ip) for ip in self._current.keys() - ips]
        try:
            from tailslate_connector.replica import Replica  # Here, as gRPC is slow to import.

            for ip in ips - self._current.keys():
                self._current[ip] = Replica(self._address, ip, self._tls)
        except (ImportError, OSError) as error:  # A TLS file may be absent while it is renewed.
            self._failure = str(error)
