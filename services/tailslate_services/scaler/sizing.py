"""One pool's next size: the largest of its answers, within the limits of its policy."""

import math
from dataclasses import dataclass

from tailslate_services.scaler.snapshot import PoolState
from tailslate_services.schemas.policy import PoolPolicy

# An average never quite reaches zero, so less than this share of a member is not worth one.
NEGLIGIBLE = 0.05


@dataclass(frozen=True)
class Answer:
    """The size that one signal asks for."""

    size: float
    reason: str


@dataclass(frozen=True)
class Sizing:
    size: int
    reason: str


Wishes = tuple[tuple[float, int], ...]
"""The times and sizes that a pool wanted within its stabilization window, largest first."""


def target_answers(policy: PoolPolicy, state: PoolState, requests: float) -> list[Answer]:
    """What the optional targets ask for. One that cannot be measured asks for no change."""
    answers = []
    for name, use, target in (
        ("CPU", state.cpu, policy.target_cpu),
        ("memory", state.memory, policy.target_memory),
    ):
        if target and state.ready and use is None:
            answers.append(Answer(state.desired, f"{name} use is unknown"))
        elif target and use is not None:
            size = state.ready * use / target
            # A lone idle member still uses some, and that must not keep its pool from zero.
            answers.append(Answer(size if size > 1 else 0, f"{name} use is {use:.0%}"))
    if policy.target_requests:
        answers.append(Answer(requests / policy.target_requests, f"{requests:.0f} requests wait"))
    return answers


def settle(
    policy: PoolPolicy, current: int, answer: Answer, wishes: Wishes, now_s: float
) -> tuple[Sizing, Wishes]:
    wish = size = min(math.ceil(answer.size - NEGLIGIBLE), policy.maximum + 1)
    wishes = (
        *((at_s, n) for at_s, n in wishes if n > wish and now_s - at_s <= policy.stabilization_s),
        (now_s, wish),
    )
    reason = answer.reason

    def limit(low: float, high: float, why: str) -> None:
        nonlocal size, reason
        if not low <= size <= high:
            size, reason = int(min(max(size, low), high)), f"{answer.reason}; {why}"

    limit(min(current, wishes[0][1]), math.inf, "held by the stabilization window")
    if policy.minimum < size < policy.maximum and abs(size - current) <= policy.tolerance * current:
        limit(current, current, "within the tolerance")
    limit(math.floor(current * policy.max_shrink), math.inf, "shrinking by steps")
    limit(0, math.ceil(max(current, 1) * policy.max_growth), "growing by steps")
    limit(policy.minimum, math.inf, "at the minimum")
    limit(0, policy.maximum, "at the maximum")
    return Sizing(size, reason), wishes
