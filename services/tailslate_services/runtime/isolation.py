"""Runs decoders and pipelines in a child process, where a crash or a hang costs one request."""

import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tailslate_services.runtime.child import Child

# How often a request is checked for a timeout or a cancellation.
_CHECK_S = 1.0


class CrashedError(Exception):
    """The process ended during a request. The message is its signal or its exit status."""


class HungError(Exception):
    """The process sent nothing for too long."""


@dataclass(frozen=True)
class Question:
    """Sent by the process when it needs a reply to go on with a request."""

    content: Any


class IsolatedProcess:
    """Serves one request at a time, and is reused, since starting takes longer than most requests.

    The module's `main(channel)` receives the settings, and then the requests. Before each answer
    it may send `Question`s, and `None` as a keepalive. Until its first message it has `start_s`
    more than the timeout, to load its libraries.
    """

    def __init__(self, module: str, settings: object, start_s: float = 0) -> None:
        self._module, self._settings, self._start_s = module, settings, start_s
        self._child: Child | None = None

    def start(self) -> Child:
        """Start the process unless it is running. One that died while idle is replaced."""
        if self._child is None or self._child.process.poll() is not None:
            self.stop()
            self._child = Child(self._module, orphaned=signal.SIGKILL)
            self._child.channel.send(self._settings)
            self._grace_s = self._start_s
        return self._child

    def stop(self) -> int:
        """Kill the process, and return its exit status."""
        child, self._child = self._child, None
        if child is None:
            return 0
        child.process.kill()
        return child.wait()

    def ask(
        self,
        request: object,
        timeout_s: float,
        reply: Callable[[Any], object] = lambda question: None,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> Any:
        """The answer, or None once it is no longer wanted. Each message restarts the timeout."""
        try:
            channel = self.start().channel
            channel.send(request)
            heard_at = checked_at = time.monotonic()
            while True:
                if channel.poll(_CHECK_S):
                    message, self._grace_s = channel.recv(), 0
                    if isinstance(message, Question):
                        channel.send(reply(message.content))
                    elif message is not None:
                        return message
                    heard_at = time.monotonic()
                elif time.monotonic() - heard_at > timeout_s + self._grace_s:
                    raise HungError
                if time.monotonic() - checked_at >= _CHECK_S:
                    if not is_wanted():
                        self.stop()
                        return None
                    checked_at = time.monotonic()
        except (EOFError, OSError):
            status = self.stop()
            cause = f"exit status {status}" if status >= 0 else signal.Signals(-status).name
            raise CrashedError(cause) from None
        except BaseException:
            self.stop()  # Or its answer to this request would be taken for the next one's.
            raise
