import logging
import random
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tailslate.errors import SourceError, VideoError
from tailslate.media import http
from tailslate.media.http import HttpSource, redact
from tailslate.media.source import RemoteMissingError, SourceRefusedError
from tests.servers.files import files

DATA = random.Random(0).randbytes(300_000)


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(http, "_RETRY_PAUSES_S", (0, 0, 0))
    monkeypatch.setenv("no_proxy", "*")
    (tmp_path / "film.mp4").write_bytes(DATA)
    with files(tmp_path) as server:
        yield server


def test_only_the_ranges_asked_for_are_fetched(server):
    with HttpSource(server.url("film.mp4")) as source:
        assert source.size == len(DATA)
        assert source.read(200_000, 100) == DATA[200_000:200_100]
        assert source.read(len(DATA) - 1, 1) == DATA[-1:]
        assert source.read(5, 0) == b""
    assert server.bytes_served == 1024 + 100 + 1
    assert {headers["Accept-Encoding"] for _, headers in server.requests} == {"identity"}


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_server_that_ignores_range_is_downloaded_once(server, from_the_start):
    server.ignore_range = from_the_start
    with HttpSource(server.url("film.mp4")) as source:
        server.ignore_range = True
        assert source.read(9, 9) == DATA[9:18]
        with ThreadPoolExecutor(4) as threads:
            parts = threads.map(lambda at: source.read(at, 1000), range(0, len(DATA), 1000))
        assert b"".join(parts) == DATA
    assert server.bytes_served <= len(DATA) + 1024


def test_a_download_has_a_cap(server):
    server.ignore_range = True
    with pytest.raises(SourceRefusedError, match=r"ignores Range.*too large"):
        HttpSource(server.url("film.mp4"), max_bytes=len(DATA) - 1)


def test_a_server_may_send_less_than_was_asked(server):
    server.max_range = 70_000
    with HttpSource(server.url("film.mp4")) as source:
        assert source.read(1, len(DATA) - 1) == DATA[1:]


@pytest.mark.parametrize("ignore_range", [False, True])
def test_transient_faults_are_retried(server, ignore_range):
    server.ignore_range = ignore_range
    server.faults = [503, "cut", 429]
    with HttpSource(server.url("film.mp4")) as source:
        server.stop()
        server.start()
        assert source.read(0, len(DATA)) == DATA


@pytest.mark.parametrize(
    ("status", "kind", "message", "requests"),
    [
        (404, RemoteMissingError, "404 Not Found", 1),
        (403, SourceRefusedError, "403 Forbidden.*expired", 1),
        (502, SourceError, "502 Bad Gateway", 4),
    ],
)
def test_a_status_is_named_and_retried_only_if_it_may_pass(server, status, kind, message, requests):
    server.status = status
    with pytest.raises(SourceError, match=message) as caught:
        HttpSource(server.url("film.mp4"))
    assert (caught.type, len(server.requests)) == (kind, requests)


def test_a_stall_times_out(server):
    server.stall = True
    with pytest.raises(SourceError, match="stalled"):
        HttpSource(server.url("film.mp4"), httpx.Client(timeout=httpx.Timeout(60, read=0.1)))


@pytest.mark.parametrize("ignore_range", [False, True])
@pytest.mark.parametrize("new", [DATA[::-1], DATA + b"more", DATA[:10]], ids=len)
def test_a_video_that_changes_says_so(server, new, ignore_range):
    if len(new) != len(DATA):
        server.headers = {"ETag": ""}
    with HttpSource(server.url("film.mp4")) as source:
        (server.folder / "new").write_bytes(new)
        (server.folder / "new").replace(server.folder / "film.mp4")
        server.ignore_range = ignore_range
        with pytest.raises(SourceRefusedError, match="changed"):
            source.read(5000, 10)


@pytest.mark.parametrize("ignore_range", [False, True])
def test_an_empty_file_has_size_zero(server, ignore_range):
    server.ignore_range = ignore_range
    (server.folder / "empty.mp4").touch()
    with HttpSource(server.url("empty.mp4")) as source:
        assert source.size == 0


@pytest.mark.parametrize(
    ("name", "text"), [("a.mp4", "\ufeff\n<!DOCTYPE HTML><p>Sign in"), ("a.html", "Sign in")]
)
def test_a_web_page_is_called_one(server, name, text):
    (server.folder / name).write_bytes(text.encode())
    with pytest.raises(VideoError, match="web page"):
        HttpSource(server.url(name))


def test_a_video_served_as_html_is_still_read(server):
    server.headers = {"Content-Type": "text/html"}
    with HttpSource(server.url("film.mp4")) as source:
        assert source.size == len(DATA)


@pytest.mark.parametrize(
    ("headers", "message"),
    [
        ({"Content-Range": "bytes 7-1030/300000"}, "Content-Range"),
        ({"Content-Encoding": "gzip"}, "compressed"),
    ],
)
def test_the_wrong_bytes_are_never_taken_for_the_range(server, headers, message):
    server.headers = headers
    with pytest.raises(SourceRefusedError, match=message):
        HttpSource(server.url("film.mp4"))


def test_redirects_are_followed_but_not_for_ever(server):
    server.redirects = {"old": "/film.mp4", "loop": "/loop"}
    with HttpSource(server.url("old")) as source:
        assert source.read(70, 7) == DATA[70:77]
    with pytest.raises(SourceRefusedError, match="redirects more than"):
        HttpSource(server.url("loop"))


@pytest.mark.parametrize("name", ["missing", "moved", "ftp", "malformed", "down"])
def test_secrets_stay_out_of_errors_and_logs(server, caplog, name):
    caplog.set_level(logging.DEBUG)
    server.redirects = {
        "moved": "/missing?signature=hunter2",
        "ftp": f"ftp://127.0.0.1:{server.port}/?hunter2",
        "malformed": "http://127.0.0.1:hunter2/",
    }
    if name == "down":
        server.stop()
    url = server.url(name).replace("://", "://me:hunter2@") + "?token=hunter2#hunter2"
    with pytest.raises(SourceError) as caught:
        HttpSource(url)
    assert caught.value.__cause__ is caught.value.__context__ is None
    assert "127.0.0.1" in caplog.text
    assert "hunter2" not in caplog.text + str(caught.value)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://me:p@ss@host:8/a@b.mp4?key=1#x", "https://host:8/a@b.mp4"),
        ("HTTP://[::1?key=a@b", "HTTP://[::1"),
        ("s3://bucket/film.mp4", "s3://bucket/film.mp4"),
        ("/films/why? #2.mp4", "/films/why? #2.mp4"),
    ],
)
def test_redact(url, shown):
    assert redact(url) == shown
