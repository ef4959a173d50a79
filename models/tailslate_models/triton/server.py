"""A tritonserver process: its ports, its run folder, and waiting for it."""

import http.client
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self

from tailslate_models.builtin.cache import default_cache_dir
from tailslate_models.errors import ModelError
from tailslate_models.triton.config import BACKEND

if TYPE_CHECKING:
    from tailslate_models.triton.install import Installation

LOOPBACK = "127.0.0.1"
# Start-up takes seconds, or a minute on a busy machine. A missing library hangs it for good.
_START_TIMEOUT_S = 180
_POLL_S = 0.1
_LOG_TAIL_BYTES = 3_000

SUPERVISOR = (sys.executable, "-I", str(Path(__file__).with_name("supervisor.py")))


class TritonServer:
    """Runs from `start()` until `stop()` or the end of this process.

    At each start, `fill` is given an empty folder to make into the model repository. A port of 0
    means any free one. With `echo`, Triton's log goes to our stderr.
    """

    def __init__(
        self,
        fill: Callable[[Path, "Installation"], None],
        *,
        cache_dir: Path | None = None,
        host: str = LOOPBACK,
        grpc_port: int = 0,
        http_port: int = 0,
        metrics_port: int = 0,
        flags: Sequence[str] = (),
        echo: bool = False,
    ) -> None:
        self._fill = fill
        self._cache_dir = (cache_dir or default_cache_dir()).absolute()
        self._bind = host
        self._host = LOOPBACK if host == "0.0.0.0" else host
        self._wanted_ports = {"grpc": grpc_port, "http": http_port, "metrics": metrics_port}
        self._ports = self._wanted_ports
        self._flags = flags
        self._echo = echo
        self._supervisor: subprocess.Popen[bytes] | None = None
        self._pid: int | None = None
        self._log: BinaryIO | None = None
        self._last_log_tail = ""

    @property
    def address(self) -> str:
        """The gRPC address, as HOST:PORT."""
        return f"{self._host}:{self._ports['grpc']}"

    @property
    def http_url(self) -> str:
        return f"http://{self._host}:{self._ports['http']}"

    @property
    def metrics_url(self) -> str:
        return f"http://{self._host}:{self._ports['metrics']}/metrics"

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
        run = self._cache_dir / "triton" / f"tailslate-{uuid.uuid4().hex}"
        with ExitStack() as held:
            self._ports = {
                k: _reserve(k, self._bind, port, held) for k, port in self._wanted_ports.items()
            }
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

    def states(self) -> dict[str, str]:
        """For each model in the repository, "READY" or why it is not."""
        index = json.loads(self._call("http", "/v2/repository/index", "POST") or "[]")
        return {
            entry["name"]: entry.get("reason") or entry.get("state") or "not loaded"
            for entry in index
        }

    def _launch(self, run: Path) -> subprocess.Popen[bytes]:
        from tailslate_models.triton.install import find_triton

        installation = find_triton(self._cache_dir)
        (run / "models").mkdir(parents=True)
        self._fill(run / "models", installation)
        command = [*server_command(installation, run), f"--model-repository={run / 'models'}"]
        command.append("--disable-auto-complete-config")
        for kind, port in self._ports.items():
            command += [f"--{kind}-address={self._bind}", f"--{kind}-port={port}"]

        self._log = None if self._echo else (run / "triton.log").open("a+b")
        self._supervisor = supervisor = subprocess.Popen(
            [*SUPERVISOR, str(os.getpid()), run, *command, *self._flags],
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
            log = "" if self._echo else f". Its log ends:\n{self.log_tail()}"
            raise ModelError(f"Triton {problem}{log}")

    def _is_ready(self, server_id: str) -> bool:
        # The id tells our server from one that was started on the same port at the same time.
        return (
            server_id in (self._call("http", "/v2") or "")
            and self._call("http", "/v2/health/ready") is not None
            and self._call("metrics", "/metrics") is not None
        )

    def _call(self, kind: str, path: str, method: str = "GET") -> str | None:
        """The body of a successful request, or None."""
        connection = http.client.HTTPConnection(self._host, self._ports[kind], timeout=5)
        try:
            with closing(connection):
                connection.request(method, path)
                response = connection.getresponse()
                body = response.read().decode(errors="replace")
        except (OSError, http.client.HTTPException):
            return None
        return body if response.status == http.HTTPStatus.OK else None


def server_command(installation: "Installation", run: Path) -> list[str]:
    """The start of tritonserver's command line, for the supervisor of the folder `run`."""
    run.mkdir(parents=True, exist_ok=True)
    backends = installation.backends
    if not installation.has_backend("onnxruntime"):
        # Triton takes a model.py for a backend. So configs are the same as for NVIDIA's image.
        backends = run / "backends"
        (backends / "onnxruntime").mkdir(parents=True)
        shutil.copyfile(BACKEND, backends / "onnxruntime" / "model.py")
        (backends / "python").symlink_to(installation.backends / "python")
    return [
        str(installation.server),
        f"--id={run.name}",
        f"--backend-directory={backends}",
        f"--backend-config=python,shm-region-prefix-name={run.name}",
        "--reuse-grpc-port=false",
        "--log-info=false",
    ]


def _reserve(kind: str, host: str, port: int, held: ExitStack) -> int:
    """Bind a port without listening: Triton can still take it, but no one is given it by chance."""
    holder = held.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        holder.bind((host, port))
    except (OSError, OverflowError) as error:
        raise ModelError(f"cannot use {kind} port {port}: {error}") from error
    return int(holder.getsockname()[1])
