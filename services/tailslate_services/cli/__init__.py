"""The `tailslate` command. Commands import heavy modules lazily, so that it starts quickly."""

import sys
from typing import Annotated

import typer

from tailslate_services.cli import models, scaler
from tailslate_services.cli.analyze import analyze
from tailslate_services.cli.api import api
from tailslate_services.cli.cancel import cancel
from tailslate_services.cli.events import events
from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.jobs import jobs
from tailslate_services.cli.migrate import migrate
from tailslate_services.cli.output.console import BAD_USAGE, complain
from tailslate_services.cli.score import score
from tailslate_services.cli.search import search
from tailslate_services.cli.submit import submit
from tailslate_services.cli.triton import triton
from tailslate_services.cli.truth import truth
from tailslate_services.cli.up import up
from tailslate_services.cli.update import update
from tailslate_services.cli.worker import worker
from tailslate_services.settings.group import SettingsError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich's boxed help is slow to import, and cramps long flags.
)
_CLIENTS = (submit, jobs, update, truth, search, cancel, events)
for command in (analyze, score, up, api, worker, migrate, *_CLIENTS, triton):
    app.command()(with_settings(command))
app.add_typer(models.app, name="models")
app.add_typer(scaler.app, name="scaler")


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
        sys.exit(BAD_USAGE)
