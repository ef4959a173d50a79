"""`.strm` files, in which Kodi and Jellyfin keep the URL of a video that is stored elsewhere."""

import os
from pathlib import Path

from tailslate import textfile
from tailslate.errors import SourceError
from tailslate.media.opening import is_url
from tailslate.media.source import FileSource

# Room for the longest signed URLs, and for a playlist's comments.
_MAX_BYTES = 64 * 1024


def follow(video: str | os.PathLike[str]) -> str | os.PathLike[str]:
    """The URL in a `.strm` file. Anything else is returned as it is."""
    if is_url(video) or Path(video).suffix.lower() != ".strm":
        return video
    with FileSource(Path(video)) as source:
        if source.size > _MAX_BYTES:
            raise SourceError(f"a .strm file may have at most {_MAX_BYTES // 1024} KiB")
        text = textfile.decode(source.read(0, source.size))
    lines = [line for line in map(str.strip, text.splitlines()) if line[:1] not in ("", "#")]
    if len(lines) != 1 or not is_url(lines[0]):
        raise SourceError("a .strm file must hold one http or https URL")
    return lines[0].partition("|")[0]  # Kodi's options for the request follow a bar.
