"""An HTTP file server with Range and ETag, which can be told to misbehave."""

import mimetypes
import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote


@contextmanager
def files(folder, **options):
    server = Files(folder, **options)
    server.start()
    try:
        yield server
    finally:
        server.stop()


class Files:
    """Set an attribute at any time, and the next request obeys it.

    ignore_range: answer 200 with the whole file.
    max_range: send at most this many bytes of a range.
    stall: send the headers, and then nothing for as long as this is true.
    status: answer every request with this status.
    token: a query parameter that each request must have, or it gets 403.
    faults: what the next requests get, one each: a status, or "cut" for half an answer.
    redirects: from a file's name to the URL that it redirects to.
    headers: added to each answer, or put in place of ours.
    """

    def __init__(self, folder, *, host="127.0.0.1", tls=None, ignore_range=False):
        self.folder = Path(folder)
        self.host, self.port, self._tls = host, 0, tls
        self.ignore_range = ignore_range
        self.max_range = None
        self.stall = False
        self.status = None
        self.token = None
        self.faults = []
        self.redirects = {}
        self.headers = {}
        self.requests = []  # The target and the headers of each.
        self.bytes_served = 0
        self._listener = None

    def url(self, name):
        return f"{'https' if self._tls else 'http'}://{self.host}:{self.port}/{quote(name)}"

    def start(self):
        if not self._listener:
            self._listener = _Listener(self, self._tls)
            self.port = self._listener.server_address[1]
            threading.Thread(target=self._listener.serve_forever, args=[0.02]).start()

    def stop(self):
        """Open connections are cut."""
        listener, self._listener = self._listener, None
        if listener:
            listener.stopping.set()
            listener.shutdown()
            for connection in listener.connections:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
            listener.server_close()

    kill = stop


class _Listener(ThreadingHTTPServer):
    daemon_threads = False  # So that closing waits for them.
    request_queue_size = 64

    def __init__(self, files, tls):
        self.files, self._tls = files, tls
        self.connections = []
        self.stopping = threading.Event()
        self.counting = threading.Lock()
        super().__init__((files.host, files.port), _Handler)

    def server_bind(self):
        socketserver.TCPServer.server_bind(self)  # HTTPServer's would look up our name.

    def get_request(self):
        connection, address = super().get_request()
        if self._tls:
            connection = self._tls.wrap_socket(
                connection, server_side=True, do_handshake_on_connect=False
            )
        self.connections.append(connection)
        return connection, address


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # The client may leave at any time.
            super().handle()

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        files = self.server.files
        files.requests.append((self.path, self.headers))
        name = unquote(self.path.partition("?")[0]).lstrip("/")
        fault = files.faults.pop(0) if files.faults else files.status
        if isinstance(fault, int):
            self._begin(fault)
        elif files.token not in (None, *self.path.partition("?")[2].split("&")):
            self._begin(403)
        elif name in files.redirects:
            self._begin(302, {"Location": files.redirects[name]})
        elif ".." in Path(name).parts or not (files.folder / name).is_file():
            self._begin(404)
        else:
            self._send_file(files, files.folder / name, cut=fault == "cut")

    def _send_file(self, files, path, cut):
        stat = path.stat()
        status, start, end = 200, 0, stat.st_size
        headers = {
            "ETag": f'"{stat.st_ino}-{stat.st_mtime_ns}"',
            "Content-Type": mimetypes.guess_type(path)[0] or "application/octet-stream",
        }
        asked = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        if asked and not files.ignore_range:
            status, start = 206, int(asked[1])
            if start >= end:
                self._begin(416, {"Content-Range": f"bytes */{end}"})
                return
            end = min(end, int(asked[2] or end) + 1, start + (files.max_range or end))
            headers["Content-Range"] = f"bytes {start}-{end - 1}/{stat.st_size}"
        self._begin(status, headers | {"Content-Length": end - start})

        while files.stall and not self.server.stopping.wait(0.02):
            pass
        if cut:
            end = (start + end) // 2
            self.close_connection = True
        with path.open("rb") as file:
            file.seek(start)
            while chunk := file.read(min(2**16, end - file.tell())):
                with self.server.counting:
                    files.bytes_served += len(chunk)
                self.wfile.write(chunk)

    def _begin(self, status, headers=None):
        self.send_response(status)
        for name, value in {
            "Content-Length": 0,
            **(headers or {}),
            **self.server.files.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
