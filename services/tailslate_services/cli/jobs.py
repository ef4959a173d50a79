"""`tailslate jobs`."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from tailslate_services.cli.connection import Tags, connect, parse_tags
from tailslate_services.cli.output.console import say
from tailslate_services.cli.output.tables import Row, print_table
from tailslate_services.settings.api import ClientSettings

if TYPE_CHECKING:
    from tailslate_services.client import Job


def jobs(
    settings: ClientSettings,
    status: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only these. May be repeated.")
    ] = None,
    tag: Tags = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="List up to N.")] = 50,
    format: Annotated[Literal["table", "json"], typer.Option(help="json: a line each.")] = "table",
) -> None:
    """List jobs, newest first."""
    from tailslate_services.schemas.jobs import Status

    known: tuple[Status, ...] = get_args(Status)
    if set(status or ()) - set(known):
        raise typer.BadParameter(f"choose from {', '.join(known)}", param_hint="--status")
    wanted = [each for each in known if each in (status or ())]
    with connect(settings) as client:
        found = islice(client.jobs(status=wanted, tags=parse_tags(tag)), limit)
        if format == "json":
            for job in found:
                print(job.model_dump_json(ensure_ascii=True))
        elif rows := [_row(job) for job in found]:
            print_table(("ID", "STATUS", "DONE", "SUBMITTED", "NAME"), rows)
        else:
            say("No jobs.")


def _row(job: "Job") -> Row:
    note = job.error.message if job.error else job.waiting.reason if job.waiting else None
    name = f"{job.name} ({note})" if note else job.name
    submitted = f"{job.created_at.astimezone():%Y-%m-%d %H:%M}"
    return job.id, job.status, f"{job.progress:4.0%}", submitted, name
