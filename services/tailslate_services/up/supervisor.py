"""Starts and stops the workers and the Triton replicas of `tailslate up`."""

import signal
import socket
import subprocess
from contextlib import ExitStack, suppress
from typing import Self

import structlog

from tailslate.errors import PipelineError
from tailslate.registry import installed, pipeline_class
from tailslate_models import CATALOG, LocalTriton, ModelError, TritonUnavailableError, fetch
from tailslate_services.api.platform import Platform
from tailslate_services.child import Child
from tailslate_services.platform_settings import UpSettings
from tailslate_services.store.database import Database
from tailslate_services.up.pool import Pool

log = structlog.get_logger()

# Beyond its time to drain, a worker gets this long to hand its task back and leave.
_LEAVING_S = 15


class Supervisor:
    """Workers are told a fixed list of replica addresses, at which replicas may come and go."""

    def __init__(self, settings: UpSettings, db: Database) -> None:
        self._stack = ExitStack()
        self._ports = [self._reserve() for _ in range(0 if settings.triton else settings.replicas)]
        addresses = settings.triton or tuple(f"127.0.0.1:{port}" for port in self._ports)
        self._settings = settings.model_copy(update={"triton": addresses})
        self.platform = Platform(self._settings, db)
        self.workers = Pool("worker", lambda _: _Worker(self._settings))
        self.replicas = Pool("triton", self._replica)

    def __enter__(self) -> Self:
        self._stack.callback(self.replicas.close)
        self._stack.callback(self.workers.close)  # First, as they may need Triton to drain.
        self.workers.resize(self._settings.workers)
        self.replicas.resize(len(self._ports))
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def _reserve(self) -> int:
        """Bind a port without listening: Triton can still take it, but nothing else by chance."""
        holder = self._stack.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return int(holder.getsockname()[1])

    def _replica(self, number: int) -> LocalTriton:
        """A replica that has started. The first one downloads the models, and installs Triton."""
        settings = self._settings
        try:
            models = [
                fetch(
                    name,
                    cache_dir=settings.cache_dir,
                    models_dir=settings.models_dir,
                    on_progress=self._report_download,
                )
                for name in _models_in_use()
            ]
            self._explain("Triton is starting")
            triton = LocalTriton(
                models, cache_dir=settings.cache_dir, grpc_port=self._ports[number]
            )
            triton.start()
        except TritonUnavailableError as error:
            self._do_without_triton(error)
            raise
        except ModelError as error:
            self.platform.models.excuse = str(error).partition("\n")[0]
            raise
        log.info("Triton is ready", address=triton.address)
        return triton

    def _report_download(self, name: str, done: int, total: int) -> None:
        self._explain(f"downloading the model {name}: {10 * (10 * done // total)}%")

    def _explain(self, excuse: str) -> None:
        if self.platform.models.excuse != excuse:
            self.platform.models.excuse = excuse
            log.info(excuse)

    def _do_without_triton(self, error: Exception) -> None:
        self.replicas.resize(0)
        if self._settings.triton:
            log.warning("the workers run the models themselves, without Triton", cause=str(error))
            self._settings = self._settings.model_copy(update={"triton": ()})
            size = self.workers.size
            self.workers.resize(0)
            self.workers.resize(size)
            self.platform.models.uses_triton = False


class _Worker:
    def __init__(self, settings: UpSettings) -> None:
        # If we are killed, SIGQUIT makes it hand its task back, for the next `up` to find at once.
        self._child = Child("tailslate_services.worker.service", orphaned=signal.SIGQUIT)
        self._patience_s = settings.drain_s + _LEAVING_S
        self._child.channel.send(settings.model_copy(update={"migrate": False}))

    def wait(self) -> int:
        return self._child.wait()

    def stop(self) -> None:
        process = self._child.process
        process.terminate()
        try:
            process.wait(self._patience_s)
        except subprocess.TimeoutExpired:
            process.kill()


def _models_in_use() -> list[str]:
    """The catalog's models that some installed pipeline calls."""
    names: set[str] = set()
    for pipeline in installed():
        with suppress(PipelineError):  # A job that asks for it is told why it is broken.
            names.update(pipeline_class(pipeline).uses)
    return [name for name in CATALOG if name in names]
