"""Limits on the size of a body, on each caller's rate, and on the number of unfinished jobs."""

import asyncio
import time
from collections.abc import AsyncIterator
from math import ceil, inf

from fastapi import HTTPException, Request

from tailslate_services.db import jobs
from tailslate_services.db.engine import Database
from tailslate_services.schemas.jobs import UNFINISHED

# A job's description is copied into each of its events, so it must fit a Kafka message with ease.
MAX_BODY_BYTES = 64 * 1024
_READ_TIMEOUT_S = 60
# A caller may send this many seconds' worth of requests at once.
_BURST_S = 2.0
_CALLERS_REMEMBERED = 10_000
# A process counts the jobs again once it has used this share of the free places, so that up to a
# hundred API processes keep to the limit together.
_RECOUNT_SHARE = 0.01
# The least time between counts, for each job of the limit: one second for a limit of 100,000.
_RECOUNT_S_PER_JOB = 1e-5
_FULL_QUEUE_RETRY_S = 10


class ByteLimit:
    """Counts bytes as they arrive. `subject` begins the message of the 413: "the body is"."""

    def __init__(self, subject: str, limit: int, overhead: int = 0) -> None:
        self._detail, self._left = f"{subject} over the limit of {limit:,} bytes", limit + overhead

    def count(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise HTTPException(413, self._detail)


async def read_chunks(
    request: Request, name: str, limit: int, overhead: int = 0
) -> AsyncIterator[bytes]:
    """The body as it arrives. One whose Content-Length is over the limit is refused unread."""
    announced, received = (ByteLimit(f"{name} is", limit, overhead) for _ in range(2))
    announced.count(int(request.headers.get("Content-Length", 0)))
    stream = request.stream()
    while True:
        try:
            async with asyncio.timeout(_READ_TIMEOUT_S):
                chunk = await anext(stream, b"")
        except TimeoutError:
            raise HTTPException(408, f"nothing of the body came for {_READ_TIMEOUT_S} s") from None
        if not chunk:
            return
        received.count(len(chunk))
        yield chunk


class RateLimit:
    """The generic cell rate algorithm: each request reserves `1 / per_s` seconds of its caller's
    time, and a caller may reserve up to `_BURST_S` ahead."""

    def __init__(self, per_s: float) -> None:
        self._per_s = per_s
        self._booked_until: dict[str, float] = {}

    def admit(self, caller: str) -> None:
        now = time.monotonic()
        start = max(now, self._booked_until.get(caller, now))
        if (early_s := start - now - _BURST_S) > 0:
            raise _too_many(f"the limit is {self._per_s:g} requests a second", early_s)
        if len(self._booked_until) >= _CALLERS_REMEMBERED:
            self._booked_until = {who: end for who, end in self._booked_until.items() if end > now}
        self._booked_until[caller] = start + 1 / self._per_s


class QueueLimit:
    """Counting a long queue is slow, so between counts this subtracts the jobs that it admits."""

    def __init__(self, db: Database, limit: int) -> None:
        self._db, self._limit = db, limit
        self._free, self._recount_at, self._counted_at = 0, 0.0, -inf

    def admit(self, idempotency_key: str | None = None) -> None:
        if idempotency_key and jobs.with_key(self._db, idempotency_key):
            return  # A repeated request adds no job, so it is answered even when the queue is full.
        may_count = time.monotonic() - self._counted_at > self._limit * _RECOUNT_S_PER_JOB
        if self._free <= self._recount_at and may_count:
            self._free = self._limit - sum(jobs.counts(self._db, UNFINISHED).values())
            self._recount_at = max(0, self._free * (1 - _RECOUNT_SHARE))
            self._counted_at = time.monotonic()
        if self._free <= 0:
            detail = f"the queue is full: the limit is {self._limit:,} unfinished jobs"
            raise _too_many(detail, _FULL_QUEUE_RETRY_S)
        self._free -= 1


def _too_many(detail: str, wait_s: float) -> HTTPException:
    return HTTPException(429, detail, {"Retry-After": str(ceil(wait_s))})
