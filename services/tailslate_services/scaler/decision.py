"""The scaler's decision: a pure function from a snapshot and the history to two sizes."""

import math
from dataclasses import dataclass, replace

from tailslate_services.scaler.estimate import Estimate
from tailslate_services.scaler.sizing import (
    NEGLIGIBLE,
    RecentTargets,
    Recommendation,
    Sizing,
    apply_policy,
    counted,
    optional_recommendations,
)
from tailslate_services.scaler.snapshot import PoolState, Snapshot
from tailslate_services.schemas.demand import QueueStats
from tailslate_services.schemas.policy import Policy, PoolName, PoolPolicy

# Long enough for a GPU node to boot and pull its image. If no replica becomes ready in this time,
# the cluster probably has no more GPUs, and starting replicas stop counting as capacity.
START_TIMEOUT_S = 600.0
# After this long with no snapshot, the stabilization windows start again.
STALE_S = 300.0
# At this utilization, Triton counts as the bottleneck.
SATURATED = 0.9


@dataclass(frozen=True)
class History:
    """The state that one decision passes to the next."""

    at_s: float
    estimate: Estimate
    workers: RecentTargets
    triton: RecentTargets
    triton_ready: int
    triton_progress_s: float
    """When Triton last gained a ready replica, or had all its replicas ready."""


@dataclass(frozen=True)
class Decision:
    workers: Sizing
    triton: Sizing
    measured_ratio: float | None
    """Workers for each replica. `None` if it is unknown."""
    bottleneck: PoolName | None
    """The pool that holds up the queued tasks."""
    history: History


@dataclass(frozen=True)
class _Demand:
    """The workers and the ratio that the tasks need, before the policy's limits apply."""

    recommendations: list[Recommendation]
    needs_model: bool
    ratio: float
    measured_ratio: float | None
    workers_without_model: float


def decide(
    policy: Policy,
    snapshot: Snapshot,
    history: History | None = None,
    start: Estimate | None = None,
) -> Decision:
    """`start` is the estimate to begin with when there is no history."""
    history = _update_history(policy, snapshot, history, start or Estimate())
    if (queue := snapshot.queue) is None:
        why = "the database cannot be read"
        workers = _hold(policy.workers, snapshot.workers, why)
        triton = _hold(policy.triton, snapshot.triton, why)
        return Decision(workers, triton, None, None, history)

    demand = _demand(policy, queue, history.estimate)
    wanted = max(
        demand.recommendations
        + optional_recommendations(policy.workers, snapshot.workers, queue.outstanding, "task")
    )
    workers, worker_targets = apply_policy(
        policy.workers,
        snapshot.workers.desired,
        wanted,
        history.workers,
        snapshot.at_s,
        idle="no task is waiting",
    )
    triton, triton_targets = apply_policy(
        policy.triton,
        snapshot.triton.desired,
        _recommend_triton(policy, snapshot, demand, min(wanted.size, policy.workers.maximum)),
        history.triton,
        snapshot.at_s,
        idle="no job needs a model",
    )
    if snapshot.load is None and snapshot.triton.ready:
        triton = _hold(policy.triton, snapshot.triton, "Triton's load is not known")

    if demand.needs_model:
        stuck = snapshot.at_s - history.triton_progress_s > START_TIMEOUT_S
        replicas = min(triton.size, snapshot.triton.ready) if stuck else triton.size
        workers = _cap_workers(policy, snapshot, workers, replicas, demand)

    return Decision(
        workers,
        triton,
        demand.measured_ratio,
        _bottleneck(snapshot, queue),
        replace(history, workers=worker_targets, triton=triton_targets),
    )


def _update_history(
    policy: Policy, snapshot: Snapshot, history: History | None, start: Estimate
) -> History:
    now_s, triton = snapshot.at_s, snapshot.triton
    if history is None or not 0 <= now_s - history.at_s <= STALE_S:
        # Start each window with the present size, so that no pool shrinks before it has passed.
        recent = ((now_s, snapshot.workers.desired),), ((now_s, triton.desired),)
        return History(now_s, history.estimate if history else start, *recent, triton.ready, now_s)
    progress = triton.ready >= triton.desired or triton.ready > history.triton_ready
    return History(
        now_s,
        history.estimate.add(snapshot, now_s - history.at_s, policy.workers.smoothing_s),
        # While the queue cannot be read, the windows keep starting again in the same way.
        history.workers if snapshot.queue else ((now_s, snapshot.workers.desired),),
        history.triton if snapshot.queue else ((now_s, triton.desired),),
        triton.ready,
        now_s if progress else history.triton_progress_s,
    )


def _demand(policy: Policy, queue: QueueStats, estimate: Estimate) -> _Demand:
    drain_s = policy.workers.drain_s
    with_model, without_model = estimate.with_model, estimate.without_model
    kinds = ((with_model, queue.with_model), (without_model, queue.without_model))
    # `arriving` and `draining` are in workers: those that new tasks keep busy, and those needed to
    # clear the backlog within the drain time.
    arriving = [kind.arriving(stats) * kind.task_s for kind, stats in kinds]
    backlog = [kind.backlog(stats) for kind, stats in kinds]
    # However short the drain time, a task can use no more than one worker.
    draining = [
        tasks * min(1, kind.task_s / drain_s)
        for tasks, (kind, _) in zip(backlog, kinds, strict=True)
    ]
    arrivals = f"new tasks that keep {counted(sum(arriving), 'worker')} busy"
    # The backlog that the API shows counts a job as one task until it has been cut into segments.
    shown = f"a backlog of {counted(queue.outstanding, 'task')}"
    to_clear = shown
    if round(sum(backlog)) > queue.outstanding:
        to_clear += f" (about {sum(backlog):,.0f} once new jobs are cut into segments)"
    to_clear += f" to clear in {drain_s:g} s"
    if sum(arriving) > NEGLIGIBLE:
        to_clear += f", and {arrivals}"
    recommendations = [
        Recommendation(sum(arriving) / policy.workers.target_utilization, arrivals),
        Recommendation(sum(arriving) + sum(draining), to_clear if queue.outstanding else arrivals),
        Recommendation(min(1, queue.outstanding), shown),
    ]

    measured = with_model.replica_s.value() > 0 and with_model.task_s > 0
    ratio = with_model.task_s / with_model.replica_s.value() if measured else estimate.guessed_ratio
    ratio *= policy.triton.target_utilization / policy.workers.target_utilization
    # Workers whose tasks use no model come on top, and need no replica.
    workers_with_model, workers_without_model = arriving[0] + draining[0], arriving[1] + draining[1]
    needs_model = queue.with_model.outstanding > 0 or arriving[0] > NEGLIGIBLE
    if needs_model:
        ratio *= 1 + workers_without_model / (workers_with_model or math.inf)
    return _Demand(
        recommendations,
        needs_model,
        policy.triton.ratio or ratio,
        ratio if measured else None,
        workers_without_model,
    )


def _recommend_triton(
    policy: Policy, snapshot: Snapshot, demand: _Demand, workers: float
) -> Recommendation:
    how = "pinned" if policy.triton.ratio else "measured" if demand.measured_ratio else "guessed"
    reason = f"the work of {counted(workers, 'worker')}, at a {how} ratio of {demand.ratio:.1f}"
    by_ratio = Recommendation(max(1, workers / demand.ratio) if demand.needs_model else 0, reason)
    pending = snapshot.load.pending * snapshot.triton.ready if snapshot.load else 0
    optional = optional_recommendations(policy.triton, snapshot.triton, pending, "waiting request")
    return max([by_ratio, *optional])


def _cap_workers(
    policy: Policy, snapshot: Snapshot, workers: Sizing, replicas: int, demand: _Demand
) -> Sizing:
    """Add no worker that these replicas could not serve, even at full utilization."""
    servable = replicas * (policy.triton.ratio or demand.ratio / policy.triton.target_utilization)
    # With no replica at all, workers can still plan jobs and run those that need no model.
    cap = max(
        math.ceil(max(servable, demand.workers_without_model)),
        snapshot.workers.desired,
        policy.workers.minimum,
        1,
    )
    if workers.size <= cap:
        return workers
    need, _, _ = workers.reason.partition("; ")  # This limit takes the place of any other.
    triton = counted(replicas, "Triton replica") if replicas else "Triton, which has no replica"
    return Sizing(cap, f"{need}; more than {cap} would only wait for {triton}")


def _hold(policy: PoolPolicy, state: PoolState, why: str) -> Sizing:
    """Keep the present size, within the policy's bounds."""
    size = min(max(state.desired, policy.minimum), policy.maximum)
    bound = "minimum" if size > state.desired else "maximum"
    what = f"staying at {size}" if size == state.desired else f"the {bound} is {size}"
    return Sizing(size, f"{why}; {what}")


def _bottleneck(snapshot: Snapshot, queue: QueueStats) -> PoolName | None:
    saturated = snapshot.load is not None and snapshot.load.utilization >= SATURATED
    if queue.with_model.outstanding and (saturated or not snapshot.triton.ready):
        return "triton"
    waiting = queue.outstanding > queue.with_model.running + queue.without_model.running
    return "workers" if waiting else None
