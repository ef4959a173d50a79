"""A real Triton server on this machine."""

import http.client
import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO, Self

from tailslate_models.cache import default_cache_dir
from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.triton.repository import write_repository

_HOST = "127.0.0.1"
# Start-up takes seconds, or a minute on a busy machine. A missing library hangs it for good.
_START_TIMEOUT_S = 180
_POLL_S = 0.1
_LOG_TAIL_BYTES = 3_000


class LocalTriton:
    """Serves `models` on loopback, from `start()` until `stop()` or the end of this process.

    A port of 0 means any free one. Each model gets `instances` processes of `threads` threads;
    by default they share out the cores.
    """

    def __init__(
        self,
        models: Iterable[Model],
        *,
        cache_dir: Path | None = None,
        grpc_port: int = 0,
        http_port: int = 0,
        metrics_port: int = 0,
        instances: int = 1,
        threads: int | None = None,
    ) -> None:
        self._models = tuple(models)
        self._folder = (cache_dir or default_cache_dir()).absolute() / "triton"
        self._wanted_ports = {"grpc": grpc_port, "http": http_port, "metrics": metrics_port}
        self._ports = self._wanted_ports
        self._instances = instances
        self._threads = threads
        self._supervisor: subprocess.Popen[bytes] | None = None
        self._pid: int | None = None
        self._log: BinaryIO | None = None
        self._last_log_tail = ""

    @property
    def address(self) -> str:
        """The gRPC address, as HOST:PORT."""
        return f"{_HOST}:{self._ports['grpc']}"

    @property
    def http_url(self) -> str:
        return f"http://{_HOST}:{self._ports['http']}"

    @property
    def metrics_url(self) -> str:
        return f"http://{_HOST}:{self._ports['metrics']}/metrics"

    @property
    def pid(self) -> int:
        """The process id of tritonserver."""
        if self._pid is None:
            raise ModelError("Triton has not been started")
        return self._pid

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> None:
        """Return once every model is ready. The first start in a cache installs Triton."""
        if self._supervisor and self._supervisor.poll() is None:
            raise ModelError("Triton is already running")
        self.stop()
        run = self._folder / f"tailslate-{uuid.uuid4().hex}"
        with ExitStack() as held:
            self._ports = {k: _reserve(k, port, held) for k, port in self._wanted_ports.items()}
            try:
                self._await_ready(self._launch(run), run.name)
            except BaseException:
                self.stop()
                shutil.rmtree(run, ignore_errors=True)
                raise

    def stop(self) -> None:
        """Let running requests finish, and return once nothing of the server is left."""
        if self._supervisor:
            self._supervisor.terminate()
            self._supervisor.wait()
        self._last_log_tail = self.log_tail()
        if self._log:
            self._log.close()

    def wait(self) -> int:
        """Wait for the server to end. Returns its exit status: 128 + N if signal N killed it."""
        if self._supervisor is None:
            raise ModelError("Triton has not been started")
        return self._supervisor.wait()

    def log_tail(self) -> str:
        """The end of Triton's own log, which outlives the server."""
        if self._log is None or self._log.closed:
            return self._last_log_tail
        start = max(0, os.fstat(self._log.fileno()).st_size - _LOG_TAIL_BYTES)
        return os.pread(self._log.fileno(), _LOG_TAIL_BYTES, start).decode(errors="replace").strip()

    def _launch(self, run: Path) -> subprocess.Popen[bytes]:
        from tailslate_models.triton.install import install

        installation = install(self._folder)
        threads = self._threads
        if threads is None and self._instances > 0:
            threads = max(1, len(os.sched_getaffinity(0)) // self._instances)
        write_repository(run / "models", self._models, instances=self._instances, threads=threads)
        command = [
            str(installation.server),
            f"--id={run.name}",
            f"--model-repository={run / 'models'}",
            f"--backend-directory={installation.backends}",
            f"--backend-config=python,shm-region-prefix-name={run.name}",
            "--disable-auto-complete-config",
            "--allow-gpu-metrics=false",
            "--reuse-grpc-port=false",
            "--log-info=false",
        ]
        for kind, port in self._ports.items():
            command += [f"--{kind}-address={_HOST}", f"--{kind}-port={port}"]

        self._log = (run / "triton.log").open("a+b")
        script = Path(__file__).with_name("supervisor.py")
        self._supervisor = supervisor = subprocess.Popen(
            [sys.executable, "-I", script, str(os.getpid()), run, *command],
            env=installation.environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._log,
            # Out of reach of Ctrl-C and of whatever kills our process group.
            start_new_session=True,
        )
        assert supervisor.stdout
        with supervisor.stdout as pipe:
            self._pid = int(line) if (line := pipe.readline()) else None
        return supervisor

    def _await_ready(self, supervisor: subprocess.Popen[bytes], server_id: str) -> None:
        deadline = time.monotonic() + _START_TIMEOUT_S
        while not self._is_ready(server_id):
            if (status := supervisor.poll()) is not None:
                problem = f"exited with status {status} while starting"
            elif time.monotonic() > deadline:
                problem = f"was not ready after {_START_TIMEOUT_S} s"
            else:
                time.sleep(_POLL_S)
                continue
            raise ModelError(f"Triton {problem}. Its log ends:\n{self.log_tail()}")

    def _is_ready(self, server_id: str) -> bool:
        # The id tells our server from one that was started on the same port at the same time.
        return (
            server_id in (_get(self._ports["http"], "/v2") or "")
            and _get(self._ports["http"], "/v2/health/ready") is not None
            and _get(self._ports["metrics"], "/metrics") is not None
        )


def _reserve(kind: str, port: int, held: ExitStack) -> int:
    """Bind a port without listening: Triton can still take it, but no one is given it by chance."""
    holder = held.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        holder.bind((_HOST, port))
    except (OSError, OverflowError) as error:
        raise ModelError(f"cannot use {kind} port {port}: {error}") from error
    return int(holder.getsockname()[1])


def _get(port: int, path: str) -> str | None:
    """The body of a successful GET, or None."""
    try:
        with closing(http.client.HTTPConnection(_HOST, port, timeout=5)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            body = response.read().decode(errors="replace")
    except (OSError, http.client.HTTPException):
        return None
    return body if response.status == http.HTTPStatus.OK else None
