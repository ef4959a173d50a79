"""`tailslate jobs`."""

from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from tailslate_services.cli.connection import Tags, connect, parse_tags
from tailslate_services.cli.output.console import say
from tailslate_services.cli.output.tables import Row, print_table
from tailslate_services.settings.api import ClientSettings

if TYPE_CHECKING:
    from tailslate_services.client import Job

_TIME_FORMATS = ["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%S%z"]
_Time = Annotated[
    datetime | None,
    typer.Option(
        formats=_TIME_FORMATS, metavar="TIME", help="As 2026-03-01, or '2026-03-01 14:30'."
    ),
]
_Types = Annotated[
    list[str] | None,
    typer.Option(metavar="TYPE", help="A marker type, or warnings. May be repeated."),
]


def jobs(
    settings: ClientSettings,
    status: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only these. May be repeated.")
    ] = None,
    tag: Tags = None,
    name: Annotated[str, typer.Option(metavar="TEXT", help="Words in the name.")] = "",
    review: Annotated[Literal["pending", "approved"] | None, typer.Option()] = None,
    max_confidence: Annotated[float | None, typer.Option(min=0, max=1, metavar="N")] = None,
    has: _Types = None,
    lacks: _Types = None,
    created_after: _Time = None,
    created_before: _Time = None,
    order: Annotated[
        Literal["newest", "confidence"], typer.Option(help="confidence: the least sure first.")
    ] = "newest",
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="List up to N.")] = 50,
    format: Annotated[Literal["table", "json"], typer.Option(help="json: a line each.")] = "table",
) -> None:
    """List jobs, or the results that are still to be reviewed."""
    from tailslate_services.schemas.jobs import Status

    known: tuple[Status, ...] = get_args(Status)
    if set(status or ()) - set(known):
        raise typer.BadParameter(f"choose from {', '.join(known)}", param_hint="--status")
    wanted = [each for each in known if each in (status or ())]
    with connect(settings) as client:
        matching = client.jobs(
            status=wanted,
            tags=parse_tags(tag),
            name=name.encode(errors="replace").decode(),  # An argument may not be UTF-8.
            review=review,
            max_confidence=max_confidence,
            has=has or (),
            lacks=lacks or (),
            # In local time, as the table shows it.
            created_after=created_after and created_after.astimezone(),
            created_before=created_before and created_before.astimezone(),
            order=order,
        )
        found = islice(matching, limit)
        if format == "json":
            for job in found:
                print(job.model_dump_json(ensure_ascii=True))
        elif rows := [_row(job) for job in found]:
            print_table(("ID", "STATUS", "DONE", "SUBMITTED", "CONFIDENCE", "REVIEW", "NAME"), rows)
        else:
            say("No jobs.")


def _row(job: "Job") -> Row:
    note = job.error.message if job.error else job.waiting.reason if job.waiting else None
    confidence = None
    if job.summary:
        note, confidence = "; ".join(job.summary.warnings), job.summary.confidence
    name = f"{job.name} ({note})" if note else job.name
    submitted = f"{job.created_at.astimezone():%Y-%m-%d %H:%M}"
    sure = "-" if confidence is None else f"{confidence:.2f}"
    return job.id, job.status, f"{job.progress:4.0%}", submitted, sure, job.review or "-", name
