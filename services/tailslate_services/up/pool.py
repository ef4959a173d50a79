"""Keeps a given number of child processes running, and replaces those that end or freeze."""

import threading
import time
from collections.abc import Callable
from typing import Protocol

import structlog

log = structlog.get_logger()

# Restarts back off exponentially up to this delay. A run that lasts longer resets the backoff.
_MAX_BACKOFF_S = 60.0
_PROBE_S = 3.0
# Probes that a member may miss in a row before it is not ready, and before it is killed. They are
# counted, not timed, so that no member is blamed for a pause of the whole machine.
_MISSES_UNTIL_NOT_READY = 2
_MISSES_UNTIL_KILLED = 10


class Member(Protocol):
    def wait(self) -> int:
        """Return the exit status when it ends."""

    def stop(self) -> None:
        """Make it drain and end. This is called from another thread."""

    def answers(self) -> bool:
        """The liveness probe. It must return within seconds."""

    def kill(self) -> None:
        """End it at once, even if it is frozen."""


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

    @property
    def ready(self) -> int:
        """How many of those answer their probes."""
        return sum(
            slot.running and not slot.retired.is_set() and slot.misses < _MISSES_UNTIL_NOT_READY
            for slot in self._slots
        )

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
            slot.finish()


class _Slot(threading.Thread):
    """Keeps one member alive until it is retired."""

    def __init__(self, pool: str, start: Callable[[], Member]) -> None:
        super().__init__(name=pool, daemon=True)
        self._start_member = start
        self.retired = threading.Event()
        self.running = False
        self.member: Member | None = None
        self.misses = 0
        self._stopping: threading.Thread | None = None
        self.start()

    def retire(self) -> None:
        self.retired.set()
        if self.running and self.member:
            self._stopping = threading.Thread(target=self.member.stop, daemon=True)
            self._stopping.start()

    def finish(self) -> None:
        """Wait until the retired member has ended, and has been cleaned up."""
        if self._stopping:
            self._stopping.join()
        # A starting member may be in a long download. It ends when this process does.
        if self.running:
            self.join()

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
        self.running, self.misses = True, 0
        ended = threading.Event()
        watchdog = threading.Thread(target=self._watch, args=[member, ended], daemon=True)
        watchdog.start()
        try:
            if self.retired.is_set():  # It was retired while starting, so nothing has stopped it.
                member.stop()
            return member.wait()
        finally:
            self.running = False
            ended.set()
            watchdog.join()

    def _watch(self, member: Member, ended: threading.Event) -> None:
        while not ended.wait(_PROBE_S):
            self.misses = 0 if member.answers() else self.misses + 1
            if self.misses == _MISSES_UNTIL_KILLED and not ended.is_set():
                log.warning(f"a {self.name} has stopped answering, and is killed")
                member.kill()
