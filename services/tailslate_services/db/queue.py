"""The task queue, which is DBOS's. Each attempt at a task is one workflow, named by its ticket.

No workflow waits for another: the transaction that ends a task enqueues what follows it. So
nothing holds a worker's slot unless it is working, however many jobs there are.
"""

import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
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
# DBOS runs a workflow only under the version that enqueued it. Ours must survive upgrades.
_VERSION = "1"
# How often an idle worker looks for work. One that has just finished a task looks at once.
POLL_S = 0.5

# DBOS's priority is a 32-bit number. As seconds from here, it lasts until about 2085.
_EPOCH = datetime(2020, 1, 1, tzinfo=UTC)
_DAY_S = 24 * 60 * 60
# Longer than any backlog should be, so that in practice a higher priority always goes first.
_PRIORITY_STEP_S = 7 * _DAY_S
_SWEEP_SIZE = 1000


def place(queued_at: datetime, priority: int, duration_s: float) -> int:
    """Where a job's tasks stand in the queue; lower goes first.

    A job stands at the time when its video would end, had it been played from its submission.
    So a clip overtakes a film, but only for as long as the film lasts, and neither starves.
    """
    due_s = (queued_at - _EPOCH).total_seconds() + min(duration_s, _DAY_S)
    return round(due_s) - priority * _PRIORITY_STEP_S


class Queue:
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
        self._client.register_queue(_QUEUE, worker_concurrency=1, polling_interval_sec=POLL_S)

    def put(self, session: Session, ticket: str, place: int, delay_s: float = 0) -> None:
        """Enqueue, if and when the session's transaction commits."""
        options = EnqueueOptions(
            queue_name=_QUEUE,
            workflow_name=_WORKFLOW,
            workflow_id=ticket,
            app_version=_VERSION,
            priority=place,
            serialization_type=WorkflowSerializationFormat.PORTABLE,
        )
        if delay_s:
            options["delay_seconds"] = delay_s
        self._client.enqueue_in_transaction(session, options, ticket)

    def taken(self) -> dict[str, str | None]:
        """The tickets that workers hold, each with its worker."""
        held = self._client.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {workflow.workflow_id: workflow.executor_id for workflow in held}

    def spent(self) -> list[str]:
        """Some of the tickets whose workflows have ended."""
        ended = self._client.list_workflows(
            status=["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"],
            completed_after=_EPOCH.isoformat(),  # This has an index, and the status has none.
            limit=_SWEEP_SIZE,
            load_input=False,
            load_output=False,
        )
        return [workflow.workflow_id for workflow in ended]

    def forget(self, tickets: Collection[str]) -> None:
        if tickets:
            self._client.delete_workflows(list(tickets))

    @contextmanager
    def serve(self, worker: str, run: Callable[[str], None], drain_s: int) -> Iterator[None]:
        """Call `run` with one ticket at a time, in a thread. Leaving waits for the last call."""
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

        @DBOS.step(name="attempt")
        def attempt(ticket: str) -> None:
            run(ticket)

        @DBOS.workflow(name=_WORKFLOW, serialization_type=WorkflowSerializationFormat.PORTABLE)
        def task(ticket: str) -> None:
            attempt(ticket)  # It is never replayed: a lost attempt's task gets a new ticket.

        logging.getLogger("dbos").addFilter(_is_news)
        DBOS.launch()
        try:
            yield
        finally:
            DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=drain_s)

    def look_now(self) -> None:
        """While serving: look for a task without waiting for the next poll."""
        DBOS.wake_queue(_QUEUE)


def _is_news(record: logging.LogRecord) -> bool:
    """A void ticket's workflow may be deleted under the worker that drew it. That is no error."""
    return not (record.exc_info and record.exc_info[0] is dbos_error.DBOSNonExistentWorkflowError)
