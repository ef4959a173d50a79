"""Finding the videos in a folder."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from tailslate.media import strm
from tailslate.media.opening import open_source
from tailslate.media.probe import fingerprint_of

_VIDEO_SUFFIX = re.compile(
    r"\.(3g2|3gp|asf|avi|divx|dv|f4v|flv|m2t|m2ts|m2v|m4v|mkv|mov|mp4|mpeg|mpg|mts|mxf|ogm|ogv|qt"
    r"|rm|rmvb|strm|ts|vob|webm|wmv|wtv)",
    re.IGNORECASE,
)

# Where file systems and NAS boxes keep thumbnails and deleted files.
_SYSTEM_FOLDERS = frozenset(
    ["@eaDir", "@Recycle", "#recycle", "#snapshot", "$RECYCLE.BIN", "lost+found"]
)


def is_folder(source: str) -> bool:
    return os.path.isdir(source)  # noqa: PTH112 (`Path("")` would be the current folder.)


def is_video(name: str) -> bool:
    """Judged by the suffix. Hidden files are left out, such as the `._Film.mkv` of macOS."""
    return not name.startswith(".") and bool(_VIDEO_SUFFIX.fullmatch(Path(name).suffix))


def fingerprint_at(video: str) -> str:
    with open_source(strm.follow(video)) as source:
        return fingerprint_of(source)


def find_videos(source: str, on_failure: Callable[[str, str], None]) -> list[str]:
    """The videos in and below a folder, sorted by name. Any other source is taken as one video.

    Links are followed. `on_failure` gets a folder that is unreadable or empty, and the cause.
    """
    if not is_folder(source):
        return [source]

    def on_error(error: OSError) -> None:
        on_failure(error.filename, str(error.strerror).lower())

    videos, seen = [], set()
    for parent, folders, files in os.walk(source, onerror=on_error, followlinks=True):
        if (real := Path(parent).resolve()) in seen:  # A link led back here.
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(f for f in set(folders) - _SYSTEM_FOLDERS if not f.startswith("."))
        videos += [str(Path(parent, name)) for name in sorted(files) if is_video(name)]
    if not videos:
        on_failure(source, "no video was found in this folder")
    return videos
