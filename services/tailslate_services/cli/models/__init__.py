"""`tailslate models`: add, convert, check, tune and ship models."""

import typer

from tailslate_services.cli.models import precision, shipping, speed, versions

_models = typer.Typer(no_args_is_help=True)
for module in (versions, precision, speed, shipping):
    _models.add_typer(module.app)

app = typer.Typer()
app.add_typer(_models, name="models", help="Add, convert, check, tune and ship models.")
