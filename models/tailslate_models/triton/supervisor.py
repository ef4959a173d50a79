"""Runs tritonserver, and cleans up when either it or its owner (our parent process) ends.

    python supervisor.py OWNER_PID RUN_FOLDER COMMAND...

This is a separate process because an owner that gets SIGKILL cannot clean up. It prints the
server's pid, and exits with the server's status. The server's files in /dev/shm must start with
the name of the run folder.
"""

import contextlib
import ctypes
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

_POLL_S = 0.05
# Between SIGTERM and SIGKILL: time for the requests in flight to finish.
_GRACE_S = 20
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36


def supervise(owner: int, folder: Path, command: list[str]) -> int:
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda received, _: signals.append(received))
    prctl = ctypes.CDLL(None).prctl
    # Adopt the backend's processes if the server dies, so that we can wait for them.
    prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    server = subprocess.Popen(
        command,
        stdout=sys.stderr,
        process_group=0,
        preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0),
    )
    try:
        print(server.pid, flush=True)
        # Poll for the owner: a parent-death signal would fire when the thread that started us ends.
        while server.poll() is None and not signals and os.getppid() == owner:
            time.sleep(_POLL_S)
        server.terminate()
        server.send_signal(signal.SIGCONT)  # A stopped process cannot handle SIGTERM.
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.wait(_GRACE_S)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        status = server.wait()
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-server.pid, 0)
        for region in Path("/dev/shm").glob(f"{folder.name}*"):
            region.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(supervise(int(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
