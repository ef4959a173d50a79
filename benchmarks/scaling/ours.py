"""The real policy, fed with what the database, Triton and the driver would report."""

from benchmarks.scaling.simulation import Interval, Outcome, SimulatedPool, simulate
from benchmarks.scaling.workloads import DECISION_INTERVAL_S, MAX_WORKERS, TASK_S, Arrivals
from tailslate_services.scaler.decision import History, decide
from tailslate_services.scaler.snapshot import PoolState, Snapshot, TritonLoad
from tailslate_services.schemas.demand import QueueStats, TaskStats
from tailslate_services.schemas.policy import Policy, TritonPolicy, WorkerPolicy


def ours(arrivals: Arrivals, ratio: float | None = None) -> Outcome:
    """The real policy with its defaults, but for the maximum sizes."""
    policy = Policy(
        workers=WorkerPolicy(maximum=MAX_WORKERS),
        triton=TritonPolicy(maximum=MAX_WORKERS, ratio=ratio),
    )
    history: History | None = None
    carried = [0.0, 0.0]

    def control(last: Interval) -> tuple[int, int]:
        nonlocal history
        groups = []
        model_arrived = sum(arrivals.model_tasks[last.steps])
        model_jobs = sum(arrivals.model_jobs[last.steps])
        for kind, (queued, arrived, jobs, done, blocked_s, queueing_s) in enumerate([
            (last.model_queued, model_arrived, model_jobs, last.model_tasks,
             last.inference_s + last.queueing_s, last.queueing_s),
            (last.queued - last.model_queued, sum(arrivals.tasks[last.steps]) - model_arrived,
             sum(arrivals.jobs[last.steps]) - model_jobs, last.tasks - last.model_tasks, 0, 0),
        ]):  # fmt: skip
            # The simulation finishes fractions of tasks, but the database reports whole ones.
            finished, carried[kind] = divmod(carried[kind] + max(0, done), 1)
            stats = TaskStats(
                queued=round(queued),
                arrived=arrived,
                planned_jobs=jobs,
                finished=int(finished),
                wall_s=finished * TASK_S + queueing_s,
                blocked_s=blocked_s,
            )
            groups.append(stats)
        replica_s = last.triton.ready * DECISION_INTERVAL_S
        snapshot = Snapshot(
            last.now_s,
            _state(last.workers),
            _state(last.triton),
            QueueStats(groups[0], groups[1]),
            TritonLoad(last.inference_s / replica_s, last.queueing_s / replica_s),
        )
        decision = decide(policy, snapshot, history)
        history = decision.history
        return decision.workers.size, decision.triton.size

    return simulate(arrivals, control)


def _state(pool: SimulatedPool) -> PoolState:
    return PoolState(pool.desired, pool.ready)
