"""Draws our pools over time, and each contender's cost."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.scaling.simulation import WARM_UP_S, Outcome
from benchmarks.scaling.workloads import DECISION_INTERVAL_S, HOUR_S, Workload


def plot(results: list[tuple[Workload, dict[str, Outcome]]], path: Path) -> None:
    figure = Figure(figsize=(11, 9), layout="constrained")
    figure.suptitle("Simulation: no real cluster or GPU was used", fontweight="bold")
    rows = figure.subplots(len(results), 2, width_ratios=(3, 2))
    for (workload, outcomes), (sizes, costs) in zip(results, rows, strict=True):
        our = outcomes["ours"]
        hours = (WARM_UP_S + np.arange(len(our.workers)) * DECISION_INTERVAL_S) / HOUR_S
        sizes.fill_between(hours, workload.busy_workers(hours), color="0.88", label="load")
        sizes.plot(hours, our.workers, label="our workers")
        sizes.plot(hours, our.triton, label="our Triton replicas")
        sizes.set_title(workload.name, loc="left")
        sizes.set_ylim(0, 1050)

        dollars = [outcome.cost_per_hour for outcome in outcomes.values()]
        colors = ["C0" if name == "ours" else "0.7" for name in outcomes]
        labels = [f"${o.cost_per_hour:.0f}, p95 {o.p95_wait_s:.0f} s" for o in outcomes.values()]
        costs.bar_label(costs.barh(list(outcomes), dollars, color=colors), labels, padding=3)
        costs.set_xlim(0, 650)
        costs.invert_yaxis()
        for axes in (sizes, costs):
            axes.spines[["top", "right"]].set_visible(False)
    rows[0][0].legend(frameon=False, ncols=3)
    rows[-1][0].set_xlabel("hours")
    rows[-1][1].set_xlabel("dollars an hour")
    figure.savefig(path, dpi=80)
