"""One Triton server: its health, and calls to it. The only module that imports gRPC."""

import asyncio
import itertools
import logging
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from tritonclient.grpc import InferInput
from tritonclient.grpc.aio import InferenceServerClient
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from tailslate_connector.address import Address
from tailslate_connector.errors import BadTensorError, ConnectorError, NoReplicaError
from tailslate_connector.tensors import Tensor, Tensors
from tailslate_connector.tls import Tls

# Sets how soon a newly loaded model, or the loss of an idle replica, is noticed.
PROBE_INTERVAL_S = 1.0
# The interval after a failed call or probe. It is short because the address may be a load
# balancer, whose other back ends are healthy.
RETRY_PROBE_INTERVAL_S = 0.2
# Triton answers probes on a separate thread, in milliseconds however slow its models are.
PROBE_TIMEOUT_S = 4.0
# After this many probes in a row time out, the replica counts as frozen and its calls are aborted.
# A single timeout may be a brief stall at either end.
PROBE_TIMEOUTS_UNTIL_FROZEN = 2

# The gRPC statuses which mean that the replica is unavailable, and the request is not at fault.
# A draining replica answers NOT_FOUND, and a stream that a proxy has cut gives CANCELLED.
_UNAVAILABLE_STATUSES = {"UNAVAILABLE", "NOT_FOUND", "CANCELLED", "DEADLINE_EXCEEDED"}

_log = logging.getLogger(__name__)
_request_numbers = itertools.count(1)


class Replica:
    """The server at `ip`, which was found under `address`.

    A call raises `NoReplicaError` when this replica cannot answer it, though another might.
    """

    def __init__(self, address: Address, ip: Address, tls: Tls | None) -> None:
        self.name = str(address) if address == ip else f"{address} ({ip.host})"
        self.probed = False
        self.problem: str | None = "no answer yet"
        """Why it is ejected and gets no requests, or None if it is healthy."""
        self.states: dict[str, str] = {}
        """The state of each model in its repository, when it last answered."""
        self.last_used = 0
        """The sequence number of its latest request, among those to all replicas."""
        self._next_probe_at = 0.0
        self._calls: set[asyncio.Timeout] = set()
        self._client = _connect(address, ip, tls)
        self._prober = asyncio.create_task(self._keep_probing())

    @property
    def outstanding(self) -> int:
        """How many of this client's calls it has yet to answer."""
        return len(self._calls)

    def serves(self, model: str) -> bool:
        return self.problem is None and self.states.get(model) == "READY"

    async def max_batch_size(self, model: str) -> int:
        """Zero for a model that Triton does not batch."""
        async with self._call(model):
            response = await self._client.get_model_config(model)
        return int(response.config.max_batch_size)

    async def config(self, model: str) -> dict[str, Any]:
        """The model's configuration, as JSON. Fields that have their default are left out."""
        async with self._call(model):
            response = await self._client.get_model_config(
                model, as_json=True, client_timeout=PROBE_TIMEOUT_S
            )
        return dict(response["config"])

    async def infer(self, model: str, tensors: Tensors) -> Tensors:
        inputs = [_input(name, tensor) for name, tensor in tensors.items()]
        self.last_used = next(_request_numbers)
        async with self._call(model):
            result = await self._client.infer(model, inputs)
        return {out.name: result.as_numpy(out.name) for out in result.get_response().outputs}

    async def aclose(self) -> None:
        self._prober.cancel()
        self._abort_calls()
        await asyncio.wait([self._prober])
        await self._client.close()

    @asynccontextmanager
    async def _call(self, model: str) -> AsyncIterator[None]:
        try:
            # A call has no time limit. The timeout is the handle by which `_abort_calls` ends it.
            async with asyncio.timeout(None) as call:
                self._calls.add(call)
                try:
                    yield
                finally:
                    self._calls.remove(call)
        except TimeoutError:
            raise NoReplicaError(f"{self.name}: stopped answering") from None
        except InferenceServerException as error:
            status, message = _status(error), _message(error)
            if status in _UNAVAILABLE_STATUSES:
                # Probe soon, but do not eject: behind a load balancer, the next call may succeed.
                self._next_probe_at = 0.0
                raise NoReplicaError(f"{self.name}: {message}") from None
            if status == "INVALID_ARGUMENT":
                raise BadTensorError(f"model {model!r} refused the tensors: {message}") from None
            raise ConnectorError(f"model {model!r} failed on {self.name}: {message}") from None

    async def _keep_probing(self) -> None:
        timeouts = 0
        while True:
            timeouts = 0 if await self._probe() else timeouts + 1
            self.probed = True
            if timeouts >= PROBE_TIMEOUTS_UNTIL_FROZEN:
                self._abort_calls()
            self._next_probe_at = 0.0 if self.problem else time.monotonic() + PROBE_INTERVAL_S
            while True:
                await asyncio.sleep(RETRY_PROBE_INTERVAL_S)
                if time.monotonic() >= self._next_probe_at:
                    break

    async def _probe(self) -> bool:
        """Admit or eject the replica. Returns False only if the probe timed out."""
        try:
            # Triton's readiness check would not do: it fails once any one model is unloaded.
            index = await self._client.get_model_repository_index(client_timeout=PROBE_TIMEOUT_S)
        except InferenceServerException as error:
            timed_out = _status(error) == "DEADLINE_EXCEEDED"
            problem = f"no answer in {PROBE_TIMEOUT_S:g} s" if timed_out else _message(error)
            if not self.problem:
                _log.info("ejected Triton replica %s: %s", self.name, problem)
            self.problem = problem
            return not timed_out
        # There is an entry for each version, and one ready version is enough.
        entries = sorted(index.models, key=lambda entry: entry.state == "READY")
        self.states = {
            entry.name: "READY" if entry.state == "READY" else entry.reason or "not loaded"
            for entry in entries
        }
        if self.problem:
            _log.info("admitted Triton replica %s", self.name)
        self.problem = None
        return True

    def _abort_calls(self) -> None:
        for call in self._calls:
            if not call.expired():
                call.reschedule(0)


def _input(name: str, tensor: Tensor) -> InferInput:
    wire = InferInput(name, tensor.shape, np_to_triton_dtype(tensor.dtype))
    wire.set_data_from_numpy(tensor)
    return wire


def _status(error: InferenceServerException) -> str:
    return str(error.status()).removeprefix("StatusCode.")


def _message(error: InferenceServerException) -> str:
    # Each channel has one address, so drop gRPC's preamble about "all addresses".
    message = re.sub(r"^failed to connect to all .*?ipv[46]:\S+: ", "", error.message() or "")
    return " ".join(message.split()) or _status(error)


def _connect(address: Address, ip: Address, tls: Tls | None) -> InferenceServerClient:
    options: dict[str, int | str] = {
        "grpc.max_send_message_length": -1,
        "grpc.max_receive_message_length": -1,
        # We connect to the IP address, but certificates and load balancers need the host name.
        "grpc.default_authority": str(address),
        # A proxy cannot reach loopback, and the names in no_proxy would not match an IP address.
        "grpc.enable_http_proxy": 0,
        # By default the wait to reconnect grows to two minutes, and new channels inherit it
        # unless each has a subchannel pool of its own.
        "grpc.initial_reconnect_backoff_ms": 200,
        "grpc.max_reconnect_backoff_ms": 1000,
        "grpc.use_local_subchannel_pool": 1,
    }
    return InferenceServerClient(
        f"ipv6:{ip}" if ":" in ip.host else f"ipv4:{ip}",
        ssl=tls is not None,
        root_certificates=tls and tls.ca_file,
        certificate_chain=tls and tls.cert_file,
        private_key=tls and tls.key_file,
        channel_args=list(options.items()),
    )
