"""Chooses the `Source` for a path or a URL, and the `Reader` that decodes it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tailslate.errors import TailslateError
from tailslate.media.reader import Reader
from tailslate.media.source import MAX_DOWNLOAD_BYTES, FileSource, Source

if TYPE_CHECKING:
    import httpx

Preprocess = Literal["opencv", "dali"]


def is_url(video: str | os.PathLike[str]) -> bool:
    return isinstance(video, str) and video.lower().startswith(("http://", "https://"))


def open_source(
    video: str | os.PathLike[str],
    *,
    client: "httpx.Client | None" = None,
    max_download_bytes: int = MAX_DOWNLOAD_BYTES,
    refuse_changes: bool = False,
) -> Source:
    """Open a file or an `http(s)://` URL. `HttpSource` and `FileSource` explain the keywords."""
    if not is_url(video):
        return FileSource(Path(video), refuse_changes=refuse_changes)
    from tailslate.media.http import HttpSource

    return HttpSource(str(video), client, max_bytes=max_download_bytes)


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
