"""PostgreSQL."""

import os
import pwd
import signal
import subprocess
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil
import psycopg
from platformdirs import site_cache_path

from tests.servers import free_port
from tests.servers.programs import CACHE, Server, from_conda_forge, program, running

# Root runs it as another user, to whom root's own cache is closed.
_CACHE = CACHE if os.geteuid() else site_cache_path("tailslate") / CACHE.name


def postgres():
    # A killed PostgreSQL leaves its shared memory behind.
    return running(Postgres, gently=True)


def with_pgvector(**options):
    """Debian 12 has no pgvector, so this one is conda-forge's PostgreSQL."""
    initdb = from_conda_forge("pgvector", "0.8.1", "postgresql=18", cache=_CACHE) / "bin" / "initdb"
    return running(lambda folder: Postgres(folder, initdb=initdb, **options), gently=True)


class Postgres(Server):
    stop_signal = signal.SIGINT  # After SIGTERM it would wait for its clients to leave.

    def __init__(self, folder, flags=("-F", "-N", "300"), initdb=None):
        """-F skips fsync, which matters only if the machine dies. -N is `max_connections`."""
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
        initdb = initdb or program("initdb", "postgresql", "18.6", also_in=debian, cache=_CACHE)
        as_user = not_as_root(folder)
        data = folder / "data"
        settings = ["-U", "tailslate", "--auth=trust", "--no-sync", "--no-locale", "-E", "UTF8"]
        run = subprocess.run(
            [*as_user, initdb, "-D", data, *settings], cwd=folder, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stderr

        self.port = port = free_port()
        self.programs = initdb.parent
        self._origin = f"postgresql://tailslate@127.0.0.1:{port}"
        self._numbers = count(1)
        self.url = f"{self._origin}/postgres"
        settings = ["-h", "127.0.0.1", "-p", str(port), "-k", "", *flags]  # No Unix socket.
        super().__init__(folder, [*as_user, initdb.with_name("postgres"), "-D", data, *settings])

    def is_ready(self):
        try:
            psycopg.connect(self.url, connect_timeout=10).close()
        except psycopg.OperationalError:
            return False
        return True

    @contextmanager
    def frozen(self):
        """SIGSTOP, to every process of this server. Its connections stay open."""
        server = psutil.Process(self.process.pid)
        server.suspend()  # First, so that it starts no child while we list them.
        children = server.children()
        try:
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.suspend()
            yield
        finally:
            for process in [*children, server]:
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def new_database(self):
        name = f"test_{next(self._numbers)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self._origin}/{name}"


def not_as_root(folder):
    """What to put before a command, since PostgreSQL refuses to run as root."""
    if os.geteuid():
        return []
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return ["setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]
