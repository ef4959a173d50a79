"""What the `models` commands share: their settings' folders, their output, and how they fail."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from tailslate_services.cli.output.console import complain, printable, progress_bar, say
from tailslate_services.settings.models import ModelSettings

if TYPE_CHECKING:
    from tailslate_models import Model

T = TypeVar("T")

Name = Annotated[str, typer.Argument(metavar="NAME", show_default=False)]


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), "yellow" if record.levelno >= logging.WARNING else None)


@contextmanager
def reporting() -> Iterator[None]:
    """Show what the models package is doing, and end on its errors with one line."""
    from tailslate import TailslateError
    from tailslate_models import ModelError

    log, notices = logging.getLogger("tailslate_models"), _Notices()
    level, propagate = log.level, log.propagate
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(notices)
    try:
        yield
    except (ModelError, TailslateError) as error:
        first, *rest = str(error).splitlines()
        complain(first)
        for line in rest:
            say(line)
        raise typer.Exit(1) from None
    finally:
        log.removeHandler(notices)
        log.setLevel(level)
        log.propagate = propagate


def cache_dir(settings: ModelSettings) -> Path:
    return settings.library().cache_dir


def current(name: str, settings: ModelSettings) -> "Model":
    with progress_bar() as report:
        return settings.library().fetch(name, report)


def announce(model: "Model") -> None:
    say(f"{model.id.name} is now at version {model.id.version}.")
    print(model.id.served_name)


def numbers(text: str, flag: str, kind: Callable[[str], T]) -> tuple[T, ...]:
    """The numbers of a flag such as `1,2,4` or `224x224`."""
    try:
        return tuple(map(kind, re.split("[,x]", text)))
    except ValueError:
        wanted = "whole numbers above 0" if kind is count else "numbers"
        raise typer.BadParameter(f"needs {wanted}, not {text!r}", param_hint=flag) from None


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain columns that are never cut short, for eyes and for `grep` alike."""
    lines = [[printable(str(cell)) for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
