from dataclasses import replace

import pytest

from benchmarks.scaling.__main__ import misses
from benchmarks.scaling.ours import ours
from benchmarks.scaling.rivals import fixed
from benchmarks.scaling.simulation import simulate, swings
from benchmarks.scaling.workloads import WORKLOADS, Arrivals


def test_under_steady_load_the_policy_meets_its_targets_and_a_worse_one_would_not():
    arrivals = WORKLOADS[0].arrivals(1)
    our = ours(arrivals)
    rivals = {"fixed sizes": fixed(arrivals, our.p95_wait_s, None).outcome}
    assert misses("steady", our, rivals) == []
    dear = replace(our, cost_per_hour=our.cost_per_hour * 1.2)
    assert misses("steady", dear, rivals)
    assert misses("daily", dear, rivals)
    assert misses("steady", replace(our, triton=[50, 90] * 700), rivals)


@pytest.mark.parametrize(
    ("sizes", "keeps_up"), [((20, 5), True), ((19, 5), False), ((99, 4), False)]
)
def test_the_simulated_queue_needs_enough_of_both_pools(sizes, keeps_up):
    arrivals = Arrivals(*([each] * 1440 for each in (1, 1, 10, 10, 25.0)))
    assert (simulate(arrivals, lambda _: sizes).p95_wait_s == 5) == keeps_up


def test_only_large_moves_back_are_swings():
    assert swings([100, 150, 200, 195, 200, 100, 50, 100]) == 2
