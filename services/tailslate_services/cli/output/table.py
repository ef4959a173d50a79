"""A result as people read it: a table of markers over a one-line timeline."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tailslate_services.cli.output.console import printable

if TYPE_CHECKING:
    from tailslate import Marker, Result

# What the timeline draws, with later kinds over earlier ones: a sign, its ASCII twin, a colour.
_STORY = ("─", "-", "dim")
_OTHER = ("━", "+", "green")
_SIGNS = {
    "black": ("░", ".", "dim"),
    "color_bars": ("▒", "=", "magenta"),
    "slate": ("▪", "s", "magenta"),
    "opening_credits": ("▓", "o", "blue"),
    "end_credits": ("█", "#", "cyan"),
    "extra_scene": ("◆", "*", "yellow"),
}
_CUT = ("┼", "|", "dim")


def print_result(result: "Result", name: str, file: TextIO | None = None) -> None:
    console = Console(file=file, markup=False, emoji=False, highlight=False)
    video = result.video
    duration = _clock(video.duration_s)
    console.print(Text(printable(name), "bold"), soft_wrap=True)
    console.print(f"{duration}, {video.width}x{video.height} {video.codec}", style="dim")
    if not result.markers:
        console.print("No markers.")
        return

    table = Table("type", "start", "end", "confidence", "", box=box.SIMPLE_HEAD, pad_edge=False)
    for marker in result.markers:
        notes = ", ".join(
            key if value is True else f"{key}: {value}"
            for key, value in marker.attributes.items()
            if value is not False and not isinstance(value, list | dict)
        )
        cells = (marker.type, _clock(marker.start_s), _clock(marker.end_s))
        table.add_row(*map(printable, cells), f"{marker.confidence:.2f}", printable(notes))
    console.print(table)

    width = max(10, min(console.width, 100) - len(duration) - 3)
    line = _timeline(result.markers, video.duration_s, width, console.options.ascii_only)
    console.print(Text.assemble("0 ", line, f" {duration}"))


def _timeline(markers: Sequence["Marker"], duration_s: float, width: int, plain: bool) -> Text:
    cells = [_STORY] * width

    def cell(seconds: float) -> int:
        return round(seconds / duration_s * width)

    def draw(marker: "Marker", sign: tuple[str, str, str]) -> None:
        first = min(cell(marker.start_s), width - 1)
        length = max(1, cell(marker.end_s) - first)
        cells[first : first + length] = [sign] * length

    for marker in markers:
        if marker.type not in {"shot", "content", *_SIGNS}:
            draw(marker, _OTHER)
    for marker in markers:
        if marker.type == "shot" and 0 < cell(marker.start_s) < width:
            cells[cell(marker.start_s)] = _CUT
    for kind, sign in _SIGNS.items():
        for marker in markers:
            if marker.type == kind:
                draw(marker, sign)
    return Text.assemble(*((twin if plain else sign, style) for sign, twin, style in cells))


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
