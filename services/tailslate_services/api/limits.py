"""The limits that are answered with 429."""

import time
from math import ceil, inf

from fastapi import HTTPException

from tailslate_services.db import jobs
from tailslate_services.db.engine import Database
from tailslate_services.schemas.jobs import UNFINISHED

# A caller may send this many seconds' worth of requests at once.
_BURST_S = 2.0
_CALLERS_REMEMBERED = 10_000
# The queue is counted again when this share of its room has been used, so that up to a hundred API
# processes keep to the limit together.
_RECOUNT_SHARE = 0.01
# However full it is, a queue of 100,000 is counted at most once a second.
_RECOUNT_S_PER_JOB = 1e-5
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
    """Counting a long queue is slow, so between counts this only notes the jobs that it admits."""

    def __init__(self, db: Database, limit: int) -> None:
        self._db, self._limit = db, limit
        self._room, self._recount_at, self._counted_at = 0, 0.0, -inf

    def admit(self) -> None:
        rested = time.monotonic() - self._counted_at > self._limit * _RECOUNT_S_PER_JOB
        if self._room <= self._recount_at and rested:
            self._room = self._limit - sum(jobs.counts(self._db, UNFINISHED).values())
            self._recount_at = max(0, self._room * (1 - _RECOUNT_SHARE))
            self._counted_at = time.monotonic()
        if self._room <= 0:
            detail = f"the queue is full: the limit is {self._limit:,} unfinished jobs"
            raise _too_many(detail, _FULL_QUEUE_RETRY_S)
        self._room -= 1


def _too_many(detail: str, wait_s: float) -> HTTPException:
    return HTTPException(429, detail, {"Retry-After": str(ceil(wait_s))})
