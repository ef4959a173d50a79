"""A stand-in for the model hub on loopback, and a small text detector for it to hold."""

import hashlib
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from tailslate_models import CATALOG
from tailslate_models.download.sources import HubFile


def _export():
    """Sees text wherever the first channel is bright. Its names and opset are its own."""
    kernel = np.float32([10, 0, 0]).reshape(1, 3, 1, 1)
    graph = helper.make_graph(
        [
            helper.make_node("Conv", ["image", "kernel"], ["logits"]),
            helper.make_node("Sigmoid", ["logits"], ["maps"]),
        ],
        "detector",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, ["n", 3, "h", "w"])],
        [helper.make_tensor_value_info("maps", TensorProto.FLOAT, ["n", 1, "h", "w"])],
        [numpy_helper.from_array(kernel, "kernel")],
        doc_string=" ".join(map(str, range(50_000))),
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 14)])
    return model.SerializeToString()


EXPORT = _export()
# Like SigLIP's, the file has a part that we do not want between two that we do.
FILE = EXPORT[:1000] + bytes(5000) + EXPORT[1000:]
SOURCE = HubFile(
    "maker/detector",
    "0123abcd",
    "inference.onnx",
    ranges=((0, 1000), (6000, len(FILE))),
    sha256=hashlib.sha256(EXPORT).hexdigest(),
)
ENTRY = replace(CATALOG["text_detection"], sources=(SOURCE,), check=None)


class Hub(ThreadingHTTPServer):
    content = FILE
    status = 206
    redirect_to = None
    retry_after = None
    # How many bytes it sends in all, and in one answer, before it hangs up.
    budget = len(FILE) * 10
    answer_limit = len(FILE)
    sent = 0

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.open = threading.Event()
        self.open.set()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append(self.headers)
        hub.open.wait(120)
        if self.path != "/maker/detector/resolve/0123abcd/inference.onnx":
            self.send_error(404)
        elif hub.redirect_to:
            self.send_response(302)
            self.send_header("Location", hub.redirect_to + self.path)
            self.end_headers()
        elif hub.status >= 400:
            self.send_response(hub.status)
            if hub.retry_after:
                self.send_header("Retry-After", hub.retry_after)
            self.end_headers()
        else:
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            body = hub.content[first : last + 1] if hub.status == 206 else hub.content
            self.send_response(hub.status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            body = body[: min(hub.answer_limit, hub.budget - hub.sent)]
            hub.sent += len(body)
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serve():
    with Hub() as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,)).start()
        try:
            yield hub
        finally:
            hub.open.set()
            hub.shutdown()
