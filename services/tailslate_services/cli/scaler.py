"""`tailslate scaler`."""

import json
from dataclasses import asdict
from typing import Annotated, Literal

import typer

from tailslate_services.cli.connection import connect
from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.output.console import abort
from tailslate_services.cli.output.tables import print_table
from tailslate_services.cli.service import service
from tailslate_services.scaler.cost import SECONDS_AN_HOUR, plan_for_volume, plan_for_workers
from tailslate_services.scaler.estimate import Usage
from tailslate_services.schemas.policy import Policy
from tailslate_services.settings.api import ClientSettings
from tailslate_services.settings.commands import PlanSettings, ScalerSettings
from tailslate_services.settings.group import SettingsError

app = typer.Typer(no_args_is_help=True, help="Size the pools of workers and Triton replicas.")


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
    format: Annotated[Literal["table", "json"], typer.Option(help="How to print.")] = "table",
) -> None:
    """Work out sizes and costs, for a number of workers or for a volume of video.

    With only --video-hours-per-day, it uses the times that the running platform has measured.
    """
    if (prices := settings.nodes.prices) is None:
        raise SettingsError("a plan needs --cpu-node-price and --gpu-node-price")
    match workers, ratio, video_hours_per_day, worker_seconds, replica_seconds:
        case int(count), float(per_replica), None, None, None:
            result = plan_for_workers(count, per_replica, prices)
        case None, None, float(volume), float(worker_s), float(replica_s):
            result = plan_for_volume(volume, _usage(worker_s, replica_s), prices)
        case None, None, float(volume), None, None:
            usage, policy = _measured_usage(settings.client)
            result = plan_for_volume(volume, usage, prices, policy)
        case _:
            raise SettingsError(
                "give either --workers and --ratio, or --video-hours-per-day "
                "with both or neither of --worker-seconds and --replica-seconds"
            )

    figures = asdict(result)
    if format == "json":
        print(json.dumps(figures, indent=2))
    else:
        print_table((), [(k.replace("_", " "), v) for k, v in figures.items() if v is not None])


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
