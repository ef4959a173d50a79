"""`tailslate cancel`."""

from typing import Annotated

import typer

from tailslate_services.cli.connection import connect
from tailslate_services.cli.output.console import complain, say
from tailslate_services.settings.api import ClientSettings


def cancel(
    job_ids: Annotated[list[str], typer.Argument(metavar="JOB...", show_default=False)],
    settings: ClientSettings,
) -> None:
    """Cancel jobs."""
    from tailslate_services.client import ApiError

    failed = False
    with connect(settings) as client:
        for job_id in job_ids:
            try:
                say(f"{client.cancel(job_id).id} is cancelled")
            except ApiError as error:
                if error.status not in {404, 409}:  # The job is unknown, or has ended.
                    raise
                complain(f"{job_id}: {error}")
                failed = True
    raise typer.Exit(failed)
