"""Finding or installing a server's program, and running it."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock
from platformdirs import user_cache_path

from tests.servers import eventually, unavailable

CACHE = user_cache_path("tailslate") / "test-servers"


def installed(name, command_for, cache=CACHE):
    """The cache's folder `name`, filled once by running `command_for(folder)`."""
    cache.mkdir(parents=True, exist_ok=True)
    folder, done = cache / name, cache / f"{name}.done"
    with FileLock(cache / f"{name}.lock"):
        if not (done.exists() and folder.exists()):
            done.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            run = subprocess.run(command_for(folder), capture_output=True, text=True, check=False)
            if run.returncode:
                unavailable(f"could not install {name}:\n{(run.stdout + run.stderr)[-2000:]}")
            done.touch()
    return folder


def program(name, package, version, also_in=(), cache=CACHE):
    """A program on PATH or in the folders `also_in`, or else from a conda-forge package."""
    if found := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *also_in])):
        return Path(found).resolve()
    return from_conda_forge(package, version, cache=cache) / "bin" / name


def from_conda_forge(package, version, *others, cache=CACHE):
    """A folder in which the package is installed, with any `others`."""

    def command_for(folder):
        if not shutil.which("micromamba"):
            unavailable(f"{package} is missing, and so is micromamba, which installs it")
        channel = ["--override-channels", "-c", "conda-forge"]
        packages = [f"{package}={version}", *others]
        return ["micromamba", "create", "-qy", "-p", folder, *channel, *packages]

    return installed(f"{package}-{version}", command_for, cache)


class Server:
    """A process that can be stopped or killed, and started again on the same port and data."""

    stop_signal = signal.SIGTERM
    _process = None

    def __init__(self, folder, command, **options):
        self.log = folder / "server.log"
        self._command = command
        self._options = {"cwd": folder, **options}

    @property
    def process(self):
        return self._process

    def is_ready(self):
        raise NotImplementedError

    def start(self):
        """Returns once the server answers. Does nothing if it is running."""
        if self._process:
            return
        with self.log.open("ab") as log:
            self._process = process = subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._options
            )
        eventually(lambda: process.poll() is not None or self.is_ready(), timeout_s=240)
        assert process.returncode is None, self.log.read_text(errors="replace")[-4000:]

    def stop(self):
        if self._process:
            self._process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(120)
        self.kill()

    def kill(self):
        """SIGKILL, to its children too."""
        process, self._process = self._process, None
        if not process or process.poll() is not None:
            return
        process.send_signal(signal.SIGSTOP)  # So that it starts no child while we list them.
        children = psutil.Process(process.pid).children(recursive=True)
        for each in [*children, process]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()
        eventually(lambda: all(map(_has_ended, children)))


@contextmanager
def running(server_in, *, gently=False):
    """Start `server_in(a temporary folder)`, and end it afterwards."""
    with tempfile.TemporaryDirectory(prefix="tailslate-server-") as folder:
        server = server_in(Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop() if gently else server.kill()


def _has_ended(process):
    try:  # In a container, nothing may be there to reap an orphan.
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
