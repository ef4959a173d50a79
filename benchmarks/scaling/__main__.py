"""Runs the scaler and its rivals on each workload. Exits with 1 if a target is missed."""

import argparse
import sys
from pathlib import Path

from benchmarks.scaling.ours import ours
from benchmarks.scaling.rivals import Tuned, autoscaled, best, fixed
from benchmarks.scaling.simulation import Outcome
from benchmarks.scaling.workloads import MAX_STEADY_COST, MAX_SWINGS_PER_HOUR, WORKLOADS, Arrivals


def tune_rivals(arrivals: Arrivals, wait_s: float, trials: int) -> dict[str, Tuned]:
    def in_ratio(workers_per_gpu: int, trials: int) -> Tuned:
        scaled = autoscaled(arrivals, wait_s, workers_per_gpu, trials)
        return best([scaled, fixed(arrivals, wait_s, workers_per_gpu)], wait_s)

    return {
        "CPU autoscalers": autoscaled(arrivals, wait_s, None, trials),
        # These two have half as many settings to search.
        "fixed 4:1": in_ratio(4, trials // 2),
        "GPU per worker": in_ratio(1, trials // 2),
        "fixed sizes": fixed(arrivals, wait_s, None),
    }


def misses(workload: str, our: Outcome, rivals: dict[str, Outcome]) -> list[str]:
    found = []
    if our.swings_per_hour > MAX_SWINGS_PER_HOUR:
        found.append(f"{our.swings_per_hour:.1f} swings an hour")
    if workload == "steady":
        times = our.cost_per_hour / rivals["fixed sizes"].cost_per_hour
        if times > MAX_STEADY_COST:
            found.append(f"{times:.2f} times the cost of the best fixed sizes")
    else:
        found += [
            f"{name} is cheaper at no longer a wait"
            for name, rival in rivals.items()
            if rival.p95_wait_s <= our.p95_wait_s and rival.cost_per_hour <= our.cost_per_hour
        ]
    return [f"{workload}: {miss}" for miss in found]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scaling", description=__doc__)
    # The policy was tuned on seeds 0 and 100 to 102, so it is scored on another.
    parser.add_argument("--seed", type=int, default=1, help="of the arrivals")
    parser.add_argument("--trials", type=int, default=200, help="in the tuning of a rival")
    parser.add_argument("--plot", type=Path, metavar="PNG", help="needs matplotlib")
    options = parser.parse_args()

    missed, results = [], []
    print(
        "| Load | Scaler | $/h | Over ours | p95 wait, s | Swings/h | Tuned to |\n"
        + "|---" * 7
        + "|"
    )
    for workload in WORKLOADS:
        arrivals = workload.arrivals(options.seed)
        our = ours(arrivals)
        rivals = tune_rivals(arrivals, our.p95_wait_s, options.trials)
        rows = {"ours": Tuned(our, {}), **rivals}
        for name, row in (rows | {"ours, pinned at 4": Tuned(ours(arrivals, 4), {})}).items():
            outcome = row.outcome
            print(
                f"| {workload.name} | {name} | {outcome.cost_per_hour:.1f} "
                f"| {outcome.cost_per_hour / our.cost_per_hour - 1:+.1%} "
                f"| {outcome.p95_wait_s:.0f} | {outcome.swings_per_hour:.1f} "
                f"| {' '.join(f'{key}={value:.3g}' for key, value in row.parameters.items())} |",
                flush=True,
            )
        missed += misses(workload.name, our, {name: r.outcome for name, r in rivals.items()})
        results.append((workload, {name: row.outcome for name, row in rows.items()}))

    if options.plot:
        from benchmarks.scaling.plot import plot

        plot(results, options.plot)
    for miss in missed:
        print("missed:", miss, file=sys.stderr)
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
