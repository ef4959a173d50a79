"""The back end that runs models on Triton replicas, with load balancing and retries."""

from __future__ import annotations

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from tailslate_connector.address import Address
from tailslate_connector.choice import choose
from tailslate_connector.connector import Connector, gather_batch
from tailslate_connector.discovery import Discovery, ReplicaStatus
from tailslate_connector.errors import (
    BadTensorError,
    ConnectorError,
    NoReplicaError,
    NoSuchModelError,
)
from tailslate_connector.tensors import Tensor, Tensors, batch_size, items_within, split
from tailslate_connector.tls import Tls

if TYPE_CHECKING:
    from tailslate_connector.replica import Replica

T = TypeVar("T")

# How long to wait for an address or a model that has never been seen, and is probably mistyped.
# It covers two probes, so that the error is not based on an outdated list of models.
UNKNOWN_WAIT_S = 2.5
# How long to wait for a model that has been seen: about the time that a replica takes to restart.
OUTAGE_WAIT_S = 30.0
# A model that has failed this often on one request will not do better next time.
MAX_MODEL_FAILURES = 3
# Retries back off exponentially between these limits, to spare an overloaded replica. They have
# full jitter, or a round-robin load balancer could send each one to the same dead back end.
MIN_BACKOFF_S, MAX_BACKOFF_S = 0.02, 1.0
# How often a waiting request checks the results of the latest probes, which costs no I/O.
_POLL_S = 0.05


class TritonPool(Connector):
    """Balances requests over the Triton servers at `addresses`, each a gRPC `HOST:PORT`.

    Every IP address of a host is a replica. A batch is split into requests that fit the model and
    `max_request_bytes`, and at most `max_in_flight` are sent at once. Each has `deadline_s` to be
    answered, retries included; time spent queued behind `max_in_flight` does not count.
    """

    backend = "triton"

    def __init__(
        self,
        addresses: Sequence[str],
        *,
        tls: Tls | None = None,
        deadline_s: float = 300.0,
        max_in_flight: int = 16,
        max_request_bytes: int = 16 * 2**20,
    ) -> None:
        if isinstance(addresses, str) or not addresses:
            raise ValueError(f"addresses must be a list of at least one HOST:PORT: {addresses!r}")
        for name, limit in [
            ("deadline_s", deadline_s),
            ("max_in_flight", max_in_flight),
            ("max_request_bytes", max_request_bytes),
        ]:
            if not limit > 0:
                raise ValueError(f"{name} must be above 0, not {limit}")
        self._addresses = list(dict.fromkeys(map(Address.parse, addresses)))
        self._tls = tls
        self._deadline_s = deadline_s
        self._max_request_bytes = max_request_bytes
        self._in_flight = asyncio.Semaphore(max_in_flight)
        self._max_batch_sizes: dict[str, int] = {}
        self._discoveries: list[Discovery] = []
        self._closed = False

    async def infer(self, model: str, tensors: Tensors) -> dict[str, Tensor]:
        size = batch_size(tensors)
        if model not in self._max_batch_sizes:
            self._max_batch_sizes[model] = await self._request(
                model, lambda replica: replica.max_batch_size(model)
            )
        # A model that Triton does not batch may have a fixed first axis, so do not split for it.
        if limit := self._max_batch_sizes[model]:
            size = min(limit, items_within(tensors, self._max_request_bytes))

        async def send(part: Tensors) -> Tensors:
            return await self._request(model, lambda replica: replica.infer(model, part))

        return await gather_batch(map(send, split(tensors, size)))

    async def models(self) -> set[str]:
        """The models that are ready on some replica. Raises `NoReplicaError` if none answers."""
        await self._wait(lambda: self._all_probed() and self._reachable(), UNKNOWN_WAIT_S)
        if not self._reachable():
            raise NoReplicaError(f"no Triton replica answers: {self._describe()}")
        return {name for each in self._replicas() for name in each.states if each.serves(name)}

    async def aclose(self) -> None:
        self._closed = True
        await asyncio.gather(*(discovery.aclose() for discovery in self._discoveries))

    async def _request(self, model: str, call: Callable[[Replica], Awaitable[T]]) -> T:
        """Make the call on one replica after another, until it succeeds or a retry cannot help."""
        deadline = time.monotonic() + self._deadline_s
        failed: set[Replica] = set()
        backoff_s = MIN_BACKOFF_S
        model_failures = 0
        last_failure = ""
        while time.monotonic() < deadline:
            await self._wait_for_model(model, deadline)
            queued_at = time.monotonic()
            async with self._in_flight:
                deadline += time.monotonic() - queued_at
                if (replica := choose(self._replicas(), model, failed)) is None:
                    continue
                try:
                    async with asyncio.timeout(deadline - time.monotonic()):
                        return await call(replica)
                except BadTensorError:
                    raise
                except TimeoutError:
                    last_failure = f"{replica.name}: still waiting"
                except NoReplicaError as error:
                    last_failure = str(error)
                except ConnectorError as error:
                    last_failure = str(error)
                    model_failures += 1
                    if model_failures == MAX_MODEL_FAILURES:
                        raise
            failed.add(replica)
            await asyncio.sleep(random.uniform(0, min(backoff_s, deadline - time.monotonic())))
            backoff_s = min(2 * backoff_s, MAX_BACKOFF_S)
        raise NoReplicaError(
            f"no Triton replica ran model {model!r} within {self._deadline_s:g} s: "
            f"{last_failure or self._describe(model)}"
        )

    async def _wait_for_model(self, model: str, deadline: float) -> None:
        def ready() -> bool:
            return any(replica.serves(model) for replica in self._replicas())

        def listed() -> bool:
            return any(model in replica.states for replica in self._replicas())

        seen = model in self._max_batch_sizes or listed()
        await self._wait(
            lambda: ready() or time.monotonic() >= deadline,
            OUTAGE_WAIT_S if seen else UNKNOWN_WAIT_S,
        )
        if ready():
            return
        if self._all_probed() and self._reachable() and not listed():
            names = sorted({name for replica in self._replicas() for name in replica.states})
            raise NoSuchModelError(f"no model {model!r} on Triton; there are {names}")
        raise NoReplicaError(f"no Triton replica is ready for {model!r}: {self._describe(model)}")

    async def _wait(self, done: Callable[[], bool], timeout_s: float) -> None:
        """Return once `done`, or once the timeout has passed and every replica has been probed."""
        give_up_at = time.monotonic() + timeout_s
        while not self._closed:
            if not self._discoveries:
                self._discoveries = [Discovery(address, self._tls) for address in self._addresses]
            if done() or (time.monotonic() >= give_up_at and self._all_probed()):
                return
            await asyncio.sleep(_POLL_S)
        raise ConnectorError("the connector is closed")

    def _replicas(self) -> list[Replica]:
        return [replica for discovery in self._discoveries for replica in discovery.replicas]

    def _all_probed(self) -> bool:
        return all(discovery.probed for discovery in self._discoveries)

    def _reachable(self) -> bool:
        return any(replica.problem is None for replica in self._replicas())

    def _statuses(self) -> list[ReplicaStatus]:
        """What the latest probe of each replica found."""
        return [status for discovery in self._discoveries for status in discovery.statuses()]

    def _describe(self, model: str = "") -> str:
        """For an error message: why each replica cannot run the model."""
        return "; ".join(
            f"{name}: {problem or models.get(model, 'lacks the model')}"
            for name, problem, models in self._statuses()
        )
