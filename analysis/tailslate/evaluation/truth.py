"""Reads a truth file, which says where videos' credits really are: a spreadsheet's CSV, or JSON."""

import csv
import io
import math
import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import get_args

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from tailslate.errors import TailslateError
from tailslate.evaluation.scoring import TruthSpan, TruthType
from tailslate.media.http import redact
from tailslate.media.opening import is_url
from tailslate.textfile import decode

_COLUMNS = ("video", "type", "start", "end")
_NO_CREDITS = "none"
_TYPES = (*get_args(TruthType), _NO_CREDITS)
_TIME = re.compile(r"(?:(\d+):([0-5]?\d):(?=[0-5]?\d(?!\d)))?(\d+(?:[.,]\d*)?|[.,]\d+)")

_Row = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""


class TruthError(TailslateError):
    """Each of `args` is one thing wrong with the file."""


class Title(BaseModel):
    """One film or episode in a truth file."""

    id: str = ""
    file: str = Field(min_length=1)
    spans: list[TruthSpan]


def read_truth(path: Path) -> list[Title]:
    """The titles in the file's order, with relative paths resolved against the file's folder."""
    text = _read_text(path)
    titles = _from_json(text) if re.match(r"\s*(\[\s*[{\]]|\{)", text) else _from_csv(text)
    if not titles:
        raise TruthError("it lists no video")
    for title in titles:
        title.id = title.id or redact(title.file)
        if not is_url(title.file):
            as_typed, from_windows = title.file, title.file.replace("\\", "/")
            exists = os.path.lexists(path.parent / as_typed)
            title.file = str(path.parent / (as_typed if exists else from_windows))
    return titles


def _read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise TruthError(str(error.strerror).lower()) from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # .xlsx or .ods, and .xls.
        raise TruthError("this is a workbook; save its sheet as CSV")
    if "\0" in (text := decode(data)):
        raise TruthError("not text in a known encoding; save it as CSV in UTF-8")
    return text


def _from_json(text: str) -> list[Title]:
    try:
        titles = TypeAdapter(list[Title]).validate_json(text)
    except ValidationError as error:
        raise TruthError(*(_locate(e["loc"], e["msg"]) for e in error.errors())) from None
    problems = [
        _locate((i, "spans", later), f"overlaps spans[{earlier}]")
        for i, title in enumerate(titles)
        for earlier, later in _overlaps(dict(enumerate(title.spans)))
    ]
    if problems:
        raise TruthError(*problems)
    return titles


def _locate(place: Sequence[int | str], message: str) -> str:
    """The message after its place in the JSON, as in "[0].spans[1]: ..."."""
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
    return ": ".join(filter(None, [path, message.removeprefix("Value error, ")]))


def _from_csv(text: str) -> list[Title]:
    delimiter, header, rows = _find_table(text)
    videos: dict[str, dict[int, TruthSpan]] = {}
    problems: list[tuple[int, str]] = []
    for line, cells in rows:
        named = dict(zip(header, cells, strict=False))
        video, kind, start, end = (named.get(column, "") for column in _COLUMNS)
        try:
            if any(cells[len(header) :]):
                raise ValueError(f"more cells than columns; quote any that holds {delimiter!r}")
            if not video:
                raise ValueError("no video is named")
            spans = videos.setdefault(video, {})
            spans[line] = _parse_span(kind, start, end, decimal_comma=delimiter == ";")
        except ValidationError as error:
            problems.append((line, _locate((), error.errors()[0]["msg"])))
        except ValueError as error:
            problems.append((line, str(error)))
    for spans in videos.values():
        problems += [(b, f"overlaps the span on line {a}") for a, b in _overlaps(spans)]
    if problems:
        raise TruthError(*(f"line {line}: {problem}" for line, problem in sorted(problems)))
    return [Title(file=video, spans=list(spans.values())) for video, spans in videos.items()]


def _find_table(text: str) -> tuple[str, list[str], list[_Row]]:
    """The delimiter, the header and the rows under it. Whatever is above the header is ignored."""
    for delimiter in ",;\t|":
        rows = _rows(text, delimiter)
        for line, cells in rows:
            header = [_keyword(cell).removesuffix("_s") for cell in cells]
            if set(_COLUMNS) <= set(header):
                if twice := [column for column in _COLUMNS if header.count(column) > 1]:
                    raise TruthError(f"line {line}: two columns are named {twice[0]}")
                return delimiter, header, [row for row in rows if row[1] != cells]
    raise TruthError(f"no row names the columns {', '.join(_COLUMNS)}")


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise TruthError(f"line {line}: {error}") from None


def _keyword(cell: str) -> str:
    """Turns "End credits" into `end_credits`, and "Start (s)" into `start_s`."""
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))


def _parse_span(typed: str, start: str, end: str, decimal_comma: bool) -> TruthSpan:
    if (kind := _keyword(typed)) not in _TYPES:
        raise ValueError(f"the type is {typed!r}; choose from {', '.join(_TYPES)}")
    if kind == _NO_CREDITS:
        if start or end:
            raise ValueError(f"the type {_NO_CREDITS} is for a whole video, and takes no times")
        return TruthSpan(type="story", start_s=0)
    start_s = _parse_seconds("start", start, decimal_comma)
    end_s = _parse_seconds("end", end, decimal_comma) if end else math.inf
    return TruthSpan.model_validate({"type": kind, "start_s": start_s, "end_s": end_s})


def _parse_seconds(column: str, cell: str, decimal_comma: bool) -> float:
    # A time with one colon is refused: 12:30 may mean hours, and Excel saves 1:12:30.5 as 12:30.5.
    if not (match := _TIME.fullmatch(cell)):
        raise ValueError(f"the {column} is {cell!r}; write seconds, or H:MM:SS.mmm with the hours")
    if not decimal_comma and re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        either, other = cell.replace(",", ""), cell.replace(",", ".")
        raise ValueError(f"the {column} is {cell!r}, which is ambiguous; write {either} or {other}")
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0"))
    return round(3600 * hours + 60 * minutes + seconds, 6)


def _overlaps(spans: dict[int, TruthSpan]) -> list[tuple[int, int]]:
    """The keys of each pair of consecutive spans that overlap."""
    order = sorted(spans, key=lambda key: spans[key].start_s)
    return [(a, b) for a, b in pairwise(order) if spans[b].start_s < spans[a].end_s]
