"""The runner: the child process that does a worker's tasks. It never touches the database."""

import asyncio
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

import structlog

from tailslate.errors import FrameTooLargeError, PipelineError, SourceError, VideoError
from tailslate.media.source import SourceRefusedError
from tailslate_connector import BadTensorError, ConnectorError, NoReplicaError, NoSuchModelError
from tailslate_models import ModelError
from tailslate_services.runtime.isolation import Question
from tailslate_services.runtime.logs import set_up_logs, without_secrets
from tailslate_services.schemas.tasks import Assignment, Blocked, Failed, Outcome
from tailslate_services.settings.commands import WorkerSettings
from tailslate_services.sources.storage import StorageError
from tailslate_services.worker.keepalive import Keepalive
from tailslate_services.worker.steps import Steps

log = structlog.get_logger()

# An idle runner closes its video, to free connections and the disk space of a deleted file.
_IDLE_S = 10
_MAX_MESSAGE_CHARACTERS = 1000


def main(channel: Connection) -> None:
    # A service manager may signal all our processes at once. The worker decides when we stop.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        settings: WorkerSettings = channel.recv()
        set_up_logs(settings.logs)
        asyncio.run(_serve(channel, settings))


async def _serve(channel: Connection, settings: WorkerSettings) -> None:
    send_lock = threading.Lock()

    def send(message: Outcome | Question | None = None) -> None:
        with send_lock:
            channel.send(message)

    def pin(proposed: dict[str, str]) -> dict[str, str]:
        send(Question(proposed))
        return dict(channel.recv())

    steps = Steps(settings, Keepalive(send), pin)
    while True:
        # In a thread, so that the connector goes on watching Triton's replicas.
        if not await asyncio.to_thread(channel.poll, _IDLE_S):
            steps.close_video()
            continue
        task: Assignment = channel.recv()
        send()  # Tells the worker that a new runner has finished starting.
        with structlog.contextvars.bound_contextvars(job_id=task.job_id):
            try:
                outcome = await steps.do(task)
            except Exception as error:
                outcome = _outcome_of(error)
                steps.close_video()
        send(outcome)


def _outcome_of(error: Exception) -> Blocked | Failed:
    """Whether the job waits, tries the task again, or fails for good."""
    message = _one_line(str(error))
    match error:
        case NoReplicaError() | NoSuchModelError():
            return Blocked(message)
        case FrameTooLargeError():
            return Failed("limit_exceeded", message, permanent=True)
        case VideoError():
            return Failed("bad_video", message, permanent=True)
        case StorageError():
            return Failed("source_unavailable", message, in_storage=True)
        case SourceError():
            return Failed("source_unavailable", message, isinstance(error, SourceRefusedError))
        case PipelineError() | BadTensorError():
            return Failed("pipeline_failed", message, permanent=True)
        case ConnectorError() | ModelError():
            return Failed("model_failed", message)
        case _:
            log.error("unexpected error", exc_info=error)
            return Failed("internal", f"{type(error).__name__}: {message}")


def _one_line(message: str) -> str:
    """One short, printable line without secrets, safe for a database, an event or a terminal."""
    line = without_secrets(message)[:_MAX_MESSAGE_CHARACTERS]
    return "".join(character if character.isprintable() else " " for character in line)
