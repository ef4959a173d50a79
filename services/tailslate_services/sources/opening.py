"""Checks that the operator allows a job's source, and opens it."""

import os
import re
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from tailslate.media.opening import open_source
from tailslate.media.probe import fingerprint_of
from tailslate.media.source import MAX_DOWNLOAD_BYTES, Source, SourceRefusedError
from tailslate_services.settings.sources import SourceSettings
from tailslate_services.sources.addresses import check_url, guarded_client
from tailslate_services.sources.storage import Storage, open_s3, split_s3

UPLOAD = "upload:"
"""The prefix of a source that is a key in the platform's storage. Callers cannot submit one."""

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
    source: str, settings: SourceSettings, max_download_bytes: int = MAX_DOWNLOAD_BYTES
) -> Source:
    """Check the source again first: the settings or a symbolic link may have changed."""
    if source.startswith(UPLOAD):
        return Storage(settings.files).open(source.removeprefix(UPLOAD))
    check_source(source, settings)
    match _scheme(source):
        case "http" | "https":
            client = guarded_client(settings.addresses)
            return open_source(source, client=client, max_download_bytes=max_download_bytes)
        case "s3":
            return open_s3(source, settings.files.s3)
        case _:
            # A file that is overwritten in place would give one job segments of two videos.
            return open_source(_allowed_path(source, settings), refuse_changes=True)


def open_preview(source: str, fingerprint: str, settings: SourceSettings) -> Source:
    """A job's video, to show to people. Any other content now at its address is refused."""
    with ExitStack() as on_failure:
        opened = open_job_source(source, settings, _MAX_PREVIEW_DOWNLOAD_BYTES)
        check_fingerprint(on_failure.enter_context(opened), fingerprint)
        on_failure.pop_all()
    return opened


def check_fingerprint(source: Source, fingerprint: str) -> None:
    if fingerprint_of(source) != fingerprint:
        raise SourceRefusedError("the source is no longer the video that the job began with")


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
    # `..` is refused because resolving it would reveal which links exist outside allowed folders.
    if not Path(source).is_absolute() or ".." in Path(source).parts or "\0" in source:
        raise SourceRefusedError("a source must be a URL, or an absolute path without '..'")
    path = Path(os.path.realpath(source))

    def lies_in(folder: str) -> bool:
        return path.is_relative_to(os.path.realpath(Path(folder).expanduser()))

    if lies_in(settings.files.storage_location) or not any(map(lies_in, settings.allow_folders)):
        raise SourceRefusedError("the path is not where the operator's --allow-folders permits")
    return path
