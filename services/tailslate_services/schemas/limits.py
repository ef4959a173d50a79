"""The limits that a scaler is started with, and how an operator's overrides combine with them."""

from collections.abc import Mapping

from tailslate_services.schemas.policy import MAX_SIZE, POOLS, Frozen, Policy, PoolName, PoolPolicy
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
        pools = {}
        for pool in POOLS:
            fields = self.defaults.of(pool).model_dump()
            fields.update(overrides[pool])
            fields["maximum"] = min(fields["maximum"], self.ceilings[pool])
            fields["minimum"] = min(fields["minimum"], fields["maximum"])
            pools[pool] = fields
        return Policy.model_validate(pools)

    def check_policy(self, pool: PoolName, overrides: Mapping[str, object]) -> PoolPolicy:
        """Raises `ValueError`, or pydantic's subclass of it."""
        defaults = self.defaults.of(pool)
        policy = defaults.model_validate(defaults.model_dump() | dict(overrides))
        if policy.maximum > self.ceilings[pool]:
            raise ValueError(
                f"maximum {policy.maximum} is above the limit of {self.ceilings[pool]}, "
                "which `tailslate up` sets as it starts"
            )
        return policy

    def check_resources(self, resources: Resources) -> None:
        if self.bounds:
            self.bounds.check(resources)
        elif resources != Resources():
            raise ValueError("under `tailslate up`, members have no resources of their own")
