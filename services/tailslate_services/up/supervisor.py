"""Starts, scales and stops the workers and the Triton replicas of `tailslate up`."""

import signal
import socket
import subprocess
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import LifoQueue
from typing import Self

import structlog

from tailslate.engine.registry import installed, pipeline_class
from tailslate.errors import PipelineError
from tailslate_models import CATALOG, LocalTriton, ModelError, TritonUnavailableError
from tailslate_services.api.platform import Platform
from tailslate_services.db.engine import Database
from tailslate_services.runtime.child import Child
from tailslate_services.scaler.loop import Scaler
from tailslate_services.scaler.monitoring import gauges
from tailslate_services.scaler.tuned import starting_estimate
from tailslate_services.settings.commands import UpSettings, WorkerSettings
from tailslate_services.up.driver import ProcessDriver
from tailslate_services.up.limits import INTERVAL_S, terms_for, usable_cores, usable_memory_bytes
from tailslate_services.up.pool import Pool

log = structlog.get_logger()

# Beyond its time to drain, a worker gets this long to hand its task back and leave.
_LEAVING_S = 15
_ASLEEP = "Triton is stopped until a job needs a model"


class Supervisor:
    """Workers are told a fixed list of replica addresses, at which replicas may come and go."""

    def __init__(self, settings: UpSettings, db: Database) -> None:
        self._stack = ExitStack()
        cores = usable_cores()
        terms = terms_for(settings, cores, usable_memory_bytes())
        ports = [self._reserve() for _ in range(terms.ceilings["triton"])]
        self._threads = max(1, cores // max(1, len(ports)))
        self._free_ports = LifoQueue[int]()
        for port in ports:
            self._free_ports.put(port)
        self._addresses = tuple(f"127.0.0.1:{port}" for port in ports)
        self._settings = settings.replace(triton=settings.api.inference.triton or self._addresses)
        self.platform = Platform(self._settings.api, db)
        self.platform.models.vacant = self._vacant
        self.platform.models.excuse = _ASLEEP if ports else None
        self.workers = Pool("worker", lambda _: _Worker(self._settings.worker))
        self.replicas = Pool("triton", lambda _: self._replica())
        self._scaler = Scaler(
            db,
            ProcessDriver({"workers": self.workers, "triton": self.replicas}),
            terms,
            interval_s=INTERVAL_S,
            prices=settings.nodes.prices,
            estimate=starting_estimate(self.platform.library),
        )

    def __enter__(self) -> Self:
        self._stack.callback(self.replicas.close)
        self._stack.callback(self.workers.close)  # First, as they may need Triton to drain.
        self._stack.enter_context(gauges(self._scaler))
        self._scaler.turn()  # So that the API never checks a change against an earlier run's terms.
        stop = threading.Event()
        scaling = threading.Thread(target=self._scaler.run, args=[stop], daemon=True)
        scaling.start()
        self._stack.callback(scaling.join)
        self._stack.callback(stop.set)
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def _reserve(self) -> int:
        """Bind a port without listening: Triton can still take it, but nothing else by chance."""
        holder = self._stack.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return int(holder.getsockname()[1])

    def _vacant(self) -> set[str]:
        running = {each.address for each in self.replicas.members if isinstance(each, _Replica)}
        return set(self._addresses) - running

    def _replica(self) -> LocalTriton:
        port = self._free_ports.get()  # One that is draining may hold the last.
        try:
            replica = self._start_replica(port)
        except BaseException:
            self._free_ports.put(port)
            raise
        replica.on_end = lambda: self._vacate(port)
        return replica

    def _vacate(self, port: int) -> None:
        if not self.replicas.size:
            self.platform.models.excuse = _ASLEEP
        self._free_ports.put(port)

    def _start_replica(self, port: int) -> "_Replica":
        """A replica that has started. The first one downloads the models, and installs Triton."""
        library = self.platform.library
        try:
            models = [library.fetch(name, self._report_download) for name in _models_in_use()]
            self._explain("Triton is starting")
            triton = _Replica(
                models, cache_dir=library.cache_dir, grpc_port=port, threads=self._threads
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
        terms = self._scaler.terms
        self._scaler.terms = terms.model_copy(update={"ceilings": terms.ceilings | {"triton": 0}})
        self.replicas.resize(0)
        if self._settings.api.inference.triton:
            log.warning("the workers run the models themselves, without Triton", cause=str(error))
            self._settings = self._settings.replace(triton=())
            size = self.workers.size
            self.workers.resize(0)
            self.workers.resize(size)
            self.platform.models.uses_triton = False


class _Replica(LocalTriton):
    on_end: Callable[[], None]

    def wait(self) -> int:
        try:
            return super().wait()
        finally:
            self.on_end()


class _Worker:
    def __init__(self, settings: WorkerSettings) -> None:
        # If we are killed, SIGQUIT makes it hand its task back, for the next `up` to find at once.
        self._child = Child("tailslate_services.worker.service", orphaned=signal.SIGQUIT)
        self._patience_s = settings.tasks.drain_s + _LEAVING_S
        self._child.channel.send(settings.replace(migrate=False))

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
