"""Finds a bucket's region. S3 refuses a request that is signed for any other."""

import os
import re
from functools import lru_cache

import httpx

from tailslate_services.settings.sources import S3Settings

_TIMEOUT_S = 3


def bucket_region(bucket: str, settings: S3Settings) -> str | None:
    """The region that S3 names for the bucket, or else the one in the settings."""
    usual = settings.s3_region or _variable("AWS_REGION", "AWS_DEFAULT_REGION") or "us-east-1"
    endpoint = (
        settings.s3_endpoint
        or _variable("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")
        or f"https://s3.{usual}.amazonaws.com"
    )
    try:
        return _ask(f"{endpoint.rstrip('/')}/{bucket}") or settings.s3_region
    except (httpx.HTTPError, httpx.InvalidURL):  # The request that follows reports the outage.
        return settings.s3_region


def _variable(*names: str) -> str | None:
    return next(filter(None, map(os.environ.get, names)), None)


@lru_cache(maxsize=1024)
def _ask(bucket_url: str) -> str | None:
    """This needs no key or right: S3 names the region in its redirects and refusals too."""
    response = httpx.head(bucket_url, timeout=_TIMEOUT_S)
    if response.is_server_error:
        response.raise_for_status()  # So that it is not cached.
    region: str = response.headers.get("x-amz-bucket-region", "")
    # The region becomes part of the host that signed requests go to.
    return region if re.fullmatch(r"[\w-]+", region, re.ASCII) else None
