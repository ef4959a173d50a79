"""The formats that a result can be written in."""

from collections.abc import Callable
from dataclasses import dataclass

from tailslate.exports import chapters, edl, otio, page, rekognition, spreadsheet, subtitles
from tailslate.result import Result


@dataclass(frozen=True)
class Export:
    render: Callable[[Result, str], str]
    """Makes the document from a result and its video's file name. Store it as UTF-8."""
    media_type: str
    suffix: str
    """Replaces the video's suffix in the name of the exported file."""


def _json(result: Result, name: str) -> str:
    return result.model_dump_json(indent=2) + "\n"


EXPORTS = {
    "json": Export(_json, "application/json", ".json"),
    "csv": Export(spreadsheet.render, "text/csv", ".csv"),
    # Players would take a plain `.vtt` for the film's subtitles.
    "vtt": Export(chapters.webvtt, "text/vtt", ".chapters.vtt"),
    "ffmetadata": Export(chapters.ffmetadata, "text/plain", ".ffmetadata"),
    "edl": Export(edl.kodi, "text/plain", ".edl"),
    "otio": Export(otio.render, "application/json", ".otio"),
    "rekognition": Export(rekognition.render, "application/json", ".rekognition.json"),
    "html": Export(page.render, "text/html", ".html"),
    "source-csv": Export(spreadsheet.render_from_source_timecode, "text/csv", ".source.csv"),
    "source-otio": Export(otio.render_from_source_timecode, "application/json", ".source.otio"),
    "jellyfin-edl": Export(edl.jellyfin, "text/plain", ".edl"),
    "srt": Export(subtitles.srt, "application/x-subrip", ".srt"),
    "subtitles-vtt": Export(subtitles.webvtt, "text/vtt", ".vtt"),
}
