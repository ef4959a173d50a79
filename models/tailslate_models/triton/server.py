"""Starts and stops tritonserver, for `tailslate triton`, `models serve`, `up` and checks alike.

Each start gets a run folder in the cache, for the model repository and the log. `supervisor.py`
deletes that folder when the server ends.
"""

import http.client
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self

from tailslate_models.errors import ModelError
from tailslate_models.library import ModelLibrary
from tailslate_models.model import Model
from tailslate_models.triton.config import BACKEND_SCRIPT, Placement
from tailslate_models.triton.following import follow_models

if TYPE_CHECKING:
    from tailslate_models.triton.install import Installation

LOOPBACK = "127.0.0.1"
PORT_KINDS = ("grpc", "http", "metrics")
# With these flags, a model that fails to load or is being unloaded leaves the others in service.
TOLERATE_UNREADY_MODELS = ("--exit-on-error=false", "--strict-readiness=false")
SUPERVISOR = (sys.executable, "-I", str(Path(__file__).with_name("supervisor.py")))

# Start-up takes seconds, or a minute on a busy machine. With a library missing, it hangs forever.
_START_TIMEOUT_S = 180
_POLL_S = 0.1
_LOG_TAIL_BYTES = 3_000


class TritonServer:
    """Runs from `start()` until `stop()` or the end of this process.

    It serves `models`, and fails to start if one cannot load. It also serves whatever `follow`
    returns, which it calls every `interval_s`. `place` chooses each model's device and backend.
    `ports` are those for gRPC, HTTP and metrics, where 0 means any free one.
    """

    def __init__(
        self,
        library: ModelLibrary,
        models: Iterable[Model],
        place: Callable[[Model, "Installation"], Placement],
        *,
        follow: Callable[[], Iterable[Model]] = tuple,
        interval_s: float | None = None,
        host: str = LOOPBACK,
        ports: tuple[int, int, int] = (0, 0, 0),
        flags: Sequence[str] = (),
        log_to_stderr: bool = False,
    ) -> None:
        self._library, self._models, self._place = library, list(models), place
        self._follow, self._interval_s = follow, interval_s
        self._listen_host = host
        self._host = LOOPBACK if host == "0.0.0.0" else host
        self._requested_ports = dict(zip(PORT_KINDS, ports, strict=True))
        self._ports = self._requested_ports
        self._flags, self._log_to_stderr = flags, log_to_stderr
        self._stopped = threading.Event()
        self._supervisor: subprocess.Popen[bytes] | None = None
        self._pid: int | None = None
        self._log: BinaryIO | None = None
        self._log_lock = threading.RLock()  # Any thread may stop the server, which closes the log.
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
        """Return once `models` are ready. The first start in a cache installs Triton."""
        if self._supervisor and self._supervisor.poll() is None:
            raise ModelError("Triton is already running")
        self.stop()
        run = self._library.cache_dir / "triton" / f"tailslate-{uuid.uuid4().hex}"
        with ExitStack() as reservations:
            self._ports = {
                kind: reserve_port(reservations, kind, self._listen_host, port)
                for kind, port in self._requested_ports.items()
            }
            try:
                self._await_ready(self._launch(run), run.name)
                self._require_loaded()
            except BaseException:
                self.stop()
                shutil.rmtree(run, ignore_errors=True)
                raise

    def stop(self) -> None:
        """Let running requests finish, and return once the server has been cleaned up."""
        self._stopped.set()
        if self._supervisor:
            self._supervisor.terminate()
            self._supervisor.wait()
        with self._log_lock:
            self._last_log_tail = self.log_tail()
            if self._log:
                self._log.close()

    def wait(self) -> int:
        """Wait for the server to end. Returns its exit status: 128 + N if signal N killed it."""
        if self._supervisor is None:
            raise ModelError("Triton has not been started")
        return self._supervisor.wait()

    def log_tail(self) -> str:
        """The end of Triton's log. It is still available after the server has stopped."""
        with self._log_lock:
            if self._log is None or self._log.closed:
                return self._last_log_tail
            start = max(0, os.fstat(self._log.fileno()).st_size - _LOG_TAIL_BYTES)
            tail = os.pread(self._log.fileno(), _LOG_TAIL_BYTES, start)
        return tail.decode(errors="replace").strip()

    def states(self) -> dict[str, str]:
        """For each model in the repository, "READY" or why it is not."""
        index = json.loads(self._http("http", "/v2/repository/index", "POST") or "[]")
        return {
            entry["name"]: entry.get("reason") or entry.get("state") or "not loaded"
            for entry in index
        }

    def _fill_repository(self, repository: Path, installation: "Installation") -> None:
        self._stopped = threading.Event()  # A new one, so that the last run's thread stays stopped.
        follow_models(
            repository,
            lambda: [*self._models, *self._follow()],
            lambda model: self._place(model, installation),
            self._interval_s,
            self._stopped,
        )

    def _launch(self, run: Path) -> subprocess.Popen[bytes]:
        from tailslate_models.triton.install import find_triton

        installation = find_triton(self._library.cache_dir)
        (run / "models").mkdir(parents=True)
        self._fill_repository(run / "models", installation)
        command = [*server_command(installation, run), f"--model-repository={run / 'models'}"]
        command.append("--disable-auto-complete-config")
        if self._interval_s:
            # At each poll, Triton also retries any version that has failed to load.
            command += ["--model-control-mode=poll", *TOLERATE_UNREADY_MODELS]
            command.append(f"--repository-poll-secs={ceil(self._interval_s)}")
        for kind, port in self._ports.items():
            command += [f"--{kind}-address={self._listen_host}", f"--{kind}-port={port}"]

        self._log = None if self._log_to_stderr else (run / "triton.log").open("a+b")
        self._supervisor = supervisor = subprocess.Popen(
            [*SUPERVISOR, str(os.getpid()), run, *command, *self._flags],
            env=installation.environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._log,
            # The supervisor must survive Ctrl-C, and a kill of our process group, to clean up.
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
            log = "" if self._log_to_stderr else f". Its log ends:\n{self.log_tail()}"
            raise ModelError(f"Triton {problem}{log}")

    def _require_loaded(self) -> None:
        deadline = time.monotonic() + _START_TIMEOUT_S
        for model in self._models:
            # While Triton retries a model that failed to load, it gives no reason.
            while (state := self.states().get(model.id.served_name)) == "LOADING":
                if time.monotonic() > deadline:
                    break
                time.sleep(_POLL_S)
            if state != "READY":
                raise ModelError(f"Triton cannot load {model.id.name}: {state or self.log_tail()}")

    def _is_ready(self, server_id: str) -> bool:
        # Check the id, in case another server was started on the same port at the same time.
        return (
            server_id in (self._http("http", "/v2") or "")
            and self._http("http", "/v2/health/ready") is not None
            and self._http("metrics", "/metrics") is not None
        )

    def _http(self, kind: str, path: str, method: str = "GET") -> str | None:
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
    """Prepare the run folder, and return the part of the command line that every Triton needs."""
    run.mkdir(parents=True, exist_ok=True)
    backends = installation.backends
    if not installation.has_backend("onnxruntime"):
        # Triton accepts a model.py as a backend. Supplying ours under the name onnxruntime lets
        # the same configs work here and in NVIDIA's image.
        backends = run / "backends"
        (backends / "onnxruntime").mkdir(parents=True)
        shutil.copyfile(BACKEND_SCRIPT, backends / "onnxruntime" / "model.py")
        (backends / "python").symlink_to(installation.backends / "python")
    return [
        str(installation.server),
        f"--id={run.name}",
        f"--backend-directory={backends}",
        f"--backend-config=python,shm-region-prefix-name={run.name}",
        "--reuse-grpc-port=false",
        "--log-info=false",
    ]


def reserve_port(stack: ExitStack, kind: str, host: str = LOOPBACK, port: int = 0) -> int:
    """Bind a port without listening, until `stack` closes.

    Triton can still listen on it, but the system will not hand it out as a free port.
    """
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        holder.bind((host, port))
    except (OSError, OverflowError) as error:
        raise ModelError(f"cannot use {kind} port {port}: {error}") from error
    return int(holder.getsockname()[1])
