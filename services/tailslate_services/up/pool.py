"""A pool of child processes, kept at a size."""

import threading
import time
from collections.abc import Callable
from itertools import count
from typing import Protocol

import structlog

log = structlog.get_logger()

# A member that keeps dying is started ever more slowly, up to this pause.
_MAX_PAUSE_S = 60.0


class Member(Protocol):
    def wait(self) -> int:
        """Return the exit status when it ends."""

    def stop(self) -> None:
        """Make it drain and end. This is called from another thread."""


class Pool:
    """`start` is given a number that no live member has, from 0, and returns a running member."""

    def __init__(self, name: str, start: Callable[[int], Member]) -> None:
        self._name, self._start_member = name, start
        self._slots: list[_Slot] = []
        self._lock = threading.Lock()
        self._closed = False

    @property
    def size(self) -> int:
        """Members that are starting or running; not those that are draining."""
        return sum(not slot.retired.is_set() for slot in self._slots)

    @property
    def ready(self) -> int:
        return len(self.members)

    @property
    def members(self) -> list[Member]:
        """Those that are ready."""
        staying = [slot for slot in self._slots if slot.running and not slot.retired.is_set()]
        return [slot.member for slot in staying if slot.member]

    def resize(self, size: int) -> None:
        """Returns at once. The newest members leave first."""
        with self._lock:
            self._slots = [slot for slot in self._slots if slot.is_alive()]
            for slot in [slot for slot in self._slots if not slot.retired.is_set()][size:]:
                slot.retire()
            while self.size < size and not self._closed:
                taken = {slot.number for slot in self._slots}
                number = next(n for n in count() if n not in taken)
                self._slots.append(_Slot(self._name, number, self._start_member))

    def close(self) -> None:
        """Drain all members, and wait for those that are running."""
        self._closed = True
        self.resize(0)
        for slot in self._slots:
            # One that is starting may be in a long download. It dies with us.
            if slot.running:
                slot.join()


class _Slot(threading.Thread):
    """Keeps one member alive until it is retired."""

    def __init__(self, pool: str, number: int, start: Callable[[int], Member]) -> None:
        super().__init__(name=f"{pool}-{number}", daemon=True)
        self.number, self._start_member = number, start
        self.retired = threading.Event()
        self.running = False
        self.member: Member | None = None
        self.start()

    def retire(self) -> None:
        self.retired.set()
        if self.running and self.member:
            threading.Thread(target=self.member.stop, daemon=True).start()

    def run(self) -> None:
        pause_s = 1.0
        while not self.retired.is_set():
            began = time.monotonic()
            try:
                cause = f"exit status {self._live()}"
            except Exception as error:
                cause = str(error)
            if not self.retired.is_set():
                pause_s = 1.0 if time.monotonic() - began > _MAX_PAUSE_S else pause_s
                log.warning(f"{self.name} ended, and restarts in {pause_s:g} s", cause=cause)
                self.retired.wait(pause_s)
                pause_s = min(2 * pause_s, _MAX_PAUSE_S)

    def _live(self) -> int:
        self.member = member = self._start_member(self.number)
        self.running = True
        try:
            if self.retired.is_set():  # Meanwhile, when there was nothing yet to stop.
                member.stop()
            return member.wait()
        finally:
            self.running = False
