"""`tailslate analyze`: the whole analysis on this machine."""

import json
from pathlib import Path
from typing import Annotated

import typer
from pydantic import AfterValidator, BeforeValidator, JsonValue
from pydantic_settings import NoDecode

from tailslate_services.cli.flags import with_settings
from tailslate_services.settings.analysis import PreprocessSettings
from tailslate_services.settings.loading import Commas, Flag, InferenceSettings

app = typer.Typer()


def _parse_options(value: object) -> object:
    try:
        options = json.loads(value) if isinstance(value, str) else value
    except ValueError as error:
        raise ValueError(f"not valid JSON: {error}") from None
    if not (isinstance(options, dict) and all(isinstance(o, dict) for o in options.values())):
        raise ValueError('expected options by pipeline, as in {"PIPELINE": {"OPTION": VALUE}}')
    return options


def _check_format(name: str) -> str:
    from tailslate.exports import EXPORTS

    if name.lower() not in ("table", *EXPORTS):
        raise ValueError(f"no format is named {name!r}; choose from table, {', '.join(EXPORTS)}")
    return name.lower()


_Options = Annotated[dict[str, dict[str, JsonValue]], NoDecode, BeforeValidator(_parse_options)]


class AnalyzeSettings(InferenceSettings, PreprocessSettings):
    pipelines: Annotated[Commas, Flag("-p", "NAME,...")] = ("credits",)
    """What to look for."""
    options: Annotated[_Options | None, NoDecode, Flag(metavar="JSON")] = None
    """Options by pipeline, as in '{"PIPELINE": {"OPTION": VALUE}}'."""
    format: Annotated[str, AfterValidator(_check_format), Flag(metavar="NAME")] = "table"
    """table, json, csv, vtt, ffmetadata, edl, otio, rekognition or html."""
    output: Annotated[Path | None, Flag("-o")] = None
    """Write to this file, and not to stdout."""
    sidecars: bool = False
    """Write each export beside its video, and skip those that are done. A folder implies it."""


@app.command()
@with_settings
def analyze(
    sources: Annotated[
        list[str], typer.Argument(metavar="VIDEO|FOLDER|URL...", show_default=False)
    ],
    settings: AnalyzeSettings,
) -> None:
    """Analyse videos here, with the models in this process or on Triton."""
    from tailslate_services.cli.run import run

    raise typer.Exit(run(sources, settings))
