"""What the commands that call the REST API share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from tailslate_services.cli.output.console import abort
from tailslate_services.settings.api import ClientSettings

if TYPE_CHECKING:
    from tailslate_services.client import Client

Tags = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="KEY=VALUE", help="A tag of your own. May be repeated."),
]


@contextmanager
def connect(settings: ClientSettings) -> Iterator["Client"]:
    """A client of the API. A request that fails ends the command with one line."""
    from tailslate_services.client import ApiError, Client

    key = settings.api_key.get_secret_value() if settings.api_key else None
    try:
        with Client(settings.api_url, key) as client:
            yield client
    except ApiError as error:
        hints = {None: "; is `tailslate up` running?", 401: "; see --api-key"}
        abort(f"{error}{hints.get(error.status, '')}")


def parse_tags(pairs: list[str] | None) -> dict[str, str]:
    if not all("=" in pair and pair.isprintable() for pair in pairs or ()):
        raise typer.BadParameter("expected KEY=VALUE", param_hint="--tag")
    return dict(pair.split("=", 1) for pair in pairs or ())
