"""What the `models` commands share: flags, parsing, and the reporting of progress and errors."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from tailslate_services.cli.output.console import complain, printing_log, progress_bar, say

if TYPE_CHECKING:
    from tailslate_models import Model
    from tailslate_models.library import ModelLibrary
    from tailslate_models.store.record import Record

T = TypeVar("T")

Name = Annotated[str, typer.Argument(metavar="NAME", show_default=False)]
Videos = Annotated[
    list[str] | None,
    typer.Option("--video", metavar="VIDEO|URL", help="Take frames from this. May be repeated."),
]
Csv = Annotated[Path | None, typer.Option("--csv", metavar="PATH", help="Take rows from this.")]
SampleCount = Annotated[
    int | None,
    typer.Option("--samples", min=2, metavar="N", help="Default: 32 frames or 1000 rows."),
]


@contextmanager
def reporting() -> Iterator[None]:
    """Print the models package's log. On one of its errors, print the message and exit with 1."""
    from tailslate import TailslateError
    from tailslate_models import ModelError

    try:
        with printing_log(logging.getLogger("tailslate_models"), logging.INFO):
            yield
    except (ModelError, TailslateError) as error:
        first, *rest = str(error).splitlines()
        complain(first)
        for line in rest:
            say(line)
        raise typer.Exit(1) from None


def fetch_models(library: "ModelLibrary", names: Iterable[str]) -> list["Model"]:
    with progress_bar() as report:
        return [library.fetch(name, report) for name in dict.fromkeys(names)]


def fetch_record(library: "ModelLibrary", name: str) -> "Record":
    with progress_bar() as report:
        return library.ensure_record(name, report)


def print_new_version(model: "Model") -> None:
    say(f"{model.id.name} is now at version {model.id.version}.")
    print(model.id.served_name)


def _positive_int(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_counts(text: str, flag: str) -> tuple[int, ...]:
    """The whole numbers in a flag's value, such as `1,2,4` or `224x224`."""
    return parse_numbers(text, flag, _positive_int)


def parse_numbers(text: str, flag: str, kind: Callable[[str], T]) -> tuple[T, ...]:
    try:
        return tuple(map(kind, re.split("[,x]", text)))
    except ValueError:
        wanted = "numbers" if kind is float else "whole numbers above 0"
        raise typer.BadParameter(f"needs {wanted}, not {text!r}", param_hint=flag) from None
