"""Renders an export of a video that can be read from here, so that HTML can show its frames."""

from contextlib import suppress

from tailslate import Result, VideoError
from tailslate.exports import EXPORTS, Export, page
from tailslate.exports.stills import still
from tailslate.media import strm
from tailslate.media.opening import open_source
from tailslate.media.probe import probe
from tailslate.media.reader import Reader


def render_export(export: Export, result: Result, name: str, video: str) -> str:
    if export is not EXPORTS["html"] or not (times := page.still_times(result)):
        return export.render(result, name)
    stills = {}
    with (
        open_source(strm.follow(video), result.video.min_lines) as source,
        Reader(source, probe(source)[0]) as reader,
    ):
        for at_s in times:
            with suppress(VideoError):  # The page says that the still is missing.
                stills[at_s] = still(reader, at_s, page.STILL_SIZE)
    return page.render(result, name, stills)
