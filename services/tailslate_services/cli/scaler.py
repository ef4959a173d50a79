"""`tailslate scaler`."""

import json
from dataclasses import asdict
from typing import Annotated, Literal

import typer
from pydantic import Field

from tailslate_services.cli.flags import with_settings
from tailslate_services.settings import Settings, SettingsError

app = typer.Typer()
scaler = typer.Typer(no_args_is_help=True, help="Size the pools of workers and Triton replicas.")
app.add_typer(scaler, name="scaler")

_SECONDS_AN_HOUR = 3600


class PriceSettings(Settings):
    cpu_node_price: float | None = Field(None, ge=0, le=1e9)
    """The price of a CPU node for an hour."""
    gpu_node_price: float | None = Field(None, ge=0, le=1e9)
    """The price for an hour of a GPU node that runs one Triton replica."""
    workers_per_node: int = Field(1, ge=1, le=100_000)
    """How many workers a CPU node runs."""


def _figure(text: str, low: float = 0.001) -> object:
    def check(value: float | None) -> float | None:
        if value is not None and not low <= value <= 1e9:
            raise typer.BadParameter(f"must be from {low:g} to 1e9, not {value}")
        return value

    return typer.Option(help=text, metavar="N", callback=check)


@scaler.command()
@with_settings
def plan(
    settings: PriceSettings,
    workers: Annotated[int | None, _figure("Plan for this many workers.", 1)] = None,
    ratio: Annotated[float | None, _figure("Workers for each Triton replica.")] = None,
    video_hours_per_day: Annotated[float | None, _figure("Plan for this much video.")] = None,
    worker_seconds: Annotated[float | None, _figure("What a video-hour takes of a worker.")] = None,
    replica_seconds: Annotated[float | None, _figure("What it takes of a replica.", 0)] = None,
    format: Annotated[Literal["table", "json"], typer.Option(help="How to print.")] = "table",
) -> None:
    """Work out sizes and costs, for a number of workers or for a volume of video."""
    from tailslate_services.scaler.cost import Prices, plan_for_volume, plan_for_workers
    from tailslate_services.scaler.estimate import Usage

    if settings.cpu_node_price is None or settings.gpu_node_price is None:
        raise SettingsError("a plan needs --cpu-node-price and --gpu-node-price")
    prices = Prices.model_validate(settings.model_dump(include=set(Prices.model_fields)))
    match workers, ratio, video_hours_per_day, worker_seconds, replica_seconds:
        case int(count), float(per_replica), None, None, None:
            result = plan_for_workers(count, per_replica, prices)
        case None, None, float(volume), float(worker_s), float(replica_s):
            usage = Usage(worker_s / _SECONDS_AN_HOUR, replica_s / _SECONDS_AN_HOUR)
            result = plan_for_volume(volume, usage, prices)
        case _:
            raise SettingsError(
                "give either --workers and --ratio, "
                "or --video-hours-per-day, --worker-seconds and --replica-seconds"
            )

    figures = asdict(result)
    if format == "json":
        print(json.dumps(figures, indent=2))
        return
    for name, value in figures.items():
        if value is not None:
            print(f"{name.replace('_', ' '):<24}{value}")
