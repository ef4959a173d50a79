"""CSV, with a row for each marker."""

import csv
import io
import json

from tailslate.exports.markers import with_source_timecodes, without_replaced, words
from tailslate.result import Result

_FIELDS = ("pipeline", "type", "start_s", "end_s", "start_timecode", "end_timecode", "confidence")


def render(result: Result, name: str) -> str:
    document = io.StringIO()
    writer = csv.writer(document)
    writer.writerow(["video", *_FIELDS, "text", "attributes"])
    for marker in without_replaced(result).markers:
        attributes = json.dumps(marker.attributes, ensure_ascii=False)
        cells = [name, *(getattr(marker, field) for field in _FIELDS), words(marker), attributes]
        writer.writerow(map(_escape_formula, cells))
    return document.getvalue()


def render_from_source_timecode(result: Result, name: str) -> str:
    return render(with_source_timecodes(result), name)


def _escape_formula(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula, even in quotes."""
    formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula else cell
