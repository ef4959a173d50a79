"""`tailslate search`."""

import logging
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from tailslate_services.cli.connection import Tags, connect, parse_tags
from tailslate_services.cli.output.console import printing_log, say
from tailslate_services.cli.output.tables import Row, print_table
from tailslate_services.settings.api import ClientSettings

if TYPE_CHECKING:
    from tailslate_services.client import Hit


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", show_default=False)],
    settings: ClientSettings,
    in_: Annotated[
        list[str] | None,
        typer.Option("--in", metavar="NAME,...", help="picture, text or speech. Default: all."),
    ] = None,
    tag: Tags = None,
    limit: Annotated[int, typer.Option(min=1, max=100, metavar="N", help="List up to N.")] = 20,
    format: Annotated[Literal["table", "json"], typer.Option(help="json: a line each.")] = "table",
) -> None:
    """Find what is shown, written or said in the platform's videos."""
    from tailslate.search.ranking import Place

    known: tuple[Place, ...] = get_args(Place)
    asked = {name.strip() for names in in_ or () for name in names.split(",")}
    if asked - set(known):
        raise typer.BadParameter(f"choose from {', '.join(known)}", param_hint="--in")
    places = [place for place in known if place in asked]
    words = " ".join(query).encode(errors="replace").decode()  # An argument may not be UTF-8.
    with connect(settings) as client, printing_log(logging.getLogger(), logging.WARNING):
        hits = client.search(words, in_=places, tags=parse_tags(tag), limit=limit)
    if format == "json":
        for hit in hits:
            print(hit.model_dump_json(ensure_ascii=True))
    elif hits:
        print_table(("SCORE", "START", "END", "IN", "JOB", "NAME", "TEXT"), map(_row, hits))
    else:
        say("No hits. Search looks in the jobs that ran index, text or speech.")


def _row(hit: "Hit") -> Row:
    times = (str(timedelta(seconds=int(seconds))) for seconds in (hit.start_s, hit.end_s))
    return f"{hit.score:.2f}", *times, hit.in_, hit.job_id, hit.name, hit.text or ""
