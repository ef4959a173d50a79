"""Sample inputs for a model, from the rows of a CSV file."""

import math
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from tailslate.evaluation.table import Table, TableError, find_table, plain_number
from tailslate_models import ModelError, TensorSpec
from tailslate_models.checking.samples import Array, Samples, numpy_dtype


def parse_csv(text: str, path: Path, inputs: Sequence[TensorSpec], count: int) -> Samples:
    """The first `count` rows of `text`, which was read from `path`. An empty cell is NaN.

    An input takes the column `NAME`, or the columns `NAME.0`, `NAME.1` and so on. A model's only
    input may instead take all the columns, whatever their names.
    """
    table = _find_table(text, inputs)
    if not table or not (rows := list(islice(table.rows, count))):
        raise ModelError(f"{path} needs a header and at least one row")
    header = table.header.cells
    # A spreadsheet also saves the empty columns that were once in use.
    while not header[-1] and not any(any(cells[len(header) - 1 :]) for _, cells in rows):
        header = header[:-1]
    columns = [_find_columns(path, header, spec, len(inputs) == 1) for spec in inputs]
    for line, cells in rows:
        if len(cells) < len(header) or any(cells[len(header) :]):
            raise TableError(f"line {line}: {len(cells)} cells under {len(header)} names")

    taken = list(zip(inputs, columns, strict=True))
    numeric = [column for spec, own in taken if spec.dtype != "string" for column in own]
    mark = table.decimal_mark(cells[column] for _, cells in rows for column in numeric)
    tensors = {}
    for spec, own in taken:
        values = [
            _parse_cell(cells[column], spec, mark, f"line {line}, column {header[column]}")
            for line, cells in rows
            for column in own
        ]
        tensors[spec.name] = np.reshape(values, (len(rows), *spec.usual_shape))
    return Samples(tensors, [f"{path.name} line {line}" for line, _ in rows])


def _find_table(text: str, inputs: Sequence[TensorSpec]) -> Table | None:
    """The table whose header names the inputs, or else the first that is not a title."""
    names = {name.lower() for spec in inputs for name in _column_names(spec)}
    named = find_table(text, lambda cells: names.issubset(map(str.lower, cells)))
    return named or find_table(text, lambda cells: len(names) == 1 or any(cells[1:]))


def _column_names(spec: TensorSpec) -> list[str]:
    size = math.prod(spec.usual_shape)
    return [spec.name] if size == 1 else [f"{spec.name}.{index}" for index in range(size)]


def _find_columns(
    path: Path, header: list[str], spec: TensorSpec, is_only_input: bool
) -> list[int]:
    size = len(names := _column_names(spec))
    for spelling in (str, str.lower):  # Case counts only where it tells two columns apart.
        sought, present = list(map(spelling, names)), list(map(spelling, header))
        if set(sought) <= set(present):
            if twice := [name for name in sought if present.count(name) > 1]:
                raise ModelError(f"{path} has two columns named {twice[0]}")
            return [present.index(name) for name in sought]
    if is_only_input and len(header) == size:
        return list(range(size))
    wanted = f"a column {names[0]}" if size == 1 else f"the columns {names[0]} to {names[-1]}"
    other = f", or just {size} columns in all" if is_only_input else ""
    raise ModelError(f"{path} needs {wanted}{other}")


def _parse_cell(cell: str, spec: TensorSpec, decimal_mark: str | None, where: str) -> Array:
    dtype = numpy_dtype(spec)
    try:
        value = cell if spec.dtype == "string" else plain_number(cell, decimal_mark)
    except ValueError as error:
        raise TableError(f"{where}: {error}") from None
    try:
        if dtype.kind == "b":
            return np.array(["0", "1", "false", "true"].index(value.lower()) % 2, dtype)
        if dtype.kind in "iu":  # pandas writes 7.0 in a column that also has gaps.
            value = re.sub(r"\.0+$", "", value)
        return np.array(value if dtype.kind != "f" or value else "nan", dtype)
    except (ValueError, OverflowError):
        raise TableError(f"{where}: {cell!r} is no {spec.dtype}") from None
