"""Checks that the operator allows a job's source, and opens it."""

import os
import re
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import httpx

from tailslate.errors import VideoError
from tailslate.media.adaptive.fetcher import Access
from tailslate.media.adaptive.presentation import Media
from tailslate.media.http import HttpSource
from tailslate.media.opening import follow_manifest
from tailslate.media.probe import fingerprint_of
from tailslate.media.source import MAX_DOWNLOAD_BYTES, FileSource, Source, SourceRefusedError
from tailslate.result import VideoSummary
from tailslate_services.schemas.uploads import UPLOAD
from tailslate_services.settings.sources import S3Settings, SourceSettings
from tailslate_services.sources.addresses import check_url, guarded_client
from tailslate_services.sources.storage import Buckets, Storage, split_s3

# From a server that ignores Range, each request of a player downloads the whole video.
_MAX_PREVIEW_DOWNLOAD_BYTES = 64 * 2**20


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


def open_job_source(
    source: str,
    settings: SourceSettings,
    max_download_bytes: int = MAX_DOWNLOAD_BYTES,
    min_lines: int | None = None,
) -> Media:
    """Check the source again first: the settings or a symbolic link may have changed.

    `min_lines` is that of the job's first look at a stream, so that it keeps its rendition.
    """
    if source.startswith(UPLOAD):
        upload = Storage(settings.files).open(source.removeprefix(UPLOAD))
        if upload.is_manifest():
            raise VideoError(
                "not a video but a playlist or manifest, and an uploaded one may name no other "
                "file; submit its URL, or its path in an allowed folder"
            )
        return upload
    access = _OperatorsAccess(settings, max_download_bytes)
    access.check(source)
    if _scheme(source) in {"http", "https"}:
        opened: Source = HttpSource(source, access.client(), max_bytes=max_download_bytes)
    else:
        opened = access.open(source)
    address = path_of(source) if _scheme(source) == "file" else source
    lines = settings.min_lines if min_lines is None else min_lines
    return follow_manifest(opened, address, lines, access)


def open_preview(source: str, video: VideoSummary, settings: SourceSettings) -> Media:
    """A job's video, to show to people. Any other content now at its address is refused."""
    with ExitStack() as on_failure:
        opened = open_job_source(source, settings, _MAX_PREVIEW_DOWNLOAD_BYTES, video.min_lines)
        on_failure.push(opened)
        check_fingerprint(opened, video.fingerprint)
        on_failure.pop_all()
    return opened


def check_fingerprint(source: Media, fingerprint: str) -> None:
    if fingerprint_of(source) != fingerprint:
        raise SourceRefusedError("the source is no longer the video that the job began with")


class BucketAccess(Access):
    """For a client that lists a bucket with its own keys, and reads the manifests there."""

    def __init__(self, settings: S3Settings) -> None:
        self._buckets = Buckets(settings)

    def check(self, address: str) -> None:
        """S3 decides."""

    def open(self, address: str) -> Source:
        return self._buckets.open(address)


class _OperatorsAccess(Access):
    """A manifest may name only what its submitter could have submitted."""

    def __init__(self, settings: SourceSettings, max_download_bytes: int) -> None:
        self._settings, self.max_download_bytes = settings, max_download_bytes
        self._buckets = Buckets(settings.files.s3)

    def check(self, address: str) -> None:
        check_source(address, self._settings)

    def client(self) -> httpx.Client:
        return guarded_client(self._settings.addresses)

    def open(self, address: str) -> Source:
        if _scheme(address) == "s3":
            return self._buckets.open(address)
        # A file that is overwritten in place would give one job segments of two videos.
        return FileSource(_allowed_path(address, self._settings), refuse_changes=True)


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


def path_of(file_url: str) -> str:
    return unquote(file_url[len("file://") :].removeprefix("localhost"))


def _allowed_path(source: str, settings: SourceSettings) -> Path:
    if _scheme(source) == "file":
        source = path_of(source)
    # `..` is refused because resolving it would reveal which links exist outside allowed folders.
    if not Path(source).is_absolute() or ".." in Path(source).parts or "\0" in source:
        raise SourceRefusedError("a source must be a URL, or an absolute path without '..'")
    path = Path(os.path.realpath(source))

    def lies_in(folder: str) -> bool:
        return path.is_relative_to(os.path.realpath(Path(folder).expanduser()))

    if lies_in(settings.files.storage_location) or not any(map(lies_in, settings.allow_folders)):
        raise SourceRefusedError("the path is not where the operator's --allow-folders permits")
    return path
