"""Reads a truth file, which says where videos' credits really are: a spreadsheet's CSV, or JSON."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import get_args

from pydantic import BaseModel, Field, JsonValue, TypeAdapter, ValidationError

from tailslate.errors import TailslateError
from tailslate.evaluation.scoring import TruthSpan, TruthType
from tailslate.evaluation.table import TableError, find_table, plain_number, read_text
from tailslate.media.http import redact
from tailslate.media.opening import is_url

_COLUMNS = ("video", "type", "start", "end")
_NO_CREDITS = "none"
_TYPES = (*get_args(TruthType), _NO_CREDITS)
_TIME = re.compile(r"(?:(\d+):([0-5]?\d):(?=[0-5]?\d(?!\d)))?(\d+(?:\.\d*)?|\.\d+)")
# A JSON key this similar to a real one is a slip: two letters of "end_s" swapped give 0.8.
_NEAR_MISS_SIMILARITY = 0.8


class TruthError(TailslateError):
    """Each of `args` is one thing wrong with the file."""


class Title(BaseModel):
    """One film or episode in a truth file."""

    id: str = ""
    file: str = Field(min_length=1)
    spans: list[TruthSpan]


def read_truth(path: Path) -> list[Title]:
    """The titles in the file's order, with relative paths resolved against the file's folder."""
    try:
        text = read_text(path)
        titles = _from_json(text) if re.match(r"\s*(\[\s*[{\]]|\{)", text) else _from_csv(text)
    except TableError as error:
        raise TruthError(str(error)) from None
    if not titles:
        raise TruthError("it lists no video")
    for title in titles:
        title.id = title.id or redact(title.file)
        if not is_url(title.file):
            as_typed, from_windows = title.file, title.file.replace("\\", "/")
            exists = os.path.lexists(path.parent / as_typed)
            title.file = str(path.parent / (as_typed if exists else from_windows))
    return titles


def _from_json(text: str) -> list[Title]:
    try:
        if slips := list(_misspelt_keys(TypeAdapter(JsonValue).validate_json(text), Title)):
            raise TruthError(*slips)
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


def _misspelt_keys(
    items: JsonValue, model: type[BaseModel], place: Sequence[int | str] = ()
) -> Iterator[str]:
    """Unknown keys that resemble a missing one. Other unknown keys are the user's own notes."""
    for index, item in enumerate(items if isinstance(items, list) else []):
        if not isinstance(item, dict):
            continue
        missing = [field for field in model.model_fields if field not in item]
        for key in item:
            if key not in model.model_fields and (meant := _near_miss(key, missing)):
                yield _locate((*place, index), f"unknown key {key!r}; did you mean {meant!r}?")
        if model is Title:
            yield from _misspelt_keys(item.get("spans"), TruthSpan, (index, "spans"))


def _near_miss(key: str, fields: Sequence[str]) -> str | None:
    """The field that `key` misspells, or whose first word it shares, as "endTime" and "end_s"."""
    words = _keyword(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key))
    for field in fields:
        if words == field or ("_" in field and words.split("_")[0] == field.split("_")[0]):
            return field
    # One letter more makes another word of "id", such as "uid".
    longer = [field for field in fields if len(field) > 2]
    return next(iter(get_close_matches(words, longer, 1, _NEAR_MISS_SIMILARITY)), None)


def _locate(place: Sequence[int | str], message: str) -> str:
    """The message after its place in the JSON, as in "[0].spans[1]: ..."."""
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
    return ": ".join(filter(None, [path, message.removeprefix("Value error, ")]))


def _from_csv(text: str) -> list[Title]:
    table = find_table(text, lambda cells: set(_COLUMNS) <= set(_column_names(cells)))
    if not table:
        raise TruthError(f"no row names the columns {', '.join(_COLUMNS)}")
    delimiter, header = table.delimiter, _column_names(table.header.cells)
    if twice := [column for column in _COLUMNS if header.count(column) > 1]:
        raise TruthError(f"line {table.header.line}: two columns are named {twice[0]}")
    rows = [row for row in table.rows if row.cells != table.header.cells]
    mark = table.decimal_mark(
        cell
        for _, cells in rows
        for column, cell in zip(header, cells, strict=False)
        if column in ("start", "end")
    )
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
            spans[line] = _parse_span(kind, start, end, mark)
        except ValidationError as error:
            problems.append((line, _locate((), error.errors()[0]["msg"])))
        except ValueError as error:
            problems.append((line, str(error)))
    for spans in videos.values():
        problems += [(b, f"overlaps the span on line {a}") for a, b in _overlaps(spans)]
    if problems:
        raise TruthError(*(f"line {line}: {problem}" for line, problem in sorted(problems)))
    return [Title(file=video, spans=list(spans.values())) for video, spans in videos.items()]


def _column_names(cells: list[str]) -> list[str]:
    return [_keyword(cell).removesuffix("_s") for cell in cells]


def _keyword(cell: str) -> str:
    """Turns "End credits" into `end_credits`, and "Start (s)" into `start_s`."""
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))


def _parse_span(typed: str, start: str, end: str, decimal_mark: str | None) -> TruthSpan:
    if (kind := _keyword(typed)) not in _TYPES:
        raise ValueError(f"the type is {typed!r}; choose from {', '.join(_TYPES)}")
    if kind == _NO_CREDITS:
        if start or end:
            raise ValueError(f"the type {_NO_CREDITS} is for a whole video, and takes no times")
        return TruthSpan(type="story", start_s=0)
    start_s = _parse_seconds("start", start, decimal_mark)
    end_s = _parse_seconds("end", end, decimal_mark) if end else math.inf
    return TruthSpan.model_validate({"type": kind, "start_s": start_s, "end_s": end_s})


def _parse_seconds(column: str, cell: str, decimal_mark: str | None) -> float:
    try:
        time = plain_number(cell, decimal_mark)
    except ValueError as error:
        raise ValueError(f"the {column} {error}") from None
    # A time with one colon is refused: 12:30 may mean hours, and Excel saves 1:12:30.5 as 12:30.5.
    if not (match := _TIME.fullmatch(time)):
        raise ValueError(f"the {column} is {cell!r}; write seconds, or H:MM:SS.mmm with the hours")
    hours, minutes, seconds = map(float, match.groups("0"))
    return round(3600 * hours + 60 * minutes + seconds, 6)


def _overlaps(spans: dict[int, TruthSpan]) -> list[tuple[int, int]]:
    """The keys of each pair of consecutive spans that overlap."""
    order = sorted(spans, key=lambda key: spans[key].start_s)
    return [(a, b) for a, b in pairwise(order) if spans[b].start_s < spans[a].end_s]
