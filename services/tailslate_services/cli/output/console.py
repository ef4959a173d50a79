"""Messages and progress, on stderr. File names are printed as plain text, never as markup."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

stderr = Console(stderr=True, markup=False, emoji=False, highlight=False)

BAD_USAGE = 2
"""The exit status for bad arguments or settings. A failure of the work itself exits with 1."""

ShowProgress = Callable[[str, float, float], None]
"""Takes the name of a step, the amount done and the total."""


def printable(text: str) -> str:
    """The text on one line, with control characters and undecodable bytes shown as escapes."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda m: ascii(m[0])[1:-1], text)


def say(message: str, style: str | None = None) -> None:
    stderr.print(printable(message), style=style, soft_wrap=True)


def complain(message: str) -> None:
    say(f"error: {message}", "red")


def abort(message: str, status: int = 1) -> NoReturn:
    complain(message)
    raise typer.Exit(status)


def show_warnings(name: str, warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"warning: {name}: {warning}", "yellow")


@contextmanager
def exit_on(*errors: type[Exception], status: int = 1) -> Iterator[None]:
    """End the command on any of these errors, with its message as one line."""
    try:
        yield
    except errors as error:
        abort(str(error), status)


class _LogPrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), "yellow" if record.levelno >= logging.WARNING else None)


@contextmanager
def printing_log(log: logging.Logger, level: int) -> Iterator[None]:
    """Print the log's records of this level and above, and keep them from its parent's handlers."""
    printer, before = _LogPrinter(level), (log.level, log.propagate)
    log.setLevel(min(level, log.getEffectiveLevel()))
    log.propagate = False
    log.addHandler(printer)
    try:
        yield
    finally:
        log.removeHandler(printer)
        log.setLevel(before[0])
        log.propagate = before[1]


@contextmanager
def progress_bar(prefix: str = "") -> Iterator[ShowProgress]:
    """A bar for the current step, shown only on a terminal. Logged warnings print above it."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    bar = Progress(
        *columns,
        console=stderr,
        transient=True,
        redirect_stdout=False,
        disable=not stderr.is_terminal,
    )
    task = bar.add_task("", visible=False)

    def show(step: str, done: float, total: float) -> None:
        label = printable(prefix + step)
        bar.update(task, description=label, completed=done, total=total, visible=True)

    with printing_log(logging.getLogger(), logging.WARNING), bar:
        yield show
