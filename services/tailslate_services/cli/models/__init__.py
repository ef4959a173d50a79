"""`tailslate models`: add, convert, check, tune and ship models."""

import typer

from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.models.command import reporting
from tailslate_services.cli.models.precision import check, convert, use
from tailslate_services.cli.models.shipping import package, publish, pull, serve
from tailslate_services.cli.models.speed import bench, tune
from tailslate_services.cli.models.versions import add, list_models, rollback

app = typer.Typer(no_args_is_help=True, help="Add, convert, check, tune and ship models.")
app.command("list")(with_settings(reporting()(list_models)))
for each in (add, rollback, convert, check, use, bench, tune, pull, publish, serve, package):
    app.command()(with_settings(reporting()(each)))
