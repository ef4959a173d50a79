"""The time that all of a platform's machines agree on: the database's."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

# A smaller difference is left alone, so that the time does not jitter with each reading.
_TOLERANCE = timedelta(seconds=0.5)


class Clock:
    """This machine's clock, plus its offset from the database's when that was last read."""

    def __init__(self) -> None:
        self._offset = timedelta()

    def now(self) -> datetime:
        return datetime.now(UTC) + self._offset

    def synchronize(self, read: Callable[[], datetime]) -> datetime:
        """Return `read()`, the database's time, and follow it from now on."""
        before = datetime.now(UTC)
        time = read()
        after = datetime.now(UTC)
        # The database read its clock at some moment in between, which bounds the offset.
        if not time - after - _TOLERANCE <= self._offset <= time - before + _TOLERANCE:
            self._offset = time - after
        return time


CLOCK = Clock()
