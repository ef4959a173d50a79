"""Finding the videos in a folder."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

_VIDEO_SUFFIX = re.compile(
    r"\.(3g2|3gp|asf|avi|divx|dv|f4v|flv|m2t|m2ts|m2v|m4v|mkv|mov|mp4|mpeg|mpg|mts|mxf|ogm|ogv|qt"
    r"|rm|rmvb|ts|vob|webm|wmv|wtv)",
    re.IGNORECASE,
)

# Where file systems and NAS boxes keep thumbnails and deleted files.
_NOT_THE_USERS = frozenset(
    ["@eaDir", "@Recycle", "#recycle", "#snapshot", "$RECYCLE.BIN", "lost+found"]
)


def is_folder(source: str) -> bool:
    return os.path.isdir(source)  # noqa: PTH112 (To Path, "" is the working folder.)


def is_video(name: str) -> bool:
    """By its name alone. Hidden files are not: macOS leaves a `._Film.mkv` beside `Film.mkv`."""
    return not name.startswith(".") and bool(_VIDEO_SUFFIX.fullmatch(Path(name).suffix))


def videos_in(folder: str, on_error: Callable[[OSError], None]) -> Iterator[str]:
    """The videos in and below a folder, by name. Links are followed, to each folder once."""
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=on_error, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in _NOT_THE_USERS)
        yield from (str(Path(parent, name)) for name in sorted(files) if is_video(name))
