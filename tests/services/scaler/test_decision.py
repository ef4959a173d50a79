from dataclasses import astuple, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from tailslate_services.scaler.decision import decide
from tailslate_services.scaler.snapshot import PoolState, Snapshot, TritonLoad
from tailslate_services.schemas.demand import QueueStats, TaskStats
from tailslate_services.schemas.policy import Policy
from tailslate_services.schemas.prices import Prices

INTERVAL_S = 15
IDLE = TritonLoad(0, 0)


class Scaler:
    """Decides again and again, over pools that obey at once. Limits are off unless given."""

    def __init__(self, sizes=(1, 1), workers=(), triton=()):
        free = {"maximum": 1000, "max_growth": 1000, "max_shrink": 0, "tolerance": 0}
        free |= {"stabilization_s": 0, "target_utilization": 1}
        self.policy = Policy(workers=free | dict(workers), triton=free | dict(triton))
        self.sizes, self.now_s, self.last = sizes, 0, None
        self.step()

    def step(self, queue=QueueStats(), load=IDLE, times=1, **states):  # noqa: B008
        for _ in range(times):
            self.now_s += INTERVAL_S
            workers, triton = (PoolState(size, size) for size in self.sizes)
            seen = Snapshot(self.now_s, workers, triton, queue, load if triton.ready else None)
            self.last = decide(
                self.policy, replace(seen, **states), self.last and self.last.history
            )
            self.sizes = self.last.workers.size, self.last.triton.size
        return self.sizes

    def flow(self, busy_workers, inference_s=2.5, queueing_s=0, plain_workers=0, times=20, **more):
        """Tasks of 10 s arrive and finish, as many as keep these workers busy."""
        tasks, plain = (round(n * INTERVAL_S / 10) for n in (busy_workers, plain_workers))
        blocked_s = tasks * (inference_s + queueing_s)
        work = TaskStats(0, 0, 0, 0, tasks, tasks, tasks, tasks * (10 + queueing_s), blocked_s)
        queue = QueueStats(work, TaskStats(0, 0, 0, 0, plain, plain, plain, plain * 10), **more)
        for _ in range(times):
            self.step(queue, TritonLoad(tasks * inference_s / INTERVAL_S / self.sizes[1], 0))
        return self.sizes


def backlog(tasks, **more):
    return QueueStats(without_model=TaskStats(queued=tasks, **more))


def test_the_pools_follow_the_measured_ratio_as_the_mix_changes():
    scaler = Scaler((40, 10))
    assert scaler.flow(40) == (40, 10)
    assert scaler.last.measured_ratio == pytest.approx(4)
    why = "10 needed for the work of 40 workers, at a measured ratio of 4.0"
    assert scaler.last.triton.reason == why
    assert scaler.flow(40, inference_s=1, times=100) == (40, 4)
    assert scaler.last.measured_ratio == pytest.approx(10, rel=0.01)


def test_time_in_tritons_queue_adds_no_worker():
    assert Scaler((40, 10)).flow(40, queueing_s=30) == (40, 10)


def test_workers_that_need_no_model_add_no_replica():
    assert Scaler((40, 10)).flow(40, plain_workers=60) == (100, 10)


def test_target_utilizations_leave_room():
    scaler = Scaler((40, 10), {"target_utilization": 0.8}, {"target_utilization": 0.5})
    assert scaler.flow(40) == (50, 20)


def test_a_pinned_ratio_overrides_the_measured_one():
    scaler = Scaler((40, 20), triton={"ratio": 2})
    assert scaler.flow(40) == (40, 20)
    assert scaler.last.triton.reason.endswith("at a pinned ratio of 2.0")


@pytest.mark.parametrize(
    ("work", "tasks"),
    [
        (TaskStats(queued=60), "60 tasks"),
        (TaskStats(orphaned=60), "60 tasks"),
        (
            TaskStats(queued=20, unplanned_jobs=10),
            "30 tasks (about 60 once new jobs are cut into segments)",
        ),
    ],
)
def test_a_backlog_is_cleared_in_the_drain_time(work, tasks):
    scaler = Scaler(workers={"drain_s": 60})
    assert scaler.step(QueueStats(without_model=work)) == (10, 1)
    assert scaler.last.workers.reason == f"10 needed for a backlog of {tasks} to clear in 60 s"
    assert scaler.last.bottleneck == "workers"


def test_there_are_no_more_workers_than_tasks():
    assert Scaler(workers={"drain_s": 1}).step(backlog(3)) == (3, 1)


def test_one_job_is_not_taken_for_a_flood():
    job = TaskStats(queued=30, arrived=30, planned_jobs=1)
    assert Scaler(workers={"drain_s": 300}).step(QueueStats(job)) == (1, 1)


def test_a_real_change_of_load_is_followed_at_once():
    scaler = Scaler((40, 10))
    scaler.flow(40, times=100)
    assert scaler.flow(400, times=1)[0] == pytest.approx(400, abs=1)


def test_pending_requests_correct_the_ratio():
    scaler = Scaler((8, 2), triton={"target_requests": 8})
    assert scaler.step(QueueStats(TaskStats(running=8)), TritonLoad(1, 20))[1] == 5
    assert scaler.last.bottleneck == "triton"


@pytest.mark.parametrize(
    ("target", "size"),
    [({"target_cpu": 0.5}, 18), ({"target_memory": 0.4}, 20), ({"target_requests": 2}, 15)],
)
def test_the_largest_answer_wins(target, size):
    state = PoolState(10, 10, cpu=0.9, memory=0.8)
    assert Scaler((10, 1), target).step(backlog(30), workers=state)[0] == size


def test_growth_and_shrinking_go_by_steps_between_the_bounds():
    limits = {"minimum": 3, "maximum": 20, "max_growth": 2, "max_shrink": 0.5}
    scaler = Scaler((3, 1), limits)
    assert [scaler.step(backlog(9000))[0] for _ in range(4)] == [6, 12, 20, 20]
    assert [scaler.step()[0] for _ in range(4)] == [10, 5, 3, 3]


def test_a_small_change_is_not_made():
    scaler = Scaler((100, 1), {"tolerance": 0.1, "drain_s": 10})
    assert [scaler.step(backlog(n))[0] for n in (109, 91, 112)] == [100, 100, 112]


def test_a_pool_shrinks_only_after_its_window():
    scaler = Scaler(workers={"stabilization_s": 60, "drain_s": 10})
    sizes = [scaler.step(backlog(n))[0] for n in (50, 5, 20, 5, 5, 5, 5, 5)]
    assert sizes == [50, 50, 50, 50, 50, 20, 20, 5]


@pytest.mark.parametrize(
    ("policy", "backlogs", "size", "limit"),
    [
        (
            {"stabilization_s": 60},
            [50, 5],
            50,
            "keeping 50 for another 45 s, in case more work comes",
        ),
        (
            {"stabilization_s": 30},
            [50, 20, 5, 5],
            20,
            "shrinking to 20, the most needed in the last 30 s",
        ),
        ({"max_shrink": 0.5}, [50, 5], 25, "shrinking in steps, to 25 first"),
        ({"max_growth": 2}, [5], 2, "growing in steps, to 2 first"),
        ({"tolerance": 0.3}, [4, 5], 4, "staying at 4, as so small a change is not made"),
        ({"minimum": 9, "stabilization_s": 60}, [5, 5], 9, "the minimum is 9"),
        ({"maximum": 3}, [5], 3, "the maximum is 3"),
        (
            {"minimum": 0, "maximum": 0},
            [5],
            0,
            "the maximum is 0, so none starts until it is raised",
        ),
    ],
)
def test_a_reason_gives_the_need_and_the_one_limit_that_set_the_size(policy, backlogs, size, limit):
    scaler = Scaler(workers=policy | {"drain_s": 10})
    sizes = [scaler.step(backlog(tasks))[0] for tasks in backlogs]
    need = "5 needed for a backlog of 5 tasks to clear in 10 s"
    assert (sizes[-1], scaler.last.workers.reason) == (size, f"{need}; {limit}")


def test_the_ratio_is_still_known_once_the_work_has_ended():
    scaler = Scaler((40, 10))
    scaler.flow(40)
    assert scaler.step(times=50) == (1, 1)
    assert scaler.last.measured_ratio == pytest.approx(4)
    assert scaler.last.triton.reason == "no job needs a model; the minimum is 1"


def test_no_worker_is_added_only_to_wait_on_triton():
    scaler = Scaler(triton={"maximum": 2})
    assert scaler.step(QueueStats(TaskStats(queued=9000))) == (8, 2)
    assert scaler.last.workers.reason.endswith("more than 8 would only wait for 2 Triton replicas")


def test_triton_is_not_sized_for_workers_that_cannot_be_had():
    assert Scaler(workers={"maximum": 8}).step(QueueStats(TaskStats(queued=9000))) == (8, 2)


def test_starting_replicas_count_until_they_seem_stuck():
    scaler, starting = Scaler(workers={"drain_s": 10}), PoolState(10, 1)
    assert scaler.step(QueueStats(TaskStats(queued=40)), triton=starting, times=8) == (40, 10)
    scaler.step(QueueStats(TaskStats(queued=40)), triton=starting, times=40)
    assert scaler.step(QueueStats(TaskStats(queued=80)), triton=starting) == (40, 20)


def test_pools_go_to_zero_and_only_a_job_with_a_model_wakes_a_gpu():
    zero = {"minimum": 0, "target_cpu": 0.5}
    scaler = Scaler((40, 10), zero, {"minimum": 0})
    scaler.flow(2)
    scaler.step(times=20, workers=PoolState(1, 1, cpu=0.1))
    assert scaler.sizes == (0, 0)
    assert scaler.step(QueueStats(without_model=TaskStats(unplanned_jobs=1))) == (1, 0)
    assert scaler.step(
        QueueStats(with_model=TaskStats(unplanned_jobs=1)), workers=PoolState(0, 0)
    ) == (1, 1)


def test_jobs_with_no_model_get_workers_when_there_is_no_gpu():
    scaler = Scaler((1, 0), {"drain_s": 10}, {"minimum": 0, "maximum": 0})
    assert scaler.step(QueueStats(TaskStats(queued=50), TaskStats(queued=7))) == (7, 0)


def test_missing_metrics_hold_a_running_pool():
    assert Scaler((40, 10)).step(queue=None, times=50) == (40, 10)
    assert Scaler((40, 10)).step(load=None, times=50) == (1, 10)
    assert Scaler((40, 10), {"target_cpu": 0.5}).step(times=50) == (40, 1)


def test_a_restart_or_a_long_silence_shrinks_nothing_for_a_whole_window():
    scaler = Scaler((40, 10), {"stabilization_s": 60}, {"stabilization_s": 120})
    assert scaler.step(times=4) == (40, 10)
    scaler.now_s += 3600
    assert scaler.step(times=5) == (40, 10)
    assert scaler.step(times=4) == (1, 10)
    assert scaler.step() == (1, 1)
    assert Scaler((40, 10)).sizes == (40, 10)


def test_cost_per_video_hour_counts_idle_members_and_usage_does_not():
    scaler = Scaler((80, 10), {"minimum": 80})
    assert scaler.last.history.estimate.paid is None
    scaler.flow(40, video_s=100 * INTERVAL_S)
    estimate, prices = scaler.last.history.estimate, Prices(cpu_node_price=1, gpu_node_price=10)
    assert prices.per_video_hour(*astuple(estimate.used)) == pytest.approx((40 + 100) / 100)
    assert prices.per_video_hour(*astuple(estimate.paid)) == pytest.approx((80 + 100) / 100)


def test_busy_time_is_that_of_the_tasks_even_if_short_ones_follow_a_long_one():
    scaler = Scaler()
    scaler.step(QueueStats(without_model=TaskStats(finished=1, wall_s=14)))
    scaler.step(QueueStats(without_model=TaskStats(finished=9, wall_s=1), video_s=15))
    assert scaler.last.history.estimate.used.worker_s == pytest.approx(1, rel=0.01)


@pytest.mark.parametrize(
    "bad", [{"minimum": 99}, {"maximum": -1}, {"drain_s": "nan"}, {"ratio": 4}, {"max_growth": 1}]
)
def test_a_bad_policy_is_refused(bad):
    with pytest.raises(ValidationError, match=next(iter(bad))):
        Policy(workers=bad)


count, seconds = st.integers(0, 3) | st.integers(0, 10**6), st.floats(0, 1e7)
works = st.builds(TaskStats, *[count] * 7, seconds, seconds)
pools = st.builds(PoolState, count, count, st.none() | st.floats(0, 9))
moments = st.tuples(
    st.integers(0, 400),
    pools,
    pools,
    st.none() | st.builds(QueueStats, works, works, seconds),
    st.none() | st.builds(TritonLoad, st.floats(0, 1), seconds),
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(moments, max_size=6))
def test_whatever_is_seen_the_sizes_stay_within_their_bounds(moments):
    policy = Policy(workers={"minimum": 2, "maximum": 50, "target_cpu": 0.7})
    now_s, history = 0, None
    for elapsed_s, *rest in moments:
        now_s += elapsed_s
        decision = decide(policy, Snapshot(now_s, *rest), history)
        history = decision.history
        assert 2 <= decision.workers.size <= 50
        assert 1 <= decision.triton.size <= 4
        assert not decision.workers.reason.endswith("; ")
