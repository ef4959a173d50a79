"""`tailslate events`."""

from typing import Annotated

import typer

from tailslate_services.cli.connection import connect
from tailslate_services.settings.api import ClientSettings


def events(
    job_id: Annotated[str, typer.Argument(metavar="JOB", show_default=False)],
    settings: ClientSettings,
    after: Annotated[int, typer.Option(min=0, metavar="N", help="Skip the first N events.")] = 0,
) -> None:
    """Print a job's events, one JSON object a line, until the job ends."""
    with connect(settings) as client:
        for event in client.events(job_id, after):
            print(event.model_dump_json(ensure_ascii=True), flush=True)
