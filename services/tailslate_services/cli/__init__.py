"""The `tailslate` command. Each module here keeps its heavy imports inside its commands."""

import sys
from typing import Annotated

import typer

from tailslate_services.cli import analyze, jobs, models, scaler, score, service, triton
from tailslate_services.cli.output.console import complain
from tailslate_services.settings.group import SettingsError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Boxes leave long lists of settings no room, and are slow to import.
)
for module in (analyze, score, triton, models, service, jobs, scaler):
    app.add_typer(module.app)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("tailslate"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Video analytics on cheap CPUs and shared Triton servers.

    Each setting is also a TAILSLATE_* variable and a key in tailslate.toml.
    """


def main() -> None:
    try:
        app()
    except SettingsError as error:
        complain(str(error))
        sys.exit(2)
