"""`tailslate analyze`: the whole analysis on this machine."""

from typing import Annotated

import typer

from tailslate_services.cli.flags import with_settings
from tailslate_services.settings.commands import AnalyzeSettings

app = typer.Typer()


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
