"""The task queue. This is the only module that uses DBOS.

Each attempt at a task is one DBOS workflow, whose id is the attempt's id. No workflow waits for
another: the transaction that finishes a task enqueues the next. So a job occupies a worker only
while one of its tasks runs.
"""

import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import Context
from datetime import UTC, datetime

from dbos import (
    DBOS,
    DBOSClient,
    DBOSPortableJSONSerializer,
    EnqueueOptions,
    WorkflowSerializationFormat,
)
from dbos import error as dbos_error
from sqlalchemy import Engine
from sqlalchemy.orm import Session

_APPLICATION = "tailslate"
_QUEUE = "tasks"
_WORKFLOW = "task"
# DBOS runs a workflow only under the version that enqueued it, so this stays fixed across releases.
_VERSION = "1"
# DBOS polls at this interval even while its worker is busy, so it is long. A worker that is free
# calls `poll_now` far more often.
_POLL_S = 5.0

# DBOS's priority is a 32-bit number. As seconds since this date, it fits until about 2085.
_EPOCH = datetime(2020, 1, 1, tzinfo=UTC)
_DAY_S = 24 * 60 * 60
# Longer than any backlog should be, so that in practice a higher priority always goes first.
_PRIORITY_STEP_S = 7 * _DAY_S
_CLEANUP_BATCH = 1000


def queue_position(queued_at: datetime, priority: int, duration_s: float) -> int:
    """The DBOS priority of a job's tasks; lower goes first.

    It is the time of submission plus the video's duration. So a short clip overtakes a film
    that was submitted less than the film's length before it, and neither starves.
    """
    due_s = (queued_at - _EPOCH).total_seconds() + min(duration_s, _DAY_S)
    return round(due_s) - priority * _PRIORITY_STEP_S


class TaskQueue:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._client = DBOSClient(
            system_database_engine=engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=_APPLICATION,
            lazy=True,
            retry_connection_errors=False,
        )

    def migrate(self) -> None:
        DBOS.migrate(self._engine.url.render_as_string(hide_password=False))
        self._client.register_queue(_QUEUE, worker_concurrency=1, polling_interval_sec=_POLL_S)

    def put(self, session: Session, attempt_id: str, position: int, delay_s: float = 0) -> None:
        """Enqueue an attempt as part of the session's transaction."""
        options = EnqueueOptions(
            queue_name=_QUEUE,
            workflow_name=_WORKFLOW,
            workflow_id=attempt_id,
            app_version=_VERSION,
            priority=position,
            serialization_type=WorkflowSerializationFormat.PORTABLE,
        )
        if delay_s:
            options["delay_seconds"] = delay_s
        self._client.enqueue_in_transaction(session, options, attempt_id)

    def running(self) -> dict[str, str | None]:
        """The ids of the attempts that workers have taken, each with its worker."""
        held = self._client.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {workflow.workflow_id: workflow.executor_id for workflow in held}

    def ended(self) -> list[str]:
        """The ids of a batch of attempts whose workflows have ended."""
        ended = self._client.list_workflows(
            status=["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"],
            completed_after=_EPOCH.isoformat(),  # Always true, but it lets the query use an index.
            limit=_CLEANUP_BATCH,
            load_input=False,
            load_output=False,
        )
        return [workflow.workflow_id for workflow in ended]

    def end_delays(self) -> None:
        """Let the attempts that were enqueued with a delay run now."""
        delayed = self._client.list_workflows(status="DELAYED", load_input=False, load_output=False)
        for workflow in delayed:
            self._client.set_workflow_delay(workflow.workflow_id, delay_seconds=0)

    def remove(self, attempt_ids: Collection[str]) -> None:
        if attempt_ids:
            self._client.delete_workflows(list(attempt_ids))

    @contextmanager
    def serve(self, worker: str, run: Callable[[str], None], drain_s: int) -> Iterator[None]:
        """Call `run` with one attempt id at a time, in a thread. On exit, wait up to `drain_s`."""
        DBOS(
            config={
                "name": _APPLICATION,
                "system_database_url": self._engine.url.render_as_string(hide_password=False),
                "system_database_engine": self._engine,
                "serializer": DBOSPortableJSONSerializer(),
                "application_version": _VERSION,
                "executor_id": worker,
                "run_migrations": False,
                "use_listen_notify": False,
                "log_level": "WARNING",
            }
        )

        @DBOS.workflow(name=_WORKFLOW, serialization_type=WorkflowSerializationFormat.PORTABLE)
        def task(attempt_id: str) -> None:
            # DBOS never replays this, as a lost attempt is replaced by a new one. So it needs no
            # step, whose checkpoint would cost two transactions. It gets an empty context because
            # DBOS, expecting replays, refuses to enqueue from within a workflow's.
            Context().run(run, attempt_id)

        logging.getLogger("dbos").addFilter(_is_worth_logging)
        DBOS.launch()
        try:
            yield
        finally:
            DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=drain_s)

    def poll_now(self) -> None:
        """While serving: look for a task without waiting for the next poll."""
        DBOS.wake_queue(_QUEUE)


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A stale attempt's workflow may be deleted while a worker has it, which is not an error."""
    return not (record.exc_info and record.exc_info[0] is dbos_error.DBOSNonExistentWorkflowError)
