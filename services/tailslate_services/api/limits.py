"""The limits that are answered with 429."""

import time
from math import ceil, inf

from fastapi import HTTPException

from tailslate_services.jobs import UNFINISHED
from tailslate_services.store import jobs
from tailslate_services.store.database import Database

# A caller may send this many seconds' worth of requests at once.
_BURST_S = 2.0
_CALLERS_REMEMBERED = 10_000
_RECOUNT_S = 1.0
_FULL_QUEUE_RETRY_S = 10


class RateLimit:
    """Each request books an equal slice of time, and a caller may book only so far ahead."""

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
    """Counting a long queue is slow, so between counts this only adds the jobs that it admits."""

    def __init__(self, db: Database, limit: int) -> None:
        self._db, self._limit = db, limit
        self._depth, self._counted_at = 0, -inf

    def admit(self) -> None:
        if self._depth >= self._limit or time.monotonic() - self._counted_at > _RECOUNT_S:
            self._counted_at = time.monotonic()
            self._depth = sum(jobs.counts(self._db, UNFINISHED).values())
        if self._depth >= self._limit:
            detail = f"the queue is full: the limit is {self._limit:,} unfinished jobs"
            raise _too_many(detail, _FULL_QUEUE_RETRY_S)
        self._depth += 1


def _too_many(detail: str, wait_s: float) -> HTTPException:
    return HTTPException(429, detail, {"Retry-After": str(ceil(wait_s))})
