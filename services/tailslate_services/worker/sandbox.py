"""Keeps decoders and pipelines in a process of their own, where a crash or a hang costs one
attempt. The process lives from task to task, since starting it takes longer than most of them.

The runner is sent its settings, and then one `Assignment` at a time. While it works it sends
`None` as a sign of life, and may propose pins and be told the job's own. Last comes an `Outcome`.
"""

import signal
import time
from collections.abc import Callable

from tailslate_services.runtime.child import Child, describe_exit
from tailslate_services.schemas.tasks import Assignment, Failed, Interrupted, Outcome
from tailslate_services.settings.commands import WorkerSettings

Pin = Callable[[dict[str, str]], dict[str, str]]

# How soon a worker notices that its task was cancelled.
_CHECK_S = 1.0
# A new runner loads its libraries before it shows any sign of life.
_START_S = 120


class Sandbox:
    def __init__(self, settings: WorkerSettings) -> None:
        self._settings = settings
        self._start()

    def run(self, task: Assignment, pin: Pin, is_wanted: Callable[[], bool]) -> Outcome:
        if self._child.process.poll() is not None:  # It died while idle, which is no task's fault.
            self._replace()
        try:
            self._child.channel.send(task)
            return self._await(pin, is_wanted)
        except (EOFError, OSError):
            ending = describe_exit(self._replace())
            hint = "; it may have run out of memory" if ending == "SIGKILL" else ""
            return Failed("crashed", f"the decoder or a pipeline crashed with {ending}{hint}")
        except BaseException:
            self._replace()  # It is in the middle of this task, and would answer the next wrongly.
            raise

    def close(self) -> int:
        self._child.process.kill()
        return self._child.wait()

    def _await(self, pin: Pin, is_wanted: Callable[[], bool]) -> Outcome:
        channel, stall_s = self._child.channel, self._settings.tasks.stall_s
        heard = checked = time.monotonic()
        while True:
            if channel.poll(_CHECK_S):
                message: Outcome | dict[str, str] | None = channel.recv()
                if isinstance(message, dict):
                    channel.send(pin(message))
                elif message is not None:
                    return message
                heard, self._is_new = time.monotonic(), False
            elif time.monotonic() - heard > stall_s + self._is_new * _START_S:
                self._replace()
                return Failed("crashed", f"the decoder or a pipeline hung for {stall_s:g} s")
            if time.monotonic() - checked >= _CHECK_S:
                if not is_wanted():
                    self._replace()
                    return Interrupted()
                checked = time.monotonic()

    def _start(self) -> None:
        self._child = Child("tailslate_services.worker.runner", orphaned=signal.SIGKILL)
        self._child.channel.send(self._settings)
        self._is_new = True

    def _replace(self) -> int:
        status = self.close()
        self._start()
        return status
