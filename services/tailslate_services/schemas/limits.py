"""The limits that a scaler is started with, and how an operator's overrides combine with them."""

from collections.abc import Mapping
from typing import Any

from tailslate_services.schemas.policy import MAX_SIZE, POOLS, Frozen, Policy, PoolName
from tailslate_services.schemas.resources import ResourceBounds, Resources


class Limits(Frozen):
    """The scaler stores these in its report, so that the API can check changes against them."""

    defaults: Policy = Policy()
    ceilings: dict[PoolName, int] = dict.fromkeys(POOLS, MAX_SIZE)
    """The largest size that a policy may ask for. If Triton's is 0, only the workers are sized."""
    bounds: ResourceBounds | None = ResourceBounds()
    """`None` where members cannot be given resources."""

    def policy(self, overrides: Mapping[PoolName, Mapping[str, object]]) -> Policy:
        """The policy in force. Overrides stored under higher ceilings are clamped to these."""
        return Policy.model_validate({pool: self._fields(pool, overrides[pool]) for pool in POOLS})

    def checked_overrides(
        self, pool: PoolName, overrides: Mapping[str, object], stored: Mapping[str, object]
    ) -> dict[str, Any]:
        """What to store in place of `stored`. Raises `ValueError`, or pydantic's subclass of it.

        A bound that stays as it was stored is not refused, though the ceiling may now be lower.
        """
        in_force = self._fields(pool, stored)
        same = [n for n in ("minimum", "maximum") if overrides.get(n, ...) == stored.get(n, ...)]
        fields = {**self._fields(pool, {}), **overrides, **{name: in_force[name] for name in same}}
        policy = self.defaults.of(pool).model_validate(fields)
        if policy.maximum > self.ceilings[pool]:
            raise ValueError(
                f"policy.maximum: {policy.maximum} is above the limit of {self.ceilings[pool]}, "
                "which `tailslate up` sets as it starts"
            )
        return {name: stored[name] if name in same else getattr(policy, name) for name in overrides}

    def check_resources(self, resources: Resources) -> None:
        if self.bounds:
            self.bounds.check(resources)
        elif resources != Resources():
            raise ValueError("under `tailslate up`, members have no resources of their own")

    def _fields(self, pool: PoolName, overrides: Mapping[str, object]) -> dict[str, Any]:
        fields = self.defaults.of(pool).model_dump()
        fields.update(overrides)
        fields["maximum"] = min(fields["maximum"], self.ceilings[pool])
        fields["minimum"] = min(fields["minimum"], fields["maximum"])
        return fields
