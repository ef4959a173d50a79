"""What commands say on stderr. File names and the like are printed as text, never as markup."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

stderr = Console(stderr=True, markup=False, emoji=False, highlight=False)

Report = Callable[[str, float, float], None]
"""Shows that a step, by its label, has done so much of a total."""


def printable(text: str) -> str:
    """The text on one line, with whatever could steer a terminal written out."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda m: ascii(m[0])[1:-1], text)


def say(message: str, style: str | None = None) -> None:
    stderr.print(printable(message), style=style, soft_wrap=True)


def complain(message: str) -> None:
    say(f"error: {message}", "red")


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), "yellow")


@contextmanager
def progress_bar() -> Iterator[Report]:
    """One bar for whichever step reports, with logged warnings above it. Blank off a terminal."""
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

    def report(label: str, done: float, total: float) -> None:
        bar.update(task, description=printable(label), completed=done, total=total, visible=True)

    notices = _Notices(logging.WARNING)
    logging.getLogger().addHandler(notices)
    try:
        with bar:
            yield report
    finally:
        logging.getLogger().removeHandler(notices)
