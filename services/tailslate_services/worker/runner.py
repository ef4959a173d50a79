"""The process in a worker's sandbox. It knows nothing of the queue or the database."""

import asyncio
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

import structlog

from tailslate.errors import PipelineError, SourceError, VideoError
from tailslate.media.http import SourceRefusedError
from tailslate_connector import BadTensorError, ConnectorError, NoReplicaError, NoSuchModelError
from tailslate_models import ModelError
from tailslate_services.runtime.logs import set_up_logs, without_secrets
from tailslate_services.schemas.tasks import Assignment, Blocked, Failed, Outcome
from tailslate_services.settings.commands import WorkerSettings
from tailslate_services.sources.storage import StorageError
from tailslate_services.worker.pulse import Pulse
from tailslate_services.worker.steps import Steps

log = structlog.get_logger()

# An open video holds connections, and the disk space of a file that may have been deleted.
_IDLE_S = 10
_MESSAGE_CHARACTERS = 1000


def main(channel: Connection) -> None:
    # A service manager may signal all our processes at once. Draining is the worker's business.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        settings: WorkerSettings = channel.recv()
        set_up_logs(settings.logs)
        asyncio.run(_serve(channel, settings))


async def _serve(channel: Connection, settings: WorkerSettings) -> None:
    sending = threading.Lock()

    def send(message: Outcome | dict[str, str] | None = None) -> None:
        with sending:
            channel.send(message)

    def pin(proposed: dict[str, str]) -> dict[str, str]:
        send(proposed)
        return dict(channel.recv())

    steps = Steps(settings, Pulse(send), pin)
    while True:
        # In a thread, so that the connector goes on watching Triton's replicas.
        if not await asyncio.to_thread(channel.poll, _IDLE_S):
            steps.close_video()
            continue
        task: Assignment = channel.recv()
        send()
        with structlog.contextvars.bound_contextvars(job_id=task.job_id):
            try:
                outcome = await steps.do(task)
            except Exception as error:
                outcome = _judge(error)
                steps.close_video()
        send(outcome)


def _judge(error: Exception) -> Blocked | Failed:
    """Whether to wait, to try again or to give up."""
    message = _fit(str(error))
    match error:
        case NoReplicaError() | NoSuchModelError():
            return Blocked(message)
        case VideoError():
            return Failed("bad_video", message, permanent=True)
        case SourceError() | StorageError():
            return Failed("source_unavailable", message, isinstance(error, SourceRefusedError))
        case PipelineError() | BadTensorError():
            return Failed("pipeline_failed", message, permanent=True)
        case ConnectorError() | ModelError():
            return Failed("model_failed", message)
        case _:
            log.error("unexpected error", exc_info=error)
            return Failed("internal", f"{type(error).__name__}: {message}")


def _fit(message: str) -> str:
    """One short line that any database, event or terminal takes."""
    line = without_secrets(message)[:_MESSAGE_CHARACTERS]
    return "".join(character if character.isprintable() else " " for character in line)
