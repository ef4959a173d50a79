"""`tailslate score`: how well the credits are found in videos that the user has labelled."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tailslate_services.cli.flags import with_settings
from tailslate_services.settings.commands import ScoreSettings

app = typer.Typer()


@app.command()
@with_settings
def score(
    labels: Annotated[Path, typer.Argument(metavar="LABELS", show_default=False)],
    settings: ScoreSettings,
    # Not a setting, since `format` in tailslate.toml names one of `analyze`'s exports.
    format: Annotated[
        Literal["table", "json"],
        typer.Option(case_sensitive=False, help="How to print the scores."),
    ] = "table",
) -> None:
    """Score the credits found in your own videos against a CSV or JSON file of labels."""
    from tailslate_services.cli.output.scorecard import run

    raise typer.Exit(run(labels, settings, as_json=format == "json"))
