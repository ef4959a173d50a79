"""Opens a path or a URL, and chooses the `Reader` that decodes it."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tailslate.errors import TailslateError
from tailslate.media.adaptive.presentation import Media
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource, Source
from tailslate.video import MIN_LINES

if TYPE_CHECKING:
    from tailslate.media.adaptive.fetcher import Access

Preprocess = Literal["opencv", "dali"]


def is_url(video: str | os.PathLike[str]) -> bool:
    return isinstance(video, str) and video.lower().startswith(("http://", "https://"))


def open_source(video: str | os.PathLike[str], min_lines: int = MIN_LINES) -> Media:
    """Open a video or a stream's manifest, by its path or its `http(s)://` URL."""
    source: Source
    if is_url(video):
        from tailslate.media.http import HttpSource

        source = HttpSource(str(video))
    else:
        source = FileSource(Path(video))
    return follow_manifest(source, str(video), min_lines)


def follow_manifest(
    source: Source, address: str, min_lines: int, access: "Access | None" = None
) -> Media:
    """The source itself or, if it is a manifest, the stream that it describes."""
    with ExitStack() as opened:
        if not opened.enter_context(source).is_manifest():
            opened.pop_all()
            return source
    from tailslate.media.adaptive.fetcher import Access
    from tailslate.media.adaptive.loading import open_presentation

    return open_presentation(address, access or Access(), min_lines)


def reader_class(preprocess: Preprocess) -> type[Reader]:
    if preprocess == "opencv":
        return Reader
    if preprocess != "dali":
        raise ValueError(f"preprocess must be 'opencv' or 'dali', not {preprocess!r}")
    try:
        from tailslate.media.dali import DaliReader
    except ImportError as error:
        raise TailslateError(f"DALI needs Tailslate's extra `dali` installed: {error}") from error
    return DaliReader
