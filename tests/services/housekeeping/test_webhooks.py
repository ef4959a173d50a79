import hashlib
import hmac
import json
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tailslate_services.client import Webhook
from tests.servers import eventually

SECRET = "0123456789abcdef"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append((self.path, self.headers, body))
        self.send_response(self.server.statuses.pop(0))
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def receiver():
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.calls = []
        server.webhook = Webhook(url=f"http://127.0.0.1:{server.server_port}/?k=v", secret=SECRET)
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


def test_the_last_event_is_signed_and_sent_until_it_is_accepted(up, clip, receiver):
    receiver.statuses = [307, 204]
    job = up.client.submit(str(clip), pipelines=["shots"], webhook=receiver.webhook)
    assert job.webhook_status == "pending"
    eventually(lambda: up.client.job(job.id).webhook_status == "delivered")

    *_, last = up.client.events(job.id)
    assert [path for path, _, _ in receiver.calls] == ["/?k=v"] * 2
    for _, headers, body in receiver.calls:
        assert json.loads(body) == last.model_dump(mode="json")
        signed = f"{last.id}.{headers['Webhook-Timestamp']}.".encode() + body
        digest = hmac.new(SECRET.encode(), signed, hashlib.sha256).digest()
        assert headers["Webhook-Signature"] == f"v1,{b64encode(digest).decode()}"
        assert headers["Webhook-Id"] == last.id
    assert SECRET not in up.http.get(f"/v1/jobs/{job.id}/events").text + up.log.read_text()


def test_a_job_that_is_deleted_still_says_that_it_was_cancelled(up, clip, rig, receiver):
    receiver.statuses = [200]
    up.client.delete(up.client.submit(str(clip), webhook=receiver.webhook, **rig.job("pause")).id)
    ((_, _, body),) = eventually(lambda: receiver.calls)
    assert json.loads(body)["type"] == "tailslate.job.cancelled"
