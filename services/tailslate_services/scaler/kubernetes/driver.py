"""Runs each pool as a Deployment.

Kubernetes does the draining: it removes pods that are not ready first, and sends the others SIGTERM
and waits for their grace period. A change of resources is a rollout, which ends pods the same way.
"""

import logging
from collections.abc import Mapping
from datetime import UTC, datetime
from http import HTTPStatus

from tailslate_connector.address import Address
from tailslate_services.scaler.driver import DriverError, ObservedPool
from tailslate_services.scaler.kubernetes.api import Json, KubernetesApi, RefusedError, quantity
from tailslate_services.scaler.kubernetes.template import (
    resource_amount,
    resources_of,
    with_resources,
)
from tailslate_services.scaler.snapshot import PoolState
from tailslate_services.schemas.policy import PoolName
from tailslate_services.schemas.resources import (
    ResourceBounds,
    Resources,
    format_memory,
    raised_memory,
)

# Annotations on the Deployment, which outlive a scaler. The first holds the memory that was
# asked for and the amount that it was raised to, in bytes. The second holds the limit at which a
# warning was last sent.
_RAISED = "tailslate/raised-memory"
_WARNED = "tailslate/out-of-memory-at"
# Each pod that starts or stops changes its Deployment's version, so conflicts are common.
_MAX_ATTEMPTS = 8

_log = logging.getLogger(__name__)


class KubernetesDriver:
    name = "kubernetes"

    def __init__(
        self,
        api: KubernetesApi,
        deployments: Mapping[PoolName, str],
        bounds: ResourceBounds | None = None,
    ) -> None:
        self._api = api
        self._deployments = deployments
        self._bounds = bounds or ResourceBounds()

    def observe(self, pool: PoolName) -> ObservedPool:
        deployment = self._deployment("GET", pool)
        pods = self._pods(deployment)
        ready = [pod for pod in pods if _is_ready(pod)]
        unresponsive = sum(map(_is_unresponsive, pods))
        cpu, memory = self._utilization(deployment, ready)
        state = PoolState(deployment["spec"]["replicas"], len(ready), cpu, memory, unresponsive)
        urls = tuple(url for pod in ready if (url := _metrics_url(pod)))
        return ObservedPool(state, resources_of(deployment["spec"]["template"]["spec"]), urls)

    def resize(self, pool: PoolName, size: int) -> None:
        self._deployment("PATCH", pool, {"spec": {"replicas": size}}, "/scale")

    def provision(self, pool: PoolName, resources: Resources) -> str | None:
        try:
            self._bounds.check(resources)
        except ValueError as error:
            raise DriverError(f"{pool}: {error}") from None
        for _ in range(_MAX_ATTEMPTS):
            try:
                return self._provision(pool, resources)
            except RefusedError as error:
                if error.status != HTTPStatus.CONFLICT:
                    raise
        raise DriverError(f"{self._deployments[pool]} keeps changing under the scaler")

    def _provision(self, pool: PoolName, resources: Resources) -> str | None:
        deployment = self._deployment("GET", pool)
        spec = deployment["spec"]["template"]["spec"]
        annotations = deployment["metadata"].get("annotations", {})
        deployed = resources_of(spec).memory

        # A raised limit applies until the operator asks for another amount.
        asked, _, raised = annotations.get(_RAISED, "").partition(" ")
        applies = asked == str(resources.memory) and raised.isdecimal()
        memory = (
            max(int(raised), resources.memory or deployed or 0) if applies else resources.memory
        )
        new_annotations = {
            _RAISED: annotations[_RAISED] if applies else None,
            _WARNED: annotations.get(_WARNED),
        }
        warning = None
        # Only pods with the present limit count, or one kill would raise the limit at every call.
        pods = self._pods(deployment) if deployed and memory in (None, deployed) else []
        if deployed and any(_ran_out_of_memory(pod, deployed) for pod in pods):
            memory = raised_memory(deployed, self._bounds.memory)
            warning = f"{pool} ran out of memory at {format_memory(deployed)}"
            if memory > deployed:
                new_annotations[_RAISED] = f"{resources.memory} {memory}"
                warning += f"; raised to {format_memory(memory)}"
            else:
                new_annotations[_WARNED] = str(deployed)
                warning = (
                    None if annotations.get(_WARNED) == str(deployed) else f"{warning}, the cap"
                )

        resources = resources.model_copy(update={"memory": memory})
        new_spec = with_resources(spec, pool, resources)
        if new_spec == spec and not warning:
            return None
        # With the version, the patch fails if anyone has changed the Deployment meanwhile.
        version = deployment["metadata"]["resourceVersion"]
        metadata = {"resourceVersion": version, "annotations": new_annotations}
        patch = {"metadata": metadata, "spec": {"template": {"spec": new_spec}}}
        self._deployment("PATCH", pool, patch)
        if warning:
            self._warn(deployment, warning)
        asked_for = resources.model_dump(mode="json", exclude_none=True).items()
        return warning or f"{pool} now has " + ", ".join(f"{k} {v}" for k, v in asked_for)

    def _deployment(
        self, method: str, pool: PoolName, body: Json | None = None, part: str = ""
    ) -> Json:
        return self._api.call(
            method, "apps/v1", f"deployments/{self._deployments[pool]}{part}", body
        )

    def _pods(self, deployment: Json) -> list[Json]:
        """The Deployment's pods, without those that are terminating or have ended."""
        pods = self._api.call("GET", "v1", "pods", labelSelector=_selector(deployment))["items"]
        return [
            pod
            for pod in pods
            if "deletionTimestamp" not in pod["metadata"]
            and pod["status"].get("phase") not in ("Succeeded", "Failed")
        ]

    def _utilization(self, deployment: Json, pods: list[Json]) -> tuple[float | None, float | None]:
        """The pods' use of their CPU and memory, if the cluster has a metrics server."""
        try:
            group, selector = "metrics.k8s.io/v1beta1", _selector(deployment)
            items = self._api.call("GET", group, "pods", labelSelector=selector)["items"]
        except DriverError as error:
            _log.debug("no CPU or memory figures: %s", error)
            return None, None
        usage = {
            (item["metadata"]["name"], container["name"]): container["usage"]
            for item in items
            for container in item.get("containers") or []
        }

        def share(name: str, *kinds: str) -> float | None:
            used = given = 0.0
            for pod in pods:
                use = usage.get((pod["metadata"]["name"], pod["spec"]["containers"][0]["name"]))
                if use and (has := resource_amount(pod["spec"], name, *kinds)):
                    used, given = used + quantity(use[name]), given + has
            return used / given if given else None

        return share("cpu", "requests"), share("memory", "limits", "requests")

    def _warn(self, deployment: Json, message: str) -> None:
        about = {key: deployment["metadata"][key] for key in ("name", "namespace", "uid")}
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        event = {
            "metadata": {"generateName": f"{about['name']}-"},
            "involvedObject": {"apiVersion": "apps/v1", "kind": "Deployment", **about},
            "type": "Warning",
            "reason": "OutOfMemory",
            "message": message,
            "source": {"component": "tailslate-scaler"},
            "firstTimestamp": now,
            "lastTimestamp": now,
        }
        try:
            self._api.call("POST", "v1", "events", event)
        except DriverError as error:  # The change was made, so the caller must still record it.
            _log.warning("%s", error)


def _selector(deployment: Json) -> str:
    selector = deployment["spec"]["selector"]
    if selector.get("matchExpressions"):
        raise DriverError(f"{deployment['metadata']['name']} must select its pods by matchLabels")
    return ",".join(f"{key}={value}" for key, value in selector["matchLabels"].items())


def _is_ready(pod: Json) -> bool:
    conditions = pod["status"].get("conditions", [])
    return any(c["type"] == "Ready" and c["status"] == "True" for c in conditions)


def _is_unresponsive(pod: Json) -> bool:
    """Whether it has passed its startup probe, and fails its readiness probe."""
    container = pod["spec"]["containers"][0]
    return "startupProbe" in container and any(
        status["name"] == container["name"] and status.get("started") and not status.get("ready")
        for status in pod["status"].get("containerStatuses", [])
    )


def _metrics_url(pod: Json) -> str | None:
    for port in pod["spec"]["containers"][0].get("ports", []):
        if port.get("name") == "metrics" and (ip := pod["status"].get("podIP")):
            return f"http://{Address(ip, port['containerPort'])}/metrics"
    return None


def _ran_out_of_memory(pod: Json, limit: int) -> bool:
    return resource_amount(pod["spec"], "memory", "limits") == limit and any(
        status.get(when, {}).get("terminated", {}).get("reason") == "OOMKilled"
        for status in pod["status"].get("containerStatuses", [])
        if status["name"] == pod["spec"]["containers"][0]["name"]
        for when in ("state", "lastState")
    )
