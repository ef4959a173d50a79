"""Reads and changes the resources in a pod's spec. The pool's own container is the first."""

from copy import deepcopy

from tailslate_services.scaler.kubernetes.api import Json, quantity
from tailslate_services.schemas.policy import PoolName
from tailslate_services.schemas.resources import Resources, format_memory

# Nodes that are set aside for a pool carry this label and this taint, with its name as the value.
POOL_KEY = "tailslate/pool"


def resource_amount(spec: Json, name: str, *kinds: str) -> float | None:
    """The container's `cpu` or `memory`, from the first of `requests` or `limits` that has it."""
    given = spec["containers"][0].get("resources", {})
    return next((quantity(given[k][name]) for k in kinds if name in given.get(k, {})), None)


def resources_of(spec: Json) -> Resources:
    memory = resource_amount(spec, "memory", "limits", "requests")
    # Not validated, because a Deployment may hold values that the API would refuse.
    return Resources.model_construct(
        cpu=resource_amount(spec, "cpu", "requests", "limits") or None,
        memory=int(memory) if memory else None,
        nodes="dedicated" if POOL_KEY in spec.get("nodeSelector", {}) else "shared",
    )


def with_resources(spec: Json, pool: PoolName, resources: Resources) -> Json:
    """A copy of the spec with these resources. GPUs, other tolerations and the rest are kept."""
    old, spec = resources_of(spec), deepcopy(spec)
    given = spec["containers"][0].setdefault("resources", {})
    if resources.cpu and round(resources.cpu, 3) != old.cpu:
        cpu = f"{resources.cpu:.3f}"
        given.setdefault("requests", {})["cpu"] = cpu
        if (resource_amount(spec, "cpu", "limits") or resources.cpu) < resources.cpu:
            given["limits"]["cpu"] = cpu
    if resources.memory and resources.memory != old.memory:
        for kind in ("requests", "limits"):
            given.setdefault(kind, {})["memory"] = format_memory(resources.memory)
    if resources.nodes and resources.nodes != old.nodes:
        spec["tolerations"] = [t for t in spec.get("tolerations", []) if t.get("key") != POOL_KEY]
        if resources.nodes == "dedicated":
            spec["tolerations"].append({"key": POOL_KEY, "value": pool, "effect": "NoSchedule"})
        # In a merge patch, null removes a key.
        value = pool if resources.nodes == "dedicated" else None
        spec.setdefault("nodeSelector", {})[POOL_KEY] = value
    return spec
