"""Turns the size recommended for one pool into its next size, by the pool's policy."""

import math
from dataclasses import dataclass, field

from tailslate_services.scaler.snapshot import PoolState
from tailslate_services.schemas.policy import PoolPolicy

# A decaying average never reaches zero, so a need below this share of a member is rounded down.
NEGLIGIBLE = 0.05


@dataclass(frozen=True, order=True)
class Recommendation:
    """The size that one signal asks for. The largest recommendation wins."""

    size: float
    reason: str = field(compare=False)


@dataclass(frozen=True)
class Sizing:
    size: int
    reason: str


RecentTargets = tuple[tuple[float, int], ...]
"""The (time, size) of the targets in a pool's stabilization window, largest size first."""


def optional_recommendations(
    policy: PoolPolicy, state: PoolState, requests: float
) -> list[Recommendation]:
    """One for each optional target that is set. A missing metric recommends the present size."""
    found = []
    for name, use, target in (
        ("CPU", state.cpu, policy.target_cpu),
        ("memory", state.memory, policy.target_memory),
    ):
        if target and state.ready and use is None:
            found.append(Recommendation(state.desired, f"{name} use is unknown"))
        elif target and use is not None:
            size = state.ready * use / target
            # An idle member still uses CPU and memory, which must not prevent scaling to zero.
            found.append(Recommendation(size if size > 1 else 0, f"{name} use is {use:.0%}"))
    if policy.target_requests:
        found.append(
            Recommendation(requests / policy.target_requests, f"{requests:.0f} requests wait")
        )
    return found


def apply_policy(
    policy: PoolPolicy,
    current: int,
    recommendation: Recommendation,
    recent: RecentTargets,
    now_s: float,
) -> tuple[Sizing, RecentTargets]:
    """The next size, and the stabilization window with this recommendation added."""
    target = size = min(math.ceil(recommendation.size - NEGLIGIBLE), policy.maximum + 1)
    recent = (
        *((at_s, n) for at_s, n in recent if n > target and now_s - at_s <= policy.stabilization_s),
        (now_s, target),
    )
    reason = recommendation.reason

    def clamp(low: float, high: float, why: str) -> None:
        nonlocal size, reason
        if not low <= size <= high:
            size, reason = int(min(max(size, low), high)), f"{recommendation.reason}; {why}"

    clamp(min(current, recent[0][1]), math.inf, "held by the stabilization window")
    if policy.minimum < size < policy.maximum and abs(size - current) <= policy.tolerance * current:
        clamp(current, current, "within the tolerance")
    clamp(math.floor(current * policy.max_shrink), math.inf, "shrinking by steps")
    clamp(0, math.ceil(max(current, 1) * policy.max_growth), "growing by steps")
    clamp(policy.minimum, math.inf, "at the minimum")
    clamp(0, policy.maximum, "at the maximum")
    return Sizing(size, reason), recent
