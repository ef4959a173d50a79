"""`tailslate scaler`."""

import json
from dataclasses import asdict
from typing import Annotated, Literal

import typer

from tailslate_services.cli.connection import connect
from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.output.console import abort, say
from tailslate_services.cli.output.tables import print_table
from tailslate_services.cli.service import service
from tailslate_services.scaler.cost import SECONDS_AN_HOUR, plan_for_volume, plan_for_workers
from tailslate_services.scaler.estimate import Usage
from tailslate_services.scaler.pipeline_costs import GPU_SPEEDUP, MEASURED, Cost, cost_of
from tailslate_services.schemas.policy import Policy
from tailslate_services.settings.api import ClientSettings
from tailslate_services.settings.commands import PlanSettings, ScalerSettings
from tailslate_services.settings.group import SettingsError

app = typer.Typer(no_args_is_help=True, help="Size the pools of workers and Triton replicas.")

_DEPEND_ON_GPU_SPEED = ("ratio", "triton_replicas", "cost_per_hour", "cost_per_video_hour")


@app.command()
@with_settings
def run(settings: ScalerSettings) -> None:
    """Size the two pools on Kubernetes, until stopped. Several may run: they elect a leader."""
    with service(settings.logs):
        from tailslate_services.scaler.kubernetes.service import run

        run(settings)


def _number(text: str, low: float = 0.001) -> object:
    """A flag for a number, with this help text and this lower bound."""

    def check(value: float | None) -> float | None:
        if value is not None and not low <= value <= 1e9:
            raise typer.BadParameter(f"must be from {low:g} to 1e9, not {value}")
        return value

    return typer.Option(help=text, metavar="N", callback=check)


@app.command()
@with_settings
def plan(
    settings: PlanSettings,
    workers: Annotated[int | None, _number("Plan for this many workers.", 1)] = None,
    ratio: Annotated[float | None, _number("Workers for each Triton replica.")] = None,
    video_hours_per_day: Annotated[float | None, _number("Plan for this much video.")] = None,
    worker_seconds: Annotated[float | None, _number("Worker time for a video-hour.")] = None,
    replica_seconds: Annotated[float | None, _number("Replica time for the same.", 0)] = None,
    pipelines: Annotated[
        str | None,
        typer.Option("--pipelines", "-p", metavar="NAME,...", help="Use their costs at 1080p."),
    ] = None,
    gpu_speedup: Annotated[
        float | None, _number(f"How many cores a replica is worth. Default: {GPU_SPEEDUP:g}.")
    ] = None,
    format: Annotated[Literal["table", "json"], typer.Option(help="How to print.")] = "table",
) -> None:
    """Work out sizes and costs, for a number of workers or for a volume of video.

    With only --video-hours-per-day, it uses the times that the running platform has measured.
    With --pipelines too, it needs no platform, and its figures for GPUs are projections.
    """
    nodes = settings.nodes
    prices = nodes.prices
    is_unpriced = pipelines and nodes.cpu_node_price is None and nodes.gpu_node_price is None
    if prices is None and not is_unpriced:
        raise SettingsError("a plan needs --cpu-node-price and --gpu-node-price")
    if gpu_speedup and pipelines is None:
        raise SettingsError("--gpu-speedup applies only to --pipelines")
    speedup = gpu_speedup or GPU_SPEEDUP
    projected: tuple[str, ...] = ()
    match workers, ratio, video_hours_per_day, worker_seconds, replica_seconds, pipelines:
        case int(count), float(per_replica), None, None, None, None:
            result = plan_for_workers(count, per_replica, prices)
        case None, None, float(volume), float(worker_s), float(replica_s), None:
            result = plan_for_volume(volume, _usage(worker_s, replica_s), prices)
        case None, None, float(volume), None, None, None:
            usage, policy = _measured_usage(settings.client)
            result = plan_for_volume(volume, usage, prices, policy)
        case None, None, float(volume), None, None, str(names):
            cost = _cost_of(names)
            usage = _usage(cost.worker_s, cost.inference_s / speedup)
            result = plan_for_volume(volume, usage, prices)
            projected = _DEPEND_ON_GPU_SPEED if cost.inference_s else ()
        case _:
            raise SettingsError(
                "give either --workers and --ratio, or --video-hours-per-day. That goes alone, "
                "with --pipelines, or with both --worker-seconds and --replica-seconds"
            )

    figures = asdict(result)
    if format == "json":
        print(json.dumps(figures | {"projected": projected}, indent=2))
        return
    labels = {key: key.replace("_", " ") + " (projected)" * (key in projected) for key in figures}
    print_table((), [(labels[key], value) for key, value in figures.items() if value is not None])
    if projected:
        say(f"Projections take a replica to be worth {speedup:g} CPU cores; see --gpu-speedup.")


def _cost_of(names: str) -> Cost:
    pipelines = [name.strip() for name in names.split(",")]
    if unknown := [name for name in pipelines if name not in MEASURED]:
        raise SettingsError(
            f"no cost has been measured for {unknown[0]!r}; choose from {', '.join(MEASURED)}, "
            "or give --worker-seconds and --replica-seconds"
        )
    return cost_of(pipelines)


def _usage(worker_seconds: float, replica_seconds: float) -> Usage:
    return Usage(worker_seconds / SECONDS_AN_HOUR, replica_seconds / SECONDS_AN_HOUR)


def _measured_usage(settings: ClientSettings) -> tuple[Usage, Policy]:
    """Ask the API what an hour of video has been taking, and for the target utilizations."""
    with connect(settings) as client:
        found = client.pools()
    if (hour := found.video_hour) is None:
        abort("the scaler has seen no job succeed; give --worker-seconds and --replica-seconds")
    target = "target_utilization"
    policy = Policy.model_validate({p.name: {target: p.policy[target]} for p in found.pools})
    return _usage(hour.worker_seconds, hour.replica_seconds), policy
