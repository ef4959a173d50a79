"""What is past a limit is refused by processes whose memory and CPU time the kernel caps."""

import resource
import socket
import sys
from itertools import chain, repeat

import numpy as np
import psutil
import pytest

from tests.films import encode
from tests.servers import eventually
from tests.services.processes import service

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps need prlimit")

MIB = 2**20
JSON = {"Content-Type": "application/json"}
FORM = {"Content-Type": "multipart/form-data; boundary=b"}
PART = b'--b\r\nContent-Disposition: form-data; name="%s"\r\n\r\n'


@pytest.fixture(scope="module")
def up(tmp_path_factory, clip):
    limits = {"max_upload_gb": 0.01, "max_unfinished_jobs": 1, "max_requests_per_s": 5}
    with service("up", tmp_path_factory.mktemp("up"), workers=1, replicas=0, **limits) as running:
        running.markers(running.client.upload(clip, pipelines=["shots"]))
        cap(psutil.Process(running.process.pid), more_mib=192)
        for process in (family := running.family()):
            cap(process, more_mib=512)
        yield running
        assert running.markers(running.client.upload(clip, pipelines=["shots"]))
        assert running.family() == family


def cap(process, more_mib, more_cpu_s=30):
    process.rlimit(resource.RLIMIT_DATA, [process.memory_info().data + more_mib * MIB] * 2)
    process.rlimit(resource.RLIMIT_CPU, [round(sum(process.cpu_times()[:2])) + more_cpu_s] * 2)


@pytest.mark.parametrize(
    ("headers", "beginning", "cause"),
    [
        (JSON, b'{"name": "', "the body is over the limit"),
        (FORM, PART % b"name", "the fields are over the limit"),
        (FORM, PART % b"file", "the upload is over the limit"),
    ],
    ids=["json", "field", "file"],
)
def test_a_body_larger_than_memory_is_refused(up, headers, beginning, cause):
    body = chain([beginning], repeat(b"x" * MIB, 256))
    answer = up.http.post("/v1/jobs", content=body, headers=headers)
    assert (answer.status_code, cause in answer.json()["detail"]) == (413, True)


def test_an_upload_that_announces_too_much_is_refused_before_its_first_byte(up):
    with socket.create_connection(("127.0.0.1", up.settings["port"]), timeout=50) as connection:
        connection.sendall(
            b"POST /v1/jobs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10000000000000\r\n"
            b"Content-Type: multipart/form-data; boundary=b\r\n\r\n"
        )
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_json_that_nests_without_end_is_refused(up):
    assert up.http.post("/v1/jobs", content=b"[" * 60_000, headers=JSON).status_code == 422


def test_a_video_too_long_or_too_large_fails_at_its_probe(up, tmp_path):
    small, large = (np.zeros((side, side, 3), np.uint8) for side in (16, 8200))
    videos = {
        "86400 s": encode(tmp_path / "long.mkv", [small] * 3, rate=1, times=[0, 1, 90_000]),
        "8200x8200": encode(tmp_path / "large.mov", [large], codec="png", pix_fmt="gray"),
    }
    for cause, video in videos.items():
        error = up.client.wait(up.client.upload(video, pipelines=["shots"]).id).error
        assert (error.code, cause in error.message) == ("limit_exceeded", True)


def test_a_flood_meets_the_full_queue_and_then_the_rate_limit(up, clip, rig):
    job = up.client.upload(clip, **rig.job("pause"))
    eventually(rig.observers)
    answers = [up.http.post("/v1/jobs", files={"file": b"x"}) for _ in range(200)]
    assert {(each.status_code, "Retry-After" in each.headers) for each in answers} == {(429, True)}
    assert {each.json()["detail"] for each in answers} == {
        "the queue is full: the limit is 1 unfinished jobs",
        "the limit is 5 requests a second",
    }
    rig.go()
    assert up.markers(job)
