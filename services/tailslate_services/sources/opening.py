"""What a job may name as its video, and how each kind is opened."""

import os
import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from tailslate.media.http import CHANGED, HttpSource, SourceRefusedError
from tailslate.media.source import FileSource, Source
from tailslate_services.settings.sources import SourceSettings
from tailslate_services.sources.addresses import check_url, guarded_client
from tailslate_services.sources.storage import Storage, open_s3, split_s3

UPLOAD = "upload:"
"""Before a key of the platform's storage. Only the platform itself writes such a source."""


def check_source(source: str, settings: SourceSettings) -> None:
    """Raise `SourceRefusedError` unless a caller may submit this. Nothing is fetched or opened."""
    if re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", source):
        raise SourceRefusedError("the source holds a control character, or is not valid Unicode")
    match _scheme(source):
        case "http" | "https" | "s3" if not settings.remote_sources:
            raise SourceRefusedError("remote sources are switched off")
        case "http" | "https":
            check_url(source, settings.addresses)
        case "s3":
            _check_s3(source, settings)
        case "file" | "":
            _allowed_path(source, settings)
        case _:
            raise SourceRefusedError("the URL must start with http://, https://, s3:// or file://")


def open_source(source: str, settings: SourceSettings) -> Source:
    """Checks again, because the settings or a symbolic link may have changed since submission."""
    if source.startswith(UPLOAD):
        return Storage(settings.files).open(source.removeprefix(UPLOAD))
    check_source(source, settings)
    match _scheme(source):
        case "http" | "https":
            return HttpSource(source, guarded_client(settings.addresses))
        case "s3":
            return open_s3(source, settings.files.s3)
        case _:
            return _UnchangedFile(_allowed_path(source, settings))


class _UnchangedFile(FileSource):
    """A file that is written over in place would give one job segments of two videos."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._first = self._version()

    def read(self, offset: int, length: int) -> bytes:
        try:
            return super().read(offset, length)
        finally:
            if self._version() != self._first:
                raise SourceRefusedError(CHANGED)

    def _version(self) -> tuple[int, int]:
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns


def _scheme(source: str) -> str:
    match = re.match(r"([A-Za-z][A-Za-z0-9+.-]*)://", source)
    return match[1].lower() if match else ""


def _check_s3(url: str, settings: SourceSettings) -> None:
    bucket, key = split_s3(url)
    if url.endswith("/") or {"", ".", ".."} & {bucket, *key.split("/")}:
        raise SourceRefusedError("an s3:// source must name one object: s3://BUCKET/KEY")

    def lies_in(location: str) -> bool:
        parent = PurePosixPath(*split_s3(location))
        return _scheme(location) == "s3" and PurePosixPath(bucket, key).is_relative_to(parent)

    # The platform's own storage holds other callers' uploads.
    if lies_in(settings.files.storage_location) or not any(map(lies_in, settings.allow_buckets)):
        raise SourceRefusedError("the object is not where the operator's --allow-buckets permits")


def _allowed_path(source: str, settings: SourceSettings) -> Path:
    if _scheme(source) == "file":
        source = unquote(source[len("file://") :].removeprefix("localhost"))
    # Where `..` leads depends on the links before it, which would tell what exists outside.
    if not Path(source).is_absolute() or ".." in Path(source).parts or "\0" in source:
        raise SourceRefusedError("a source must be a URL, or an absolute path without '..'")
    path = Path(os.path.realpath(source))

    def lies_in(folder: str) -> bool:
        return path.is_relative_to(os.path.realpath(Path(folder).expanduser()))

    if lies_in(settings.files.storage_location) or not any(map(lies_in, settings.allow_folders)):
        raise SourceRefusedError("the path is not where the operator's --allow-folders permits")
    return path
