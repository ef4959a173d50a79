"""`models list`, `add` and `rollback`."""

from pathlib import Path
from typing import Annotated

import typer

from tailslate_services.cli.models import command
from tailslate_services.cli.models.command import Name, parse_counts, parse_numbers
from tailslate_services.cli.output.console import say
from tailslate_services.cli.output.tables import print_table
from tailslate_services.settings.models import InferenceSettings, ModelSettings

_CHECK_RESULTS = {True: "passed", False: "failed", None: "not checked"}


def list_models(settings: InferenceSettings) -> None:
    """Show the models and their versions. With --triton, show what each replica has ready."""
    from tailslate_services.runtime.model_history import history

    library = settings.models.library()
    rows: list[tuple[object, ...]] = []
    for name in library.names():
        known = history(library.store, name)
        for each in known.versions:
            state = "current" * (each is known.versions[-1])
            rows.append((name, each.version, each.precision, state, each.note))
        rows += [
            (name, "-", each.precision, _CHECK_RESULTS[each.passed], "conversion")
            for each in known.conversions
        ]
    print_table(("model", "version", "precision", "state", "note"), rows)
    if settings.triton:
        import asyncio

        print()
        print_table(
            ("replica", "model", "version", "state", "runs on"), asyncio.run(_readiness(settings))
        )


async def _readiness(settings: InferenceSettings) -> list[tuple[object, ...]]:
    from contextlib import aclosing

    from tailslate_connector import ConnectorError
    from tailslate_services.runtime.replicas import ServedModels

    try:
        served = ServedModels(settings)
    except (ConnectorError, ValueError) as error:
        raise typer.BadParameter(str(error), param_hint="--triton") from None
    rows: list[tuple[object, ...]] = []
    async with aclosing(served):
        for each in await served.replicas():
            if each.problem or not each.models:
                rows.append((each.replica, "-", "-", each.problem or "no models", ""))
            rows += [
                (each.replica, one.name, one.version, one.state, one.execution or "")
                for one in each.models
            ]
    return rows


def add(
    settings: ModelSettings,
    name: Name,
    file: Annotated[Path, typer.Argument(metavar="FILE", show_default=False)],
    size: Annotated[
        str | None,
        typer.Option(metavar="WxH", help="The images' size, if the file leaves it free."),
    ] = None,
    scale: Annotated[float, typer.Option(metavar="N", help="Pixels are divided by this.")] = 255,
    mean: Annotated[str, typer.Option(metavar="N,N,N", help="Then this is subtracted.")] = "0",
    std: Annotated[str, typer.Option(metavar="N,N,N", help="Then they are divided by this.")] = "1",
    bgr: Annotated[bool, typer.Option("--bgr", help="The network takes blue first.")] = False,
    image: Annotated[
        bool, typer.Option(help="Treat an input that is shaped like an image as an image.")
    ] = True,
    shape: Annotated[
        list[str] | None,
        typer.Option(metavar="INPUT=AxB", help="Fix an input's axes after the batch axis."),
    ] = None,
    max_batch_size: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: 8 images or 256 rows.")
    ] = None,
) -> None:
    """Add a version: ONNX, TorchScript, XGBoost, LightGBM, or an ensemble's .toml manifest."""
    from tailslate_models import adding

    sides = parse_counts(size, "--size") if size else ()
    if len(sides) > 2:
        raise typer.BadParameter(f"needs a width and a height, not {size!r}", param_hint="--size")
    pairs = [each.rpartition("=") for each in shape or ()]
    preprocessing = adding.Preprocessing(
        size=(sides[0], sides[-1]) if sides else None,
        scale=scale,
        mean=parse_numbers(mean, "--mean", float),
        std=parse_numbers(std, "--std", float),
        bgr=bgr,
        image=image,
        shapes={tensor: parse_counts(axes, "--shape") for tensor, _, axes in pairs},
    )
    model = adding.add(settings.library(), name, file, preprocessing, max_batch_size)
    for spec in model.inputs:
        say(f"input   {spec}")
    for spec in model.outputs:
        say(f"output  {spec}")
    command.print_new_version(model)


def rollback(
    settings: ModelSettings,
    name: Name,
    to: Annotated[
        int | None, typer.Option(metavar="VERSION", help="Default: the one before the current.")
    ] = None,
) -> None:
    """Go back to an earlier version, by making it the next one."""
    command.print_new_version(settings.library().store.roll_back(name, to))
