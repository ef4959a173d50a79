"""A video behind a URL, read by ranges.

A URL may hold a password or a signature, so no error here quotes it, or is chained to one that
does, and importing this module takes them out of httpx's log lines.
"""

import logging
import re
import tempfile
import time
from threading import Lock
from typing import IO

import httpx

from tailslate.errors import SourceError, VideoError
from tailslate.media.source import Source

TIMEOUT = httpx.Timeout(30, connect=10)  # Seconds of silence. A cold cache can take that long.
_PAUSES_S = (0.2, 1.0, 3.0)  # Between tries: enough to ride out a server's restart.
_MAX_REDIRECTS = 10
_MAX_DOWNLOAD_BYTES = 20 * 2**30  # A long film, and less than the usual scratch disk.
_SNIFF_BYTES = 1024
_PASSING_STATUSES = {408, 425, 429}
CHANGED = "the video changed while it was being read"


class SourceRefusedError(SourceError):
    """The bytes could not be had, and another try will fail too."""


def redact(url: str) -> str:
    """The URL without its user, password, query and fragment. A plain path is left as it is."""
    parts = re.match(r"\s*([A-Za-z][\w+.-]*://)(?:[^/?#]*@)?([^?#]*)", url)
    return parts[1] + parts[2] if parts else url


class HttpSource(Source):
    """Asks with GET alone, because a presigned URL is signed for one method.

    If the server ignores `Range`, the video is downloaded once, up to `max_bytes`, to a temporary
    file. The source takes `client` over, and closes it.
    """

    def __init__(
        self, url: str, client: httpx.Client | None = None, *, max_bytes: int = _MAX_DOWNLOAD_BYTES
    ) -> None:
        self._url = url
        self._client = client or httpx.Client(timeout=TIMEOUT)
        self._max_bytes = max_bytes
        self._lock = Lock()
        self._download: IO[bytes] | None = None
        self._first: httpx.Headers | None = None
        try:
            head = self._fetch(0, _SNIFF_BYTES)
            if _is_web_page(head, self._first.get("Content-Type", "") if self._first else ""):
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

    def close(self) -> None:
        self._client.close()
        if self._download:
            self._download.close()

    def _fetch(self, offset: int, length: int) -> bytes:
        failure = SourceError()
        for pause_s in (0, *_PAUSES_S):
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
                    return self._range_from(response, offset, length)
                with self._lock:
                    self._download = self._download or self._whole_from(response)
            finally:
                response.close()
        with self._lock:
            self._download.seek(offset)
            return self._download.read(length)

    def _get(self, offset: int, length: int) -> httpx.Response:
        headers = {"Range": f"bytes={offset}-{offset + length - 1}", "Accept-Encoding": "identity"}
        request = self._client.build_request("GET", self._url, headers=headers)
        # Left to follow a redirect, httpx would first read its body, however long, into memory.
        for _ in range(_MAX_REDIRECTS + 1):
            response = self._client.send(request, stream=True, follow_redirects=False)
            if not response.next_request:
                return response
            response.close()
            request = response.next_request
        raise SourceRefusedError(f"the URL redirects more than {_MAX_REDIRECTS} times")

    def _range_from(self, response: httpx.Response, offset: int, length: int) -> bytes:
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
            if len(data) > wanted:  # Stopping at the last byte would cost us the connection.
                break
        if len(data) < wanted:
            raise SourceError("the server's answer was cut short")
        return bytes(data[:wanted])

    def _whole_from(self, response: httpx.Response) -> IO[bytes]:
        too_large = SourceRefusedError(
            "the server ignores Range, and the video is too large to download: "
            f"over {self._max_bytes:,} bytes"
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
        if self._first is None:
            self._first, self.size = response.headers, size
        # A cache on the way may drop the tag, or mark it as weak.
        version = "ETag" if self._first.get("ETag") else "Last-Modified"
        seen = {
            each.get(version, "").removeprefix("W/") for each in (self._first, response.headers)
        }
        if size != self.size or len(seen - {""}) > 1:
            raise SourceRefusedError(CHANGED)


def _is_web_page(head: bytes, content_type: str) -> bool:
    """Either sign is enough for text. A video is not text, whatever type its server gives it."""
    markup = re.search(rb"<(!doctype html|html[\s>])", head, re.IGNORECASE)
    return bool(head) and b"\0" not in head and (bool(markup) or "html" in content_type.lower())


def _bad_status(status: int) -> SourceError:
    message = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
    if status >= httpx.codes.INTERNAL_SERVER_ERROR or status in _PASSING_STATUSES:
        return SourceError(message)
    if status in {httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN}:
        message += "; if the URL is signed, it may have expired"
    return SourceRefusedError(message)


def _without_url(error: Exception) -> SourceError:
    match error:
        case httpx.ConnectTimeout():
            return SourceError("could not connect: timed out")
        case httpx.TimeoutException():
            return SourceError("the server stalled, or sends too slowly")
        case httpx.ConnectError():  # These are the system's words, which name the host at most.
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
