"""`tailslate submit`, `jobs`, `cancel` and `events`: a client of the REST API."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from pydantic import PositiveInt

from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.output.console import complain, printable, say
from tailslate_services.settings.api import ClientSettings
from tailslate_services.settings.commands import SubmitSettings

if TYPE_CHECKING:
    from tailslate_services.client import Client, Job

app = typer.Typer()

_Tags = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="KEY=VALUE", help="A label of your own. May be repeated."),
]


@app.command()
@with_settings
def submit(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="VIDEO|FOLDER|URL|s3://BUCKET/PREFIX/...", show_default=False),
    ],
    settings: SubmitSettings,
    tag: _Tags = None,
) -> None:
    """Submit videos to the platform, and print each job's id."""
    from tailslate_services.cli.submit import Batch

    with _connect(settings.client) as client:
        if not Batch(client, settings, _parse_tags(tag)).run(sources):
            raise typer.Exit(1)


@app.command()
@with_settings
def jobs(
    settings: ClientSettings,
    status: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only these. May be repeated.")
    ] = None,
    tag: _Tags = None,
    limit: Annotated[PositiveInt, typer.Option(min=1, metavar="N", help="How many.")] = 50,
    format: Annotated[Literal["table", "json"], typer.Option(help="json: one a line.")] = "table",
) -> None:
    """List jobs, newest first."""
    from typing import get_args

    from tailslate_services.schemas.jobs import Status

    known: tuple[Status, ...] = get_args(Status)
    if set(status or ()) - set(known):
        raise typer.BadParameter(f"choose from {', '.join(known)}", param_hint="--status")
    wanted = [each for each in known if each in (status or ())]
    with _connect(settings) as client:
        found = islice(client.jobs(status=wanted, tags=_parse_tags(tag)), limit)
        if format == "json":
            for job in found:
                print(job.model_dump_json(ensure_ascii=True))
        else:
            _print_jobs(list(found))


@app.command()
@with_settings
def cancel(
    job_ids: Annotated[list[str], typer.Argument(metavar="JOB...", show_default=False)],
    settings: ClientSettings,
) -> None:
    """Cancel jobs."""
    from tailslate_services.client import ApiError

    failed = False
    with _connect(settings) as client:
        for job_id in job_ids:
            try:
                say(f"{client.cancel(job_id).id} is cancelled")
            except ApiError as error:
                if error.status not in {404, 409}:
                    raise
                complain(f"{job_id}: {error}")
                failed = True
    raise typer.Exit(failed)


@app.command()
@with_settings
def events(
    job_id: Annotated[str, typer.Argument(metavar="JOB", show_default=False)],
    settings: ClientSettings,
    after: Annotated[int, typer.Option(min=0, metavar="N", help="Skip up to this sequence.")] = 0,
) -> None:
    """Print a job's events, one JSON object a line, until the job ends."""
    with _connect(settings) as client:
        for event in client.events(job_id, after):
            print(event.model_dump_json(ensure_ascii=True), flush=True)


@contextmanager
def _connect(settings: ClientSettings) -> Iterator["Client"]:
    from tailslate_services.client import ApiError, Client

    key = settings.api_key.get_secret_value() if settings.api_key else None
    try:
        with Client(settings.api_url, key) as client:
            yield client
    except ApiError as error:
        hints = {None: "; is `tailslate up` running?", 401: "; see --api-key"}
        complain(f"{error}{hints.get(error.status, '')}")
        raise typer.Exit(1) from None


def _parse_tags(pairs: list[str] | None) -> dict[str, str]:
    if not all("=" in pair and pair.isprintable() for pair in pairs or ()):
        raise typer.BadParameter("expected KEY=VALUE", param_hint="--tag")
    return dict(pair.split("=", 1) for pair in pairs or ())


def _print_jobs(found: list["Job"]) -> None:
    """Plain columns, so that no id is ever cut or wrapped."""
    if not found:
        say("No jobs.")
        return
    print(f"{'ID':{len(found[0].id)}}  STATUS     DONE  SUBMITTED         NAME")
    for job in found:
        note = job.error.message if job.error else job.waiting.reason if job.waiting else None
        print(
            f"{job.id}  {job.status:9}  {job.progress:4.0%}",
            f"{job.created_at.astimezone():%Y-%m-%d %H:%M}",
            printable(f"{job.name} ({note})" if note else job.name),
            sep="  ",
        )
