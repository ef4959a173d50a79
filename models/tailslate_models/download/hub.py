"""Range reads from the Hugging Face hub, or from the mirror that HF_ENDPOINT names."""

import os
import time
from collections.abc import Iterator

import httpx

from tailslate_models.download.sources import HubFile
from tailslate_models.errors import ModelError

# A mirror may stay silent for minutes while it fills its own cache.
_TIMEOUT = httpx.Timeout(300, connect=15)
# Backoff after attempts that get no bytes. It is short, so that an offline machine fails quickly.
_RETRY_PAUSES_S = (0.2, 1, 3)
_REFUSAL_STATUSES = {401, 403, 404, 410, 451}


class RefusedError(ModelError):
    """The hub denied access to the file or does not have it, so retrying will not help."""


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
    failures = 0
    while start < end:
        try:
            for chunk in _read_once(client, url, file, start, end):
                start += len(chunk)
                failures = 0
                yield chunk
        except httpx.HTTPError:
            if failures == len(_RETRY_PAUSES_S):
                raise
            time.sleep(_RETRY_PAUSES_S[failures])
            failures += 1


def _read_once(
    client: httpx.Client, url: str, file: HubFile, start: int, end: int
) -> Iterator[bytes]:
    with client.stream("GET", url, headers={"Range": f"bytes={start}-{end - 1}"}) as response:
        status = response.status_code
        if status in _REFUSAL_STATUSES:
            raise RefusedError(f"the hub refused {file} (HTTP {status})")
        if not response.is_success:
            raise httpx.HTTPError(f"the hub answered HTTP {status}")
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
