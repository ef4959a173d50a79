"""A video behind a URL, read with range requests.

A URL may hold a password or a signature. So no error here quotes the URL or is chained to one that
does, and importing this module removes those secrets from httpx's log lines.
"""

import logging
import re
import tempfile
import time
from threading import Lock
from typing import IO

import httpx

from tailslate.errors import SourceError, VideoError
from tailslate.media.source import (
    HEAD_BYTES,
    MAX_DOWNLOAD_BYTES,
    RemoteMissingError,
    Source,
    SourceChangedError,
    SourceRefusedError,
)

TIMEOUT = httpx.Timeout(30, connect=10)  # Seconds of silence. A cold cache can take that long.
_RETRY_PAUSES_S = (0.2, 1.0, 3.0)  # Enough to outlast a server's restart.
_MAX_REDIRECTS = 10
_TRANSIENT_STATUSES = {408, 425, 429}


def redact(url: str) -> str:
    """The URL without its user, password, query and fragment. A plain path is left as it is."""
    parts = re.match(r"\s*([A-Za-z][\w+.-]*://)(?:[^/?#]*@)?([^?#]*)", url)
    return parts[1] + parts[2] if parts else url


class HttpSource(Source):
    """Uses only GET, never HEAD, because a presigned URL is signed for one method.

    With `whole`, or if the server ignores `Range`, the file is downloaded once, up to `max_bytes`,
    to a temporary file. Closing the source closes `client`, unless that is `borrowed`.
    """

    def __init__(
        self,
        url: str,
        client: httpx.Client | None = None,
        *,
        max_bytes: int = MAX_DOWNLOAD_BYTES,
        whole: bool = False,
        borrowed: bool = False,
    ) -> None:
        self._url = self.final_url = url
        self._whole, self._borrowed = whole, borrowed
        self._client = client or httpx.Client(timeout=TIMEOUT)
        self._max_bytes = max_bytes
        self._lock = Lock()
        self._download: IO[bytes] | None = None
        self._headers: httpx.Headers | None = None  # Of the first response.
        try:
            self._head = self._fetch(0, HEAD_BYTES)
            content_type = (self._headers or httpx.Headers()).get("Content-Type", "")
            # Scripts serve manifests and keys with the content type of a page.
            trusted_type = "" if whole or self.is_manifest() else content_type
            if _is_web_page(self._head, trusted_type):
                raise VideoError("the URL leads to a web page, not to a video file")
        except BaseException:
            self.close()
            raise

    def read(self, offset: int, length: int) -> bytes:
        end = min(offset + length, self.size)
        parts = []
        while offset < end:  # A server may send less than it is asked for.
            parts.append(self._fetch(offset, end - offset))
            offset += len(parts[-1])
        return b"".join(parts)

    def head(self) -> bytes:
        return self._head

    def close(self) -> None:
        if not self._borrowed:
            self._client.close()
        if self._download:
            self._download.close()

    def _fetch(self, offset: int, length: int) -> bytes:
        failure = SourceError()
        for pause_s in (0, *_RETRY_PAUSES_S):
            time.sleep(pause_s)
            try:
                return self._attempt(offset, length)
            except SourceError as error:
                failure = error
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
                failure = _without_url(error)
            except OSError as error:
                failure = SourceError(f"could not keep the download: {error.strerror}".lower())
            if isinstance(failure, SourceRefusedError):
                break
        raise failure  # Outside the handlers, so that httpx's error is not its context.

    def _attempt(self, offset: int, length: int) -> bytes:
        if not self._download:
            response = self._get(offset, length)
            try:
                if response.status_code != httpx.codes.OK:
                    return self._read_range(response, offset, length)
                with self._lock:
                    self._download = self._download or self._download_whole(response)
            finally:
                response.close()
        with self._lock:
            self._download.seek(offset)
            return self._download.read(length)

    def _get(self, offset: int, length: int) -> httpx.Response:
        headers = {"Accept-Encoding": "identity"}
        if not self._whole:
            headers["Range"] = f"bytes={offset}-{offset + length - 1}"
        request = self._client.build_request("GET", self._url, headers=headers)
        # Left to follow a redirect, httpx would first read its body, however long, into memory.
        for _ in range(_MAX_REDIRECTS + 1):
            response = self._client.send(request, stream=True, follow_redirects=False)
            if not response.next_request:
                self.final_url = str(request.url)
                return response
            response.close()
            request = response.next_request
        raise SourceRefusedError(f"the URL redirects more than {_MAX_REDIRECTS} times")

    def _read_range(self, response: httpx.Response, offset: int, length: int) -> bytes:
        if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
            self._check_unchanged(response, 0)  # Only an empty file has no first byte.
            return b""
        if response.status_code != httpx.codes.PARTIAL_CONTENT:
            raise _bad_status(response.status_code)
        if response.headers.get("Content-Encoding") in {"gzip", "deflate", "br", "zstd"}:
            raise SourceRefusedError("the server sends the video compressed, so it has no ranges")
        content_range = response.headers.get("Content-Range", "")
        numbers = re.fullmatch(r"bytes (\d{1,18})-(\d{1,18})/(\d{1,18})", content_range)
        if not numbers or not offset == int(numbers[1]) <= int(numbers[2]):
            raise SourceRefusedError("the server answered with a bad Content-Range")
        self._check_unchanged(response, int(numbers[3]))

        wanted = min(length, int(numbers[2]) + 1 - offset)
        data = bytearray()
        for chunk in response.iter_raw():
            data += chunk
            if len(data) > wanted:  # Not >=: only a finished response's connection is reused.
                break
        if len(data) < wanted:
            raise SourceError("the server's answer was cut short")
        return bytes(data[:wanted])

    def _download_whole(self, response: httpx.Response) -> IO[bytes]:
        what = "the file" if self._whole else "the server ignores Range, and the video"
        too_large = SourceRefusedError(
            f"{what} is too large to download: over {self._max_bytes:,} bytes"
        )
        if int(response.headers.get("Content-Length", 0)) > self._max_bytes:
            raise too_large
        file = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            for chunk in response.iter_bytes():
                if file.tell() + len(chunk) > self._max_bytes:
                    raise too_large
                file.write(chunk)
            file.flush()
            self._check_unchanged(response, file.tell())
        except BaseException:
            file.close()
            raise
        return file

    def _check_unchanged(self, response: httpx.Response, size: int) -> None:
        if self._headers is None:
            self._headers, self.size = response.headers, size
        # A cache on the way may drop the tag, or mark it as weak.
        version = "ETag" if self._headers.get("ETag") else "Last-Modified"
        seen = {
            each.get(version, "").removeprefix("W/") for each in (self._headers, response.headers)
        }
        if size != self.size or len(seen - {""}) > 1:
            raise SourceChangedError


def _is_web_page(head: bytes, content_type: str) -> bool:
    """Text with HTML's tags or content type. Binary data is no page, whatever its content type."""
    markup = re.search(rb"<(!doctype html|html[\s>])", head, re.IGNORECASE)
    return bool(head) and b"\0" not in head and (bool(markup) or "html" in content_type.lower())


def _bad_status(status: int) -> SourceError:
    message = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
    if status >= httpx.codes.INTERNAL_SERVER_ERROR or status in _TRANSIENT_STATUSES:
        return SourceError(message)
    if status in {httpx.codes.NOT_FOUND, httpx.codes.GONE}:
        return RemoteMissingError(message)
    if status in {httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN}:
        message += "; if the URL is signed, it may have expired"
    return SourceRefusedError(message)


def _without_url(error: Exception) -> SourceError:
    match error:
        case httpx.ConnectTimeout():
            return SourceError("could not connect: timed out")
        case httpx.TimeoutException():
            return SourceError("the server stalled, or sends too slowly")
        case httpx.ConnectError():  # The system's message holds no more of the URL than its host.
            untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            return (SourceRefusedError if untrusted else SourceError)(f"could not connect: {error}")
        case httpx.UnsupportedProtocol():
            return SourceRefusedError("the URL, or one that it redirects to, is not http or https")
        case httpx.InvalidURL() | httpx.LocalProtocolError() | UnicodeError():
            return SourceRefusedError("not a valid URL")
        case _:
            return SourceError("the server's answer was cut short, or was not valid HTTP")


def _redact_record(record: logging.LogRecord) -> bool:
    if isinstance(record.args, tuple):
        record.args = tuple(
            redact(str(each)) if isinstance(each, httpx.URL) else each for each in record.args
        )
    return True


logging.getLogger("httpx").addFilter(_redact_record)
# At DEBUG this logger prints each answer's headers, and a redirect's Location is often signed.
logging.getLogger("httpcore.http11").addFilter(
    lambda record: "receive_response_headers" not in record.getMessage()
)
