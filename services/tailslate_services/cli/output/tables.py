"""The one way that commands print a table."""

import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.cells import cell_len, set_cell_size

from tailslate_services.cli.output.console import printable

Row = Sequence[object]


def print_table(header: Row, rows: Iterable[Row], file: TextIO | None = None) -> None:
    """Print plain columns that are never cut short or wrapped, so that `grep` finds every cell.

    A table with an empty `header` has no heading line. `file` is stdout by default.
    """
    lines = [header, *rows] if header else list(rows)
    widths = column_widths(lines)
    for line in lines:
        print_row(line, widths, file)


def column_widths(rows: Iterable[Row]) -> list[int]:
    """The width of each column's widest cell, in terminal columns."""
    columns = zip(*rows, strict=True)
    return [max(cell_len(printable(str(cell))) for cell in column) for column in columns]


def print_row(row: Row, widths: Sequence[int], file: TextIO | None = None) -> None:
    """Print one row at once, for a table whose later rows take time to work out."""
    cells = zip((printable(str(cell)) for cell in row), widths, strict=True)
    line = "  ".join(set_cell_size(text, max(width, cell_len(text))) for text, width in cells)
    file = file or sys.stdout
    encoding = file.encoding or "utf-8"  # A character that the terminal lacks prints as "?".
    print(line.rstrip().encode(encoding, "replace").decode(encoding), file=file, flush=True)
