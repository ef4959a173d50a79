"""PgBouncer in transaction mode, in front of a PostgreSQL server."""

import os
import shutil

import psycopg

from tests.servers import free_port, unavailable
from tests.servers.postgres import not_as_root
from tests.servers.programs import Server, running

_CONFIG = """\
[databases]
* = host=127.0.0.1 port={server_port}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = users.txt
pool_mode = transaction
default_pool_size = {pool_size}
max_client_conn = 500
server_reset_query_always = {forgetful:d}
"""


def pgbouncer(server, pool_size=5, forgetful=True):
    """If `forgetful`, it wipes a session after each transaction. Whatever relies on a session then
    fails every time, and not only when its transactions happen to get different ones."""
    return running(lambda folder: PgBouncer(folder, server, pool_size, forgetful))


class PgBouncer(Server):
    def __init__(self, folder, server, pool_size, forgetful):
        program = shutil.which("pgbouncer", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
        if not program:
            unavailable("PgBouncer is missing: apt-get install pgbouncer")
        self._server, self._port = server, free_port()
        (folder / "users.txt").write_text('"tailslate" ""\n')
        (folder / "pgbouncer.ini").write_text(
            _CONFIG.format(
                server_port=server.port, port=self._port, pool_size=pool_size, forgetful=forgetful
            )
        )
        super().__init__(folder, [*not_as_root(folder), program, "pgbouncer.ini"])

    def pooled(self, url):
        """The same database as the server's `url`, through this pooler."""
        return url.replace(f":{self._server.port}/", f":{self._port}/")

    def new_database(self):
        return self.pooled(self._server.new_database())

    def is_ready(self):
        try:
            psycopg.connect(self.pooled(self._server.url), connect_timeout=10).close()
        except psycopg.OperationalError:
            return False
        return True
