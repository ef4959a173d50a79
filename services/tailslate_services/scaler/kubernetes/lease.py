"""Elects one leader among scalers."""

import logging
import math
import time
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus

from tailslate_services.scaler.driver import DriverError
from tailslate_services.scaler.kubernetes.api import Api, Json, RefusedError

_GROUP = "coordination.k8s.io/v1"

_log = logging.getLogger(__name__)


class Lease:
    """Call `hold` before each change to the pools, and three times or more in `duration_s`.

    The client library's own election never returns, and cannot hand the Lease back.
    """

    def __init__(self, api: Api, name: str, identity: str, duration_s: int = 45) -> None:
        self._api = api
        self._name = name
        self._identity = identity
        self._duration_s = duration_s
        self._seen: Json = {}
        self._seen_s = -math.inf

    def hold(self) -> bool:
        """Take or renew the Lease. False if another has it, or if that cannot be told."""
        try:
            lease = self._read()
            spec = lease.get("spec", {})
            # Machines' clocks differ, so a Lease runs out by how long we have seen it unchanged.
            if spec != self._seen:
                self._seen, self._seen_s = spec, time.monotonic()
            holder = spec.get("holderIdentity")
            live = time.monotonic() - self._seen_s < spec.get("leaseDurationSeconds", 0)
            if holder and holder != self._identity and live:
                return False
            now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
            ours = {"renewTime": now, "leaseDurationSeconds": self._duration_s}
            if holder != self._identity:
                transitions = spec.get("leaseTransitions", -1) + 1
                ours |= {"holderIdentity": self._identity, "acquireTime": now}
                ours |= {"leaseTransitions": transitions}
            self._write(lease, spec | ours)
        except DriverError as error:
            # Of two that write at once, one is told of a conflict: that is the election.
            if not (isinstance(error, RefusedError) and error.status == HTTPStatus.CONFLICT):
                _log.warning("not leading: %s", error)
            return False
        return True

    def release(self) -> None:
        """Let another scaler take over at once. If this fails, the Lease runs out anyway."""
        with suppress(DriverError):
            lease = self._read()
            if lease.get("spec", {}).get("holderIdentity") == self._identity:
                self._write(lease, lease["spec"] | {"holderIdentity": ""})

    def _read(self) -> Json:
        try:
            return self._api.call("GET", _GROUP, f"leases/{self._name}")
        except RefusedError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return {}
            raise

    def _write(self, lease: Json, spec: Json) -> None:
        if lease:
            self._api.call("PUT", _GROUP, f"leases/{self._name}", lease | {"spec": spec})
        else:
            self._api.call(
                "POST", _GROUP, "leases", {"metadata": {"name": self._name}, "spec": spec}
            )
