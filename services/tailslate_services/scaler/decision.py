"""The scaler's decision: a pure function from an observation and the history to two sizes."""

import math
from dataclasses import dataclass, replace

from tailslate_services.scaler.estimate import Estimate
from tailslate_services.scaler.snapshot import Observation, PoolState, Queue
from tailslate_services.scaler.sizing import (
    NEGLIGIBLE,
    Answer,
    Sizing,
    Wishes,
    settle,
    target_answers,
)
from tailslate_services.schemas.policy import Policy, PoolName, PoolPolicy

# Long enough for a GPU node to boot and pull its image. After it, no more GPUs seem to be had.
START_TIMEOUT_S = 600.0
# After so long without an observation, as when another scaler led, the history is out of date.
STALE_S = 300.0
# A pool this busy, with tasks waiting, is the one that holds them up.
SATURATED = 0.9


@dataclass(frozen=True)
class History:
    """What one decision leaves for the next. A scaler starts with none."""

    at_s: float
    estimate: Estimate
    workers: Wishes
    triton: Wishes
    triton_ready: int
    triton_progress_s: float
    """When Triton last gained a ready replica, or lacked none."""


@dataclass(frozen=True)
class Decision:
    workers: Sizing
    triton: Sizing
    ratio: float | None
    """Workers for each replica, as pinned or measured. `None` if unknown, or no model is in use."""
    bottleneck: PoolName | None
    """The pool that waiting tasks wait for."""
    history: History


@dataclass(frozen=True)
class _Demand:
    """What the work asks for, before any limit."""

    answers: list[Answer]
    needs_model: bool
    ratio: float
    measured: bool
    modelless_workers: float


def decide(
    policy: Policy, seen: Observation, history: History | None = None, start: Estimate | None = None
) -> Decision:
    """With no history, the estimate is `start`."""
    history = _remember(policy, seen, history, start or Estimate())
    if seen.queue is None:
        why = "the job store cannot be read"
        workers, triton = (
            _hold(policy.workers, seen.workers, why),
            _hold(policy.triton, seen.triton, why),
        )
        return Decision(workers, triton, policy.triton.ratio, None, history)

    demand = _demand(policy, seen.queue, history.estimate)
    tasks = seen.queue.with_model.outstanding + seen.queue.without_model.outstanding
    wanted = max(demand.answers + target_answers(policy.workers, seen.workers, tasks), key=_size)
    workers, worker_wishes = settle(
        policy.workers, seen.workers.desired, wanted, history.workers, seen.at_s
    )
    triton, triton_wishes = settle(
        policy.triton,
        seen.triton.desired,
        _triton_answer(policy, seen, demand, min(wanted.size, policy.workers.maximum)),
        history.triton,
        seen.at_s,
    )
    if seen.load is None and seen.triton.ready:
        triton = _hold(policy.triton, seen.triton, "Triton's metrics cannot be read")

    if demand.needs_model:
        stuck = seen.at_s - history.triton_progress_s > START_TIMEOUT_S
        replicas = min(triton.size, seen.triton.ready) if stuck else triton.size
        workers = _cap(policy, seen, workers, replicas, demand)

    known = policy.triton.ratio or (demand.measured and demand.needs_model)
    return Decision(
        workers,
        triton,
        demand.ratio if known else None,
        _bottleneck(seen, seen.queue),
        replace(history, workers=worker_wishes, triton=triton_wishes),
    )


def _remember(
    policy: Policy, seen: Observation, history: History | None, start: Estimate
) -> History:
    now_s, triton = seen.at_s, seen.triton
    if history is None or not 0 <= now_s - history.at_s <= STALE_S:
        # As if the present sizes had just been wanted: each stands for a whole window.
        wishes = ((now_s, seen.workers.desired),), ((now_s, triton.desired),)
        return History(now_s, history.estimate if history else start, *wishes, triton.ready, now_s)
    progress = triton.ready >= triton.desired or triton.ready > history.triton_ready
    return History(
        now_s,
        history.estimate.add(seen, now_s - history.at_s, policy.workers.smoothing_s),
        history.workers if seen.queue else ((now_s, seen.workers.desired),),
        history.triton if seen.queue else ((now_s, triton.desired),),
        triton.ready,
        now_s if progress else history.triton_progress_s,
    )


def _demand(policy: Policy, queue: Queue, estimate: Estimate) -> _Demand:
    drain_s = policy.workers.drain_s
    modelled, plain = estimate.with_model, estimate.without_model
    kinds = ((modelled, queue.with_model), (plain, queue.without_model))
    # Each in workers kept busy: by what arrives, and by clearing the backlog in time.
    arriving = [kind.arriving(work) * kind.slot_s / queue.slots for kind, work in kinds]
    backlog = [kind.backlog(work) for kind, work in kinds]
    # However short the drain time, a task can use no more than one slot.
    draining = [
        tasks * min(1, kind.slot_s / drain_s) / queue.slots
        for tasks, (kind, _) in zip(backlog, kinds, strict=True)
    ]
    answers = [
        Answer(
            sum(arriving) / policy.workers.target_utilization,
            f"arrivals keep {sum(arriving):.1f} workers busy",
        ),
        Answer(
            sum(arriving) + sum(draining),
            f"a backlog of {sum(backlog):.0f} tasks to clear in {drain_s:g} s",
        ),
        Answer(any(work.outstanding for _, work in kinds), "jobs are unfinished"),
    ]

    measured = modelled.replica_s.value() > 0 and modelled.slot_s > 0
    ratio = (
        modelled.slot_s / queue.slots / modelled.replica_s.value()
        if measured
        else estimate.guessed_ratio
    )
    ratio *= policy.triton.target_utilization / policy.workers.target_utilization
    # Workers whose tasks use no model come on top, and need no replica.
    on_models, on_none = (a + d for a, d in zip(arriving, draining, strict=True))
    ratio *= 1 + on_none / (on_models or math.inf)
    needs_model = queue.with_model.outstanding > 0 or arriving[0] > NEGLIGIBLE
    return _Demand(answers, needs_model, policy.triton.ratio or ratio, measured, on_none)


def _triton_answer(policy: Policy, seen: Observation, demand: _Demand, workers: float) -> Answer:
    answers = [Answer(0, "no job needs a model")]
    if demand.needs_model:
        how = "pinned" if policy.triton.ratio else "measured" if demand.measured else "guessed"
        reason = f"{workers:.1f} workers at a {how} ratio of {demand.ratio:.1f}"
        answers = [Answer(max(1, workers / demand.ratio), reason)]
    pending = seen.load.pending * seen.triton.ready if seen.load else 0
    return max(answers + target_answers(policy.triton, seen.triton, pending), key=_size)


def _cap(
    policy: Policy, seen: Observation, workers: Sizing, replicas: int, demand: _Demand
) -> Sizing:
    """Add no worker that these replicas could not feed, even flat out."""
    fed = replicas * (policy.triton.ratio or demand.ratio / policy.triton.target_utilization)
    # With no replica at all, workers can still plan jobs and run those that need no model.
    cap = max(
        math.ceil(max(fed, demand.modelless_workers)),
        seen.workers.desired,
        policy.workers.minimum,
        1,
    )
    if workers.size <= cap:
        return workers
    return Sizing(cap, f"{workers.reason}; more would only wait on {replicas} Triton replicas")


def _hold(policy: PoolPolicy, state: PoolState, why: str) -> Sizing:
    return Sizing(min(max(state.desired, policy.minimum), policy.maximum), f"held: {why}")


def _bottleneck(seen: Observation, queue: Queue) -> PoolName | None:
    if queue.with_model.outstanding and not seen.triton.ready:
        return "triton"
    if queue.with_model.outstanding and seen.load and seen.load.utilization >= SATURATED:
        return "triton"
    waiting = any(
        work.outstanding > work.running for work in (queue.with_model, queue.without_model)
    )
    return "workers" if waiting else None


def _size(answer: Answer) -> float:
    return answer.size
