"""Range reads from the Hugging Face hub, or from the mirror that HF_ENDPOINT names."""

import logging
import os
import time
from collections.abc import Iterator
from email.utils import mktime_tz, parsedate_tz

import httpx

from tailslate_models.download.sources import HubFile
from tailslate_models.errors import ModelError

# A mirror may stay silent for minutes while it fills its own cache.
_TIMEOUT = httpx.Timeout(300, connect=15)
# Backoff after attempts that get no bytes: two minutes in all.
_RETRY_PAUSES_S = (0.2, 1, 3, 6, 10, 20, 30, 50)
# A hub that has never answered gets only this many retries, so an offline machine fails quickly.
_OFFLINE_RETRIES = 3
# The hub counts its rate limits over five minutes, so waiting that long clears any of them.
_MAX_RETRY_AFTER_S = 330
# A shorter pause is not worth a warning.
_NOTICEABLE_PAUSE_S = 5
_REFUSAL_STATUSES = {401, 403, 404, 410, 451}

_log = logging.getLogger("tailslate_models")


class RefusedError(ModelError):
    """The hub denied access to the file or does not have it, so retrying will not help."""


class _BusyError(httpx.HTTPError):
    """The hub answered with an error that may pass."""

    def __init__(self, response: httpx.Response) -> None:
        super().__init__(f"the hub answered HTTP {response.status_code}")
        value = response.headers.get("Retry-After", "").strip()  # Seconds, or a date.
        date = parsedate_tz(value)
        seconds = int(value) if value.isdecimal() else 0
        self.retry_after_s = mktime_tz(date) - time.time() if date else seconds


def read(file: HubFile, ranges: list[tuple[int, int]]) -> Iterator[bytes]:
    """Yield the bytes of `ranges`, resuming from where a broken connection stopped."""
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    url = f"{endpoint}/{file.repository}/resolve/{file.revision}/{file.filename}"
    headers = {"Accept-Encoding": "identity"}
    # httpx drops this header when the hub redirects to its CDN.
    if token := os.environ.get("HF_TOKEN", "").strip():
        headers["Authorization"] = f"Bearer {token}"
    try:
        with httpx.Client(headers=headers, timeout=_TIMEOUT, follow_redirects=True) as client:
            for start, end in ranges:
                yield from _read_with_retries(client, url, file, start, end)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise ModelError(f"cannot download {file}: {error}") from error


def _read_with_retries(
    client: httpx.Client, url: str, file: HubFile, start: int, end: int
) -> Iterator[bytes]:
    failures, has_answered = 0, False
    while start < end:
        try:
            for chunk in _read_once(client, url, file, start, end):
                start += len(chunk)
                failures, has_answered = 0, True
                yield chunk
        except httpx.HTTPError as error:
            has_answered |= isinstance(error, _BusyError)
            pauses_s = _RETRY_PAUSES_S if has_answered else _RETRY_PAUSES_S[:_OFFLINE_RETRIES]
            asked_s = error.retry_after_s if isinstance(error, _BusyError) else 0
            if asked_s > _MAX_RETRY_AFTER_S:
                raise httpx.HTTPError(f"{error}, and asks for a wait of {asked_s:.0f} s") from None
            if failures == len(pauses_s):
                raise
            pause_s = max(pauses_s[failures], asked_s)
            if pause_s >= _NOTICEABLE_PAUSE_S:
                _log.warning("cannot download %s: %s; trying again in %d s", file, error, pause_s)
            time.sleep(pause_s)
            failures += 1


def _read_once(
    client: httpx.Client, url: str, file: HubFile, start: int, end: int
) -> Iterator[bytes]:
    with client.stream("GET", url, headers={"Range": f"bytes={start}-{end - 1}"}) as response:
        status = response.status_code
        if status in _REFUSAL_STATUSES:
            raise RefusedError(f"the hub refused {file} (HTTP {status})")
        if not response.is_success:
            raise _BusyError(response)
        if start and status != httpx.codes.PARTIAL_CONTENT:
            raise ModelError(f"cannot download {file}: the hub ignores range requests")
        left = end - start
        for chunk in response.iter_bytes():
            if chunk := chunk[:left]:
                yield chunk
            left -= len(chunk)
            if not left and status != httpx.codes.PARTIAL_CONTENT:
                return
        if left:
            raise httpx.HTTPError("the hub's answer ended early")
