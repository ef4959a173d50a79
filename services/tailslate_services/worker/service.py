"""A worker's main process. It takes tasks, sends heartbeats and writes to the database.

The tasks themselves run in a child process, the runner, where a crash or a hang costs one attempt.
"""

import secrets
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from math import ceil
from multiprocessing.connection import Connection
from typing import TypeVar

import structlog
from sqlalchemy.exc import SQLAlchemyError

from tailslate_services.db import workers
from tailslate_services.db.engine import OUTAGES, Database, cause
from tailslate_services.db.migrate import open_database
from tailslate_services.db.tasks import attempts
from tailslate_services.runtime.isolation import CrashedError, HungError, IsolatedProcess
from tailslate_services.runtime.logs import set_up_logs
from tailslate_services.runtime.nvdec import report_nvdec
from tailslate_services.schemas.tasks import Assignment, Blocked, Failed, Interrupted, Outcome
from tailslate_services.settings.commands import WorkerSettings
from tailslate_services.worker import metrics

T = TypeVar("T")

log = structlog.get_logger()

# DBOS frees the worker's slot a moment after a task ends, and does not say when. So we poll for the
# next task after each of these pauses, and from then on at the idle interval.
_QUICK_POLLS_S = (0.005, 0.01, 0.02, 0.05, 0.1)
_IDLE_POLL_S = 0.5
_OUTAGE_PAUSE_S = 1.0
# How often a transaction may fail on a working database. A deadlock or a failover explains a few.
_MAX_REFUSALS = 5
# After the drain period, how long the worker may take to put its task back in the queue.
_HAND_BACK_S = 5
# How long a new runner may take to load its libraries on a busy machine.
_RUNNER_START_S = 120


def work(settings: WorkerSettings) -> None:
    """Run until SIGTERM or SIGINT, then drain. A second signal, or SIGQUIT, cuts that short."""
    runner = IsolatedProcess("tailslate_services.worker.runner", settings, _RUNNER_START_S)
    runner.start()  # First, so that it loads its libraries while we connect to the database.
    try:
        with open_database(
            settings.database.url, migrate_first=settings.migrate, for_worker=True
        ) as db:
            _Worker(settings, db, runner).run()
    finally:
        runner.stop()


def main(channel: Connection) -> None:
    """The entry point of a worker that `tailslate up` starts as a child process."""
    settings = channel.recv()
    set_up_logs(settings.logs)
    work(settings)


class _Worker:
    def __init__(self, settings: WorkerSettings, db: Database, runner: IsolatedProcess) -> None:
        self._id = f"{socket.gethostname()}-{secrets.token_hex(4)}"
        self._settings, self._db, self._runner = settings, db, runner
        self._nvdec_problem = report_nvdec(settings.tasks)
        self._hand_back_at: float | None = None
        """Set by a signal to stop: the time at which an unfinished task is given up."""
        self._is_busy = False
        self._just_finished = threading.Event()
        self._stopped = threading.Event()

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT):
            signal.signal(number, self._on_signal)
        workers.beat(self._db, self._id, self._nvdec_problem)
        threading.Thread(target=self._beat, daemon=True).start()
        drain_s = ceil(self._settings.tasks.drain_s) + _HAND_BACK_S
        with self._db.queue.serve(self._id, self._attempt, drain_s):
            log.info("worker started", worker=self._id)
            while self._hand_back_at is None:
                if self._just_finished.wait(_IDLE_POLL_S):
                    self._poll_quickly()
                elif not self._is_busy and self._hand_back_at is None:
                    self._db.queue.poll_now()
        self._stopped.set()
        with suppress(*OUTAGES):
            workers.leave(self._db, self._id)
        log.info("worker stopped", worker=self._id)

    def _on_signal(self, number: int, frame: object) -> None:
        drains = self._hand_back_at is None and number != signal.SIGQUIT
        self._hand_back_at = time.monotonic() + (self._settings.tasks.drain_s if drains else 0)

    def _out_of_time(self) -> bool:
        return self._hand_back_at is not None and time.monotonic() >= self._hand_back_at

    def _beat(self) -> None:
        while not self._stopped.wait(workers.HEARTBEAT_S):
            try:
                workers.beat(self._db, self._id, self._nvdec_problem)
            except Exception as error:  # If this thread ended, the worker would look dead.
                log.warning("heartbeat failed", worker=self._id, cause=cause(error))

    def _poll_quickly(self) -> None:
        for pause_s in _QUICK_POLLS_S:
            time.sleep(pause_s)
            if not self._just_finished.is_set() or self._hand_back_at is not None:
                return
            self._db.queue.poll_now()
        self._just_finished.clear()

    def _attempt(self, attempt_id: str) -> None:
        self._is_busy = True
        self._just_finished.clear()
        try:
            task = self._retrying(lambda: attempts.begin(self._db, attempt_id, self._id))
            with structlog.contextvars.bound_contextvars(job_id=task.job_id, worker=self._id):
                began = time.monotonic()
                outcome = self._store(attempt_id, self._run_task(attempt_id, task))
                _report(task, outcome, time.monotonic() - began)
        except attempts.StaleAttemptError:
            log.debug("dropped a task that has ended or moved on", worker=self._id)
        finally:
            self._is_busy = False
            self._just_finished.set()

    def _run_task(self, attempt_id: str, task: Assignment) -> Outcome:
        def pin(pins: dict[str, str]) -> dict[str, str]:
            return self._retrying(lambda: attempts.pin(self._db, attempt_id, pins))

        def is_wanted() -> bool:
            with suppress(*OUTAGES):
                return not self._out_of_time() and attempts.is_current(self._db, attempt_id)
            return True

        if self._hand_back_at is not None:  # DBOS dequeued the task as the worker was stopping.
            return Interrupted()
        stall_s = self._settings.tasks.stall_s
        try:
            outcome = self._runner.ask(task, stall_s, pin, is_wanted) or Interrupted()
        except CrashedError as crash:
            hint = "; it may have run out of memory" if str(crash) == "SIGKILL" else ""
            outcome = Failed("crashed", f"the decoder or a pipeline crashed with {crash}{hint}")
        except HungError:
            outcome = Failed("crashed", f"the decoder or a pipeline hung for {stall_s:g} s")
        self._runner.start()  # If it was killed, its replacement loads before the next task comes.
        return outcome

    def _store(self, attempt_id: str, outcome: Outcome) -> Outcome:
        """Store the outcome or, if the database refuses it, a failure. Returns what was stored."""
        limit = self._settings.tasks.max_attempts
        try:
            self._retrying(lambda: attempts.finish(self._db, attempt_id, outcome, limit))
        except SQLAlchemyError as error:
            if self._out_of_time():
                raise
            failed = Failed("internal", f"the database refused the task's output: {cause(error)}")
            self._retrying(lambda: attempts.finish(self._db, attempt_id, failed, limit))
            return failed
        return outcome

    def _retrying(self, transaction: Callable[[], T]) -> T:
        """Retry while the database is down. The attempt id makes a transaction safe to repeat."""
        refusals = 0
        while True:
            try:
                return transaction()
            except OUTAGES as error:
                if self._out_of_time():
                    raise
                with suppress(*OUTAGES):
                    workers.beat(self._db, self._id, self._nvdec_problem)
                    refusals += 1  # The database takes other writes, so this is no outage.
                if refusals >= _MAX_REFUSALS:
                    raise
                log.warning("waiting for the database", cause=cause(error))
                time.sleep(_OUTAGE_PAUSE_S)


def _report(task: Assignment, outcome: Outcome, seconds: float) -> None:
    metrics.record(task.kind, outcome, seconds)
    match outcome:
        case Failed():
            log.warning("attempt failed", task=task.kind, code=outcome.code, cause=outcome.message)
        case Blocked():
            log.warning("job waits", cause=outcome.reason)
        case _:
            log.info(type(outcome).__name__.lower(), seconds=round(seconds, 3))
