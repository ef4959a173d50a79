"""The formats that a result can be written in."""

from collections.abc import Callable
from dataclasses import dataclass

from tailslate.result import Result


@dataclass(frozen=True)
class Export:
    render: Callable[[Result, str], str]
    """The document for a result and its video's file name."""
    media_type: str
    suffix: str


EXPORTS = {
    "json": Export(
        lambda result, name: result.model_dump_json(indent=2) + "\n", "application/json", ".json"
    ),
}
