"""Prints a result for people: a table of its markers, then a one-line timeline."""

from collections.abc import Sequence
from typing import TextIO

from rich.console import Console
from rich.text import Text

from tailslate import Marker, MarkerType, Result
from tailslate.engine.registry import type_of
from tailslate.timecode import clock
from tailslate_services.cli.output.console import printable
from tailslate_services.cli.output.tables import Row, print_table

_EMPTY, _CUT = ("─", "dim"), ("┼", "dim")
# For terminals that lack Unicode. Any other symbol becomes "+".
_ASCII = dict(zip("─┼░▒▪▓█◆", "-|.=so#*", strict=True))
# What matters more to a viewer is drawn later, and so on top.
_SKIP_ORDER = (None, "on_request", "automatic", "never")


def print_result(result: Result, name: str, file: TextIO | None = None) -> None:
    console = Console(file=file, markup=False, emoji=False, highlight=False)
    video = result.video
    duration = clock(round(video.duration_s * 1000))
    console.print(Text(printable(name), "bold"), soft_wrap=True)
    console.print(f"{duration}, {video.width}x{video.height} {video.codec}", style="dim")
    if not result.markers:
        console.print("No markers.")
        return

    print(file=file)
    print_table(("type", "start", "end", "confidence", ""), map(_row, result.markers), file)
    print(file=file)

    width = max(10, min(console.width, 100) - len(duration) - 3)
    line = _timeline(result.markers, video.duration_s, width, console.options.ascii_only)
    console.print(Text.assemble("0 ", line, f" {duration}"))


def _row(marker: Marker) -> Row:
    notes = ", ".join(
        key if value is True else f"{key}: {value}"
        for key, value in marker.attributes.items()
        if value is not False and not isinstance(value, list | dict | None)
    )
    times = (clock(round(at_s * 1000)) for at_s in (marker.start_s, marker.end_s))
    return marker.type, *times, f"{marker.confidence:.2f}", notes


def _timeline(markers: Sequence[Marker], duration_s: float, width: int, ascii_only: bool) -> Text:
    def layer(marker: Marker) -> tuple[int, bool, bool, str]:
        kind = type_of(marker)
        return _SKIP_ORDER.index(kind.skip), kind.symbol != MarkerType.symbol, kind.tiles, kind.name

    cells = [_EMPTY] * width
    for marker in sorted(markers, key=layer):
        kind = type_of(marker)
        first, end = (round(at_s / duration_s * width) for at_s in (marker.start_s, marker.end_s))
        if kind.tiles and 0 < first < width:
            cells[first] = _CUT
        elif kind.symbol and not kind.tiles:
            first = min(first, width - 1)
            length = max(1, end - first)
            cells[first : first + length] = [(kind.symbol, kind.color)] * length
    return Text.assemble(*((_ASCII.get(c, "+") if ascii_only else c, style) for c, style in cells))
