"""Hands a worker's tasks to its runner process, where a crash or a hang costs one attempt."""

from collections.abc import Callable

from tailslate_services.runtime.isolation import CrashedError, HungError, IsolatedProcess
from tailslate_services.schemas.tasks import Assignment, Failed, Interrupted, Outcome
from tailslate_services.settings.commands import WorkerSettings

Pin = Callable[[dict[str, str]], dict[str, str]]
"""Proposes a version of each model. Returns the job's versions, which another task may have set."""

# How long a new runner may take to load its libraries on a busy machine.
_START_S = 120


class Sandbox:
    def __init__(self, settings: WorkerSettings) -> None:
        self._stall_s = settings.tasks.stall_s
        self._runner = IsolatedProcess("tailslate_services.worker.runner", settings, _START_S)
        self._runner.start()

    def run(self, task: Assignment, pin: Pin, is_wanted: Callable[[], bool]) -> Outcome:
        try:
            outcome = self._runner.ask(task, self._stall_s, pin, is_wanted) or Interrupted()
        except CrashedError as cause:
            hint = "; it may have run out of memory" if str(cause) == "SIGKILL" else ""
            outcome = Failed("crashed", f"the decoder or a pipeline crashed with {cause}{hint}")
        except HungError:
            outcome = Failed("crashed", f"the decoder or a pipeline hung for {self._stall_s:g} s")
        self._runner.start()  # If it was killed, its replacement loads before the next task comes.
        return outcome

    def close(self) -> None:
        self._runner.stop()
