import json
import math
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

from tailslate_services.scaler.cost import plan_for_volume, plan_for_workers
from tailslate_services.scaler.estimate import Usage
from tailslate_services.scaler.pipeline_costs import MEASURED, cost_of
from tailslate_services.schemas.prices import Prices

PRICES = "--workers-per-node 2 --cpu-node-price 0.1664 --gpu-node-price 0.752"


def plan(flags):
    command = [Path(sys.executable).with_name("tailslate"), "scaler", "plan", *flags.split()]
    return subprocess.run(command, capture_output=True, text=True)


def test_sixteen_workers_at_four_to_one():
    figures = json.loads(plan(f"--workers 16 --ratio 4 {PRICES} --format json").stdout)
    names = ("triton_replicas", "cpu_nodes", "cost_per_hour", "coupled_cost_per_hour")
    assert [figures[name] for name in names] == [4, 8, 4.34, 12.03]


def test_a_volume_of_video():
    flags = "--video-hours-per-day 2400 --worker-seconds 324 --replica-seconds 68.4"
    table = dict(line.rsplit(None, 1) for line in plan(f"{flags} {PRICES}").stdout.splitlines())
    assert (table["workers"], table["triton replicas"], table["ratio"]) == ("10", "2", "5.0")
    assert float(table["cost per video hour"]) == pytest.approx((5 * 0.1664 + 2 * 0.752) / 100)


def test_pipelines_are_planned_with_no_platform_and_gpu_figures_are_marked():
    text, volume = MEASURED["text"], "--video-hours-per-day 86400"  # An hour each second.
    figures = json.loads(plan(f"{volume} -p text --gpu-speedup 10 --format json").stdout)
    assert figures["workers"] == math.ceil(text.worker_s / 0.9)
    assert figures["triton_replicas"] == math.ceil(text.inference_s / 10 / 0.95)
    assert (figures["cost_per_hour"], "triton_replicas" in figures["projected"]) == (None, True)

    done = plan(f"{volume} --pipelines text,credits {PRICES}")
    marked = [line.partition(" (")[0] for line in done.stdout.splitlines() if "(projected)" in line]
    assert marked == ["ratio", "triton replicas", "cost per hour", "cost per video hour"]
    assert "worth 27 CPU cores" in done.stderr
    done = plan(f"{volume} --pipelines shots {PRICES}")
    assert (done.returncode, "roject" in done.stdout + done.stderr) == (0, False)


def test_pipelines_share_their_decoding_and_not_their_inference():
    assert {name: cost_of([name, name]) for name in MEASURED} == MEASURED
    shots, text, both = cost_of(["shots"]), cost_of(["text"]), cost_of(["shots", "text"])
    assert max(shots.worker_s, text.worker_s) <= both.worker_s < shots.worker_s + text.worker_s
    labels = cost_of(["labels"])
    assert cost_of(["labels", "text"]).inference_s == labels.inference_s + text.inference_s


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--workers 16 --ratio 4", "--cpu-node-price"),
        ("--video-hours-per-day 9 -p shots --cpu-node-price 1", "--gpu-node-price"),
        ("--video-hours-per-day 9 -p shots,shot", "no cost has been measured for 'shot'"),
        ("--video-hours-per-day 9 -p shots --worker-seconds 1", "with --pipelines, or"),
        (f"--workers 16 --ratio 4 {PRICES} --gpu-speedup 2", "only to --pipelines"),
        (f"--workers 16 {PRICES}", "--ratio"),
        (f"--workers 16 --ratio nan {PRICES}", "must be from 0.001"),
        (f"--workers 16 --ratio 4 {PRICES} --gpu-node-price -1", "--gpu-node-price"),
    ],
)
def test_bad_figures_are_named(flags, cause):
    done = plan(flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_nodes_are_whole_and_video_with_no_model_needs_no_gpu():
    prices = Prices(cpu_node_price=1, gpu_node_price=10, workers_per_node=4)
    assert plan_for_workers(21, 0.7, prices).triton_replicas == 30
    assert plan_for_workers(5, 4, prices).cost_per_hour == 22
    assert plan_for_volume(24, Usage(0.1, 0), prices).cost_per_hour == 1


def test_every_built_in_pipeline_has_a_cost():
    built_in = distribution("tailslate").entry_points.select(group="tailslate.pipelines")
    assert MEASURED.keys() == built_in.names
    assert cost_of(["labels", "index"]) == MEASURED["labels"]
