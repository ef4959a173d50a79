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
    """What asks for it. It completes "2 needed for ..."."""


@dataclass(frozen=True)
class Sizing:
    size: int
    reason: str


RecentTargets = tuple[tuple[float, int], ...]
"""The (time, size) of the targets in a pool's stabilization window, largest size first."""


def optional_recommendations(
    policy: PoolPolicy, state: PoolState, requests: float, unit: str
) -> list[Recommendation]:
    """One for each optional target that is set. A missing metric recommends the present size."""
    found = []
    for name, use, target in (
        ("CPU", state.cpu, policy.target_cpu),
        ("memory", state.memory, policy.target_memory),
    ):
        if target and state.ready and use is None:
            found.append(Recommendation(state.desired, f"a {name} target whose use is unknown"))
        elif target and use is not None:
            size = state.ready * use / target
            # An idle member still uses CPU and memory, which must not prevent scaling to zero.
            reason = f"{name} use of {use:.0%}, against a target of {target:.0%}"
            found.append(Recommendation(size if size > 1 else 0, reason))
    if policy.target_requests:
        reason = f"{counted(requests, unit)}, at a target of {policy.target_requests:g} each"
        found.append(Recommendation(requests / policy.target_requests, reason))
    return found


def counted(number: float, noun: str) -> str:
    rounded = round(number, 1)
    return f"{rounded:,.10g} {noun}{'' if rounded == 1 else 's'}"


def apply_policy(
    policy: PoolPolicy,
    current: int,
    recommendation: Recommendation,
    recent: RecentTargets,
    now_s: float,
    idle: str,
) -> tuple[Sizing, RecentTargets]:
    """The next size, and the stabilization window with this recommendation added.

    The reason says how many are needed and what for, or `idle` if none is. If the size is another,
    it then names the one limit that set it.
    """
    needed = math.ceil(recommendation.size - NEGLIGIBLE)
    target = size = min(needed, policy.maximum + 1)
    recent = (
        *((at_s, n) for at_s, n in recent if n > target and now_s - at_s <= policy.stabilization_s),
        (now_s, target),
    )
    limit = ""

    def clamp(low: float, high: float, why: str) -> None:
        nonlocal size, limit
        if not low <= size <= high:
            size, limit = int(min(max(size, low), high)), why

    clamp(min(current, recent[0][1]), math.inf, _window_reason(policy, current, recent))
    if policy.minimum < size < policy.maximum and abs(size - current) <= policy.tolerance * current:
        clamp(current, current, f"staying at {current}, as so small a change is not made")
    floor = math.floor(current * policy.max_shrink)
    clamp(floor, math.inf, f"shrinking in steps, to {floor} first")
    ceiling = math.ceil(max(current, 1) * policy.max_growth)
    clamp(0, ceiling, f"growing in steps, to {ceiling} first")
    clamp(policy.minimum, math.inf, f"growing in steps, from the minimum of {policy.minimum}")
    size = min(size, policy.maximum)
    if needed < size == policy.minimum:
        limit = f"the minimum is {size}"
    elif size == policy.maximum < max(needed, current):
        limit = f"the maximum is {size}"

    need = f"{needed:,} needed for {recommendation.reason}" if needed else idle
    if policy.maximum == 0:
        return Sizing(0, f"{need}; the maximum is 0, so none starts until it is raised"), recent
    return Sizing(size, need if size == needed else f"{need}; {limit}"), recent


def _window_reason(policy: PoolPolicy, current: int, recent: RecentTargets) -> str:
    now_s, most = recent[-1][0], recent[0][1]
    if most < current:
        return f"shrinking to {most}, the most needed in the last {policy.stabilization_s:g} s"
    needed_at_s = max(at_s for at_s, size in recent if size >= current)
    left_s = max(1, math.ceil(needed_at_s + policy.stabilization_s - now_s))
    return f"keeping {current} for another {left_s} s, in case more work comes"
