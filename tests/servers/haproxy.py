"""HAProxy as a gRPC load balancer in front of Triton replicas."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.servers import eventually, free_port, unavailable

_CONFIG = """\
global
    maxconn 200
    nbthread 1
defaults
    mode http
    timeout connect 5s
    timeout client 5m
    timeout server 5m
listen triton
    bind 127.0.0.1:{port} {protocol}
    balance leastconn
    retries 0
"""


@contextmanager
def haproxy(addresses, *, identity=None, client_ca=None):
    """Yield one address that balances over `addresses`.

    It has no health checks and does not redispatch, so every failure of a back end reaches the
    client: the hardest case for the pool. With `identity`, a PEM file of a key and its
    certificate, it speaks TLS; with `client_ca` too, it demands a certificate of the client.
    """
    program = shutil.which("haproxy", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    if not program:
        unavailable("HAProxy is missing: apt-get install haproxy")
    port = free_port()
    protocol = f"ssl crt '{identity}' alpn h2" if identity else "proto h2"
    if client_ca:
        protocol += f" ca-file '{client_ca}' verify required"
    servers = "".join(f"    server s{i} {each} proto h2\n" for i, each in enumerate(addresses))
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "haproxy.cfg")
        config.write_text(_CONFIG.format(port=port, protocol=protocol) + servers)
        with subprocess.Popen([program, "-db", "-f", config]) as process:
            try:
                eventually(lambda: process.poll() is not None or _listening(port))
                assert process.returncode is None, "HAProxy did not start"
                yield f"127.0.0.1:{port}"
            finally:
                process.kill()


def _listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
