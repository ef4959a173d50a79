"""`tailslate update`."""

from typing import Annotated, Literal

import typer

from tailslate_services.cli.connection import Tags, connect, parse_tags
from tailslate_services.cli.output.console import complain, say
from tailslate_services.settings.api import ClientSettings


def update(
    job_ids: Annotated[list[str], typer.Argument(metavar="JOB...", show_default=False)],
    settings: ClientSettings,
    review: Annotated[
        Literal["pending", "approved"] | None, typer.Option(help="Approve, or withdraw that.")
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="A new name.")] = None,
    tag: Tags = None,
    untag: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Remove a tag. May be repeated.")
    ] = None,
) -> None:
    """Approve, rename or tag jobs. Their other tags stay."""
    from tailslate_services.client import ApiError

    if not (review or tag or untag or name is not None):
        raise typer.BadParameter("give --review, --name, --tag or --untag")
    added, failed = parse_tags(tag), False
    name = name and name.encode(errors="replace").decode()  # An argument may not be UTF-8.
    with connect(settings) as client:
        for job_id in job_ids:
            try:
                tags = None
                if added or untag:
                    old = client.job(job_id).tags
                    tags = {key: old[key] for key in old if key not in (untag or ())} | added
                job = client.update(job_id, name=name, tags=tags, review=review)
                say(f"{job.id} is {job.name}" + (f", {job.review}" if job.review else ""))
            except ApiError as error:
                if error.status not in {404, 409}:  # The job is unknown, or has no result.
                    raise
                complain(f"{job_id}: {error}")
                failed = True
    raise typer.Exit(failed)
