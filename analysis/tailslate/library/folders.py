"""Finding the videos in a folder."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from tailslate.media import strm
from tailslate.media.adaptive.addresses import to_url
from tailslate.media.opening import open_source
from tailslate.media.probe import fingerprint_of
from tailslate.seasons import natural_order

if TYPE_CHECKING:
    from tailslate.media.adaptive.fetcher import Access

_VIDEO_SUFFIX = re.compile(
    r"\.(3g2|3gp|asf|avi|divx|dv|f4v|flv|m2t|m2ts|m2v|m4v|mkv|mov|mp4|mpeg|mpg|mts|mxf|ogm|ogv|qt"
    r"|rm|rmvb|strm|ts|vob|webm|wmv|wtv)",
    re.IGNORECASE,
)

# What packagers call a manifest, whatever its title.
_STOCK_MANIFEST = re.compile(
    r"(?<=[^/])/(index|main|manifest|master|output|playlist|prog_index|stream)\.(m3u8|mpd)$",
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


def is_manifest(name: str) -> bool:
    return not name.startswith(".") and name.lower().endswith((".m3u8", ".mpd"))


def title_path(path: str) -> str:
    """A path that ends in the title's name. For `Heat/master.m3u8`, that is the folder."""
    return _STOCK_MANIFEST.sub("", path)


def videos_among(addresses: Iterable[str], access: "Access | None" = None) -> list[str]:
    """The videos among some files. A stream is one video: its manifest, and not what that names."""
    names = {address: Path(address).name for address in addresses}
    streams, parts = set(), set()
    for address in (address for address, name in names.items() if is_manifest(name)):
        from tailslate.media.adaptive.fetcher import Access
        from tailslate.media.adaptive.loading import parts_of

        if (named := parts_of(address, access or Access())) is not None:
            streams.add(address)
            parts |= named
    found = [
        address
        for address, name in names.items()
        if (address in streams or is_video(name)) and to_url(address) not in parts
    ]
    # A title that is packaged as both HLS and DASH counts once.
    by_title = {
        re.sub(r"(?i)\.(m3u8|mpd)$", "", title_path(address)): address
        for address in sorted(streams.intersection(found), reverse=True)
    }
    twins = streams - set(by_title.values())
    return [address for address in found if address not in twins]


def fingerprint_at(video: str, min_lines: int) -> str:
    with open_source(strm.follow(video), min_lines) as source:
        return fingerprint_of(source)


def find_videos(source: str, on_failure: Callable[[str, str], None]) -> list[str]:
    """The videos in and below a folder, sorted by name. Any other source is taken as one video.

    Links are followed. `on_failure` gets a folder that is unreadable or empty, and the cause.
    """
    if not is_folder(source):
        return [source]

    def on_error(error: OSError) -> None:
        on_failure(error.filename, str(error.strerror).lower())

    found, seen = [], set()
    for parent, folders, files in os.walk(source, onerror=on_error, followlinks=True):
        if (real := Path(parent).resolve()) in seen:  # A link led back here.
            folders.clear()
            continue
        seen.add(real)
        visible = (name for name in set(folders) - _SYSTEM_FOLDERS if not name.startswith("."))
        folders[:] = sorted(visible, key=natural_order)
        found += [str(Path(parent, name)) for name in sorted(files, key=natural_order)]
    if not (videos := videos_among(found)):
        on_failure(source, "no video was found in this folder")
    return videos
