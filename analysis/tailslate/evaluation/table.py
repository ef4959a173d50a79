"""Reads a table that a person typed or a spreadsheet saved: its header, rows and numbers."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tailslate.errors import TailslateError
from tailslate.textfile import decode

# A table of one column fits them all. It takes the first, so that its cells may hold commas.
_DELIMITERS = "\t,;|"
# Titles and notes above a header are short, and a huge file need not be searched to its end.
_MAX_ROWS_TO_HEADER = 1000

_DECIMAL = re.compile(r"[-+]?[\d:]*([.,])\d+(?:[eE][-+]?\d+)?")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


class TableError(TailslateError):
    """A table cannot be read. The message does not name the file."""


class Row(NamedTuple):
    line: int
    """The line of the file that the row starts on."""
    cells: list[str]


@dataclass(frozen=True)
class Table:
    delimiter: str
    header: Row
    rows: Iterator[Row]
    """The rows under the header, without the empty ones. They are parsed as they are taken."""

    def decimal_mark(self, numbers: Iterable[str]) -> str | None:
        """The mark that those of `numbers` that are not ambiguous use; `None` if they use both."""
        clear = (_DECIMAL.fullmatch(cell) for cell in numbers if not _AMBIGUOUS.fullmatch(cell))
        if marks := {match[1] for match in clear if match}:
            return marks.pop() if len(marks) == 1 else None
        # Spreadsheets separate cells by semicolons where the comma is the decimal mark.
        return "," if self.delimiter == ";" else "."


def read_text(path: Path, max_bytes: int = -1) -> str:
    """The file's text. With `max_bytes`, only the whole lines in that many bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes)
    except OSError as error:
        raise TableError(str(error.strerror).lower()) from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # .xlsx or .ods, and .xls.
        raise TableError("this is a workbook; save its sheet as CSV")
    if len(data) == max_bytes:
        data = data.rpartition(b"\n")[0]
    if "\0" in (text := decode(data)):
        raise TableError("not text in a known encoding; save it as CSV in UTF-8")
    return text


def find_table(text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first row that is a header, by the delimiter that splits it most."""
    tables = []
    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter)
        with suppress(TableError):  # By the wrong delimiter, a wide row is one cell too long.
            candidates = islice(rows, _MAX_ROWS_TO_HEADER)
            if header := next((row for row in candidates if is_header(row.cells)), None):
                tables.append(Table(delimiter, header, rows))
    return min(tables, key=lambda each: (each.header.line, -len(each.header.cells)), default=None)


def plain_number(cell: str, decimal_mark: str | None) -> str:
    """The cell with a decimal point and no thousands separators, if it holds a number.

    Raises `ValueError` for a number like 1,234, unless its mark is the table's `decimal_mark`.
    """
    if ambiguous := _AMBIGUOUS.fullmatch(cell):
        if (mark := ambiguous[1]) != decimal_mark:
            # A fourth decimal makes it clear in any table.
            fraction = cell.replace(mark, decimal_mark) if decimal_mark else f"{cell}0"
            raise ValueError(f"{cell!r} is ambiguous; write {cell.replace(mark, '')} or {fraction}")
    elif grouped := _GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    return cell.replace(",", ".")


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(f"line {line}: {error}") from None
