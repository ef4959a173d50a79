"""Jobs whose source misbehaves."""

import socketserver
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from tailslate_services.settings.sources import AddressSettings
from tailslate_services.sources.addresses import guarded_client
from tests.films import film
from tests.servers import eventually
from tests.servers.files import files
from tests.services.processes import service

SETTINGS = {"allow_networks": "127.0.0.1", "replicas": 0, "segment_s": 2, "max_attempts": 1}
BEGINNINGS = {
    "headers": b"HTTP/1.1 200 OK\r\nX-Endless: ",
    "body": b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n",
}


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    folders = {"allow_folders": tmp_path_factory.getbasetemp()}
    with service("up", tmp_path_factory.mktemp("up"), workers=1, **SETTINGS | folders) as running:
        yield running


@contextmanager
def trickling(beginning):
    """The URL of a server that begins an answer, and then adds twenty bytes a second."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                self.request.sendall(beginning)
                for _ in range(1200):
                    time.sleep(0.05)
                    self.request.sendall(b"x")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/film.mp4"
        finally:
            server.shutdown()


def test_a_server_that_ignores_range_is_asked_once(up, clip, expected):
    with files(clip.parent, ignore_range=True) as server:
        assert up.markers(up.client.submit(server.url(clip.name), pipelines=["rigged"])) == expected
        assert len(server.requests) == 1


def test_a_web_page_is_called_one(up, tmp_path):
    (tmp_path / "film.mp4").write_text("<!DOCTYPE html><title>Sign in</title>")
    with files(tmp_path) as server:
        error = up.client.wait(up.client.submit(server.url("film.mp4")).id).error
    assert (error.code, "web page" in error.message) == ("bad_video", True)


@pytest.mark.parametrize("kind", ["path", "url", "url with only a date"])
def test_a_video_that_is_written_over_fails_its_job(up, rig, tmp_path, kind):
    path = film(tmp_path / "film.mp4", seconds=12, shot_s=0.25, size=(320, 192))
    with files(tmp_path) as server:
        if "date" in kind:
            server.headers = {"ETag": "", "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}
        source = str(path) if kind == "path" else server.url(path.name)
        job = up.client.submit(source, **rig.job("pause", at_s=1))
        eventually(lambda: rig.observers(1))
        path.write_bytes(path.read_bytes()[::-1])
        server.headers["Last-Modified"] = "Tue, 02 Jan 2024 00:00:00 GMT"
        rig.go()
        error = up.client.wait(job.id).error
    assert (error.code, "the video changed" in error.message) == ("source_unavailable", True)


@pytest.mark.parametrize("part", BEGINNINGS)
def test_a_trickle_times_out_though_it_is_never_silent(part):
    client = guarded_client(AddressSettings.of(allow_networks="127.0.0.1"))
    with trickling(BEGINNINGS[part]) as url, client, pytest.raises(httpx.ReadTimeout):
        client.get(url, timeout=1)


@pytest.mark.slow
def test_a_server_that_stalls_or_trickles_fails_the_job_and_frees_the_worker(clip, tmp_path):
    with (
        files(clip.parent) as stalling,
        trickling(BEGINNINGS["headers"]) as endless_headers,
        trickling(BEGINNINGS["body"]) as endless_body,
        service("up", tmp_path, workers=3, **SETTINGS) as up,
    ):
        stalling.stall = True
        urls = (stalling.url(clip.name), endless_headers, endless_body)
        for job in [up.client.submit(url) for url in urls]:
            assert "stalled, or sends too slowly" in up.client.wait(job.id).error.message
        assert up.markers(up.client.upload(clip, pipelines=["shots"]))
