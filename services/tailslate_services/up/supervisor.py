"""Starts, scales and stops the workers and the Triton replicas of `tailslate up`."""

import signal
import subprocess
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import LifoQueue
from typing import Self

import psutil
import structlog

from tailslate.engine.registry import installed, pipeline_class
from tailslate.errors import PipelineError
from tailslate_connector.in_process import usable_cores
from tailslate_models import LocalTriton, Model, ModelError, TritonUnavailableError
from tailslate_models.builtin.catalog import standard_models
from tailslate_models.triton.server import LOOPBACK, reserve_port
from tailslate_services.api.platform import Platform
from tailslate_services.db.engine import Database
from tailslate_services.runtime.child import Child
from tailslate_services.scaler.loop import Scaler
from tailslate_services.scaler.monitoring import gauges
from tailslate_services.scaler.tuned import starting_estimate
from tailslate_services.settings.commands import UpSettings, WorkerSettings
from tailslate_services.up.driver import ProcessDriver
from tailslate_services.up.limits import INTERVAL_S, limits_for, usable_memory_bytes
from tailslate_services.up.optional_models import OptionalModels
from tailslate_services.up.pool import ProcessPool

log = structlog.get_logger()

# After its time to drain, a worker gets this long to requeue its task and exit.
_EXIT_GRACE_S = 15
_STARTING = "Triton is starting"


class Supervisor:
    """Reserves a port for each possible replica, so that workers' Triton addresses never change."""

    def __init__(self, settings: UpSettings, db: Database) -> None:
        self._stack = ExitStack()
        cores = usable_cores()
        limits = limits_for(settings, cores, usable_memory_bytes())
        ports = [reserve_port(self._stack, "grpc") for _ in range(limits.ceilings["triton"])]
        self._threads = max(1, cores // max(1, len(ports)))
        self._free_ports = LifoQueue[int]()
        for port in ports:
            self._free_ports.put(port)
        self._addresses = tuple(f"{LOOPBACK}:{port}" for port in ports)
        self._settings = settings.replace(triton=settings.api.inference.triton or self._addresses)
        self.platform = Platform(self._settings.api, db)
        self.platform.models.unused_addresses = self._unused_addresses
        self._start_status: str | None = None
        if ports:
            self.platform.models.unavailable_reason = self._why_no_triton
        self._optional = OptionalModels(db, self.platform.library, self.platform.models)
        self.workers = ProcessPool("worker", lambda: _Worker(self._settings.worker))
        self.replicas = ProcessPool("replica", self._start_replica)
        self._scaler = Scaler(
            db,
            ProcessDriver({"workers": self.workers, "triton": self.replicas}),
            limits,
            interval_s=INTERVAL_S,
            prices=settings.nodes.prices,
            estimate=starting_estimate(self.platform.library),
        )

    def __enter__(self) -> Self:
        self._stack.callback(self.replicas.close)
        # Callbacks run in reverse. Workers stop first, as they may need Triton while they drain.
        self._stack.callback(self.workers.close)
        self._stack.enter_context(gauges(self._scaler))
        # Store this run's limits now, or the API would check changes against the previous run's.
        self._scaler.turn()
        stop = threading.Event()
        scaling = threading.Thread(target=self._scaler.run, args=[stop], daemon=True)
        scaling.start()
        self._stack.callback(scaling.join)
        self._stack.callback(stop.set)
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def _unused_addresses(self) -> set[str]:
        running = {each.address for each in self.replicas.members if isinstance(each, LocalTriton)}
        return set(self._addresses) - running

    def _start_replica(self) -> "_Replica":
        """The first replica downloads the models, and installs Triton."""
        library = self.platform.library
        port = self._free_ports.get()  # This blocks while a draining replica holds the last port.
        try:
            models = [library.fetch(name, self._report_download) for name in _models_in_use()]
            self._report(_STARTING)
            replica = _Replica(models, _library=library, grpc_port=port, threads=self._threads)
            replica.start()
        except BaseException as error:
            if isinstance(error, TritonUnavailableError):
                self._do_without_triton(error)
            elif isinstance(error, ModelError):
                self._start_status = str(error).partition("\n")[0]
            self._free_ports.put(port)
            raise
        replica.also_serve(self._optional.wanted)
        replica.on_exit = lambda: self._free_ports.put(port)
        log.info("Triton is ready", address=replica.address)
        return replica

    def _why_no_triton(self) -> str | None:
        if self._scaler.policy.triton.maximum == 0:
            return "the Triton pool's maximum is 0, so no replica starts until it is raised"
        if not self.replicas.size:
            return "Triton is stopped until a job needs a model"
        if self.replicas.unresponsive:
            return "Triton has stopped answering, and is restarted if that lasts"
        # With a replica running, the connection's own error says more.
        return None if self.replicas.members else self._start_status or _STARTING

    def _report_download(self, name: str, done: int, total: int) -> None:
        self._report(f"downloading the model {name}: {10 * (10 * done // total)}%")

    def _report(self, reason: str) -> None:
        """Tell waiting jobs, and the log, why Triton is not ready yet."""
        if self._start_status != reason:
            self._start_status = reason
            log.info(reason)

    def _do_without_triton(self, error: Exception) -> None:
        """Triton cannot run here. Restart the workers, to run the models in process."""
        limits = self._scaler.limits
        self._scaler.limits = limits.model_copy(
            update={"ceilings": limits.ceilings | {"triton": 0}}
        )
        self.replicas.resize(0)
        if self._settings.api.inference.triton:
            log.warning("the workers run the models themselves, without Triton", cause=str(error))
            self._settings = self._settings.replace(triton=())
            size = self.workers.size
            self.workers.resize(0)
            self.workers.resize(size)
            self.platform.models.uses_triton = False


class _Replica(LocalTriton):
    """Calls `on_exit` once its server has ended."""

    on_exit: Callable[[], None]

    def also_serve(self, wanted: Callable[[], list[Model]]) -> None:
        """From now on, also serve the models that `wanted` gives."""
        follow = self._follow
        self._follow = lambda: [*follow(), *wanted()]

    def wait(self) -> int:
        try:
            return super().wait()
        finally:
            self.on_exit()

    def answers(self) -> bool:
        return self._http("http", "/v2/health/live") is not None

    def kill(self) -> None:
        _kill_with_children(self.pid)


class _Worker:
    def __init__(self, settings: WorkerSettings) -> None:
        # If we are killed, SIGQUIT makes it requeue its task, so the next `up` resumes it at once.
        self._child = Child("tailslate_services.up.worker_process", orphaned=signal.SIGQUIT)
        self._stop_timeout_s = settings.tasks.drain_s + _EXIT_GRACE_S
        self._child.channel.send(settings.replace(migrate=False))

    def wait(self) -> int:
        return self._child.wait()

    def stop(self) -> None:
        process = self._child.process
        process.terminate()
        try:
            process.wait(self._stop_timeout_s)
        except subprocess.TimeoutExpired:
            self.kill()

    def answers(self) -> bool:
        """Whether it has sent a keepalive since the last call."""
        heard = False
        with suppress(EOFError, OSError):  # It has ended.
            while self._child.channel.poll():
                self._child.channel.recv_bytes()
                heard = True
        return heard

    def kill(self) -> None:
        _kill_with_children(self._child.process.pid)


def _kill_with_children(pid: int) -> None:
    """A frozen child would not notice that its parent has ended."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _models_in_use() -> list[str]:
    """The catalog's models that some installed pipeline calls, but for the optional ones."""
    names: set[str] = set()
    for pipeline in installed():
        with suppress(PipelineError):  # A broken pipeline is reported to the jobs that use it.
            names.update(pipeline_class(pipeline).uses)
    return [name for name in standard_models() if name in names]
