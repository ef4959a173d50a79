"""Keeps a given number of child processes running, and restarts those that end."""

import threading
import time
from collections.abc import Callable
from typing import Protocol

import structlog

log = structlog.get_logger()

# Restarts back off exponentially up to this delay. A run that lasts longer resets the backoff.
_MAX_BACKOFF_S = 60.0


class Member(Protocol):
    def wait(self) -> int:
        """Return the exit status when it ends."""

    def stop(self) -> None:
        """Make it drain and end. This is called from another thread."""


class ProcessPool:
    """`start` returns a new, running member."""

    def __init__(self, name: str, start: Callable[[], Member]) -> None:
        self._name, self._start_member = name, start
        self._slots: list[_Slot] = []
        self._lock = threading.Lock()
        self._closed = False

    @property
    def size(self) -> int:
        """Members that are starting or running; not those that are draining."""
        return sum(not slot.retired.is_set() for slot in self._slots)

    @property
    def members(self) -> list[Member]:
        """The members that have started and are not draining."""
        staying = [slot for slot in self._slots if slot.running and not slot.retired.is_set()]
        return [slot.member for slot in staying if slot.member]

    def resize(self, size: int) -> None:
        """Returns at once. The newest members leave first."""
        with self._lock:
            self._slots = [slot for slot in self._slots if slot.is_alive()]
            for slot in [slot for slot in self._slots if not slot.retired.is_set()][size:]:
                slot.retire()
            while self.size < size and not self._closed:
                self._slots.append(_Slot(self._name, self._start_member))

    def close(self) -> None:
        """Drain all members, and wait for those that are running."""
        self._closed = True
        self.resize(0)
        for slot in self._slots:
            # A starting member may be in a long download. It ends when this process does.
            if slot.running:
                slot.join()


class _Slot(threading.Thread):
    """Keeps one member alive until it is retired."""

    def __init__(self, pool: str, start: Callable[[], Member]) -> None:
        super().__init__(name=pool, daemon=True)
        self._start_member = start
        self.retired = threading.Event()
        self.running = False
        self.member: Member | None = None
        self.start()

    def retire(self) -> None:
        self.retired.set()
        if self.running and self.member:
            threading.Thread(target=self.member.stop, daemon=True).start()

    def run(self) -> None:
        backoff_s = 1.0
        while not self.retired.is_set():
            began = time.monotonic()
            try:
                cause = f"exit status {self._run_member()}"
            except Exception as error:
                cause = str(error)
            if not self.retired.is_set():
                backoff_s = 1.0 if time.monotonic() - began > _MAX_BACKOFF_S else backoff_s
                log.warning(f"a {self.name} ended, and restarts in {backoff_s:g} s", cause=cause)
                self.retired.wait(backoff_s)
                backoff_s = min(2 * backoff_s, _MAX_BACKOFF_S)

    def _run_member(self) -> int:
        self.member = member = self._start_member()
        self.running = True
        try:
            if self.retired.is_set():  # It was retired while starting, so nothing has stopped it.
                member.stop()
            return member.wait()
        finally:
            self.running = False
