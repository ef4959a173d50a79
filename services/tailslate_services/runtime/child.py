"""A child Python process that ends when its parent does, even if the parent is killed."""

import os
import signal
import subprocess
import sys
import threading
from importlib import import_module
from multiprocessing.connection import Connection, Pipe


class Child:
    """Runs a module's `main(channel)`. If the parent dies, the child gets the signal `orphaned`."""

    def __init__(self, module: str, orphaned: signal.Signals) -> None:
        self.channel, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                # -P: a file in the working directory must not shadow a module.
                [sys.executable, "-P", "-m", __name__, module, str(theirs.fileno()), orphaned.name],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=sys.stderr.fileno(),
                start_new_session=True,  # Ctrl-C reaches only the parent, which stops its children.
            )

    def wait(self) -> int:
        """The exit status, or minus the signal that ended it."""
        status = self.process.wait()
        self.channel.close()
        if self.process.stdin:
            self.process.stdin.close()
        return status


def _watch_parent(orphaned: signal.Signals) -> None:
    os.read(sys.stdin.fileno(), 1)  # Nothing is ever sent. The pipe closes when the parent ends.
    os.kill(os.getpid(), orphaned)


if __name__ == "__main__":
    _, module, descriptor, orphaned = sys.argv
    threading.Thread(target=_watch_parent, args=[signal.Signals[orphaned]], daemon=True).start()
    import_module(module).main(Connection(int(descriptor)))
