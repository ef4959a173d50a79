"""PostgreSQL keeps its connections open, and answers nothing."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from tailslate_services.db.engine import OUTAGES, Database
from tests.servers import eventually
from tests.servers.pgbouncer import pgbouncer
from tests.servers.postgres import postgres
from tests.services.processes import service

JOB = "/v1/jobs/1"
READS = ["", "/result", "/events", "/corrections", "/video"]
REQUESTS = [
    *(("GET", path, {}) for path in ("/readyz", "/v1/jobs", "/v1/pools", "/v1/pools/history")),
    *(("GET", JOB + path, {}) for path in READS),
    *(("POST", JOB + path, {}) for path in ("/cancel", "/retry")),
    ("DELETE", JOB, {}),
    ("PUT", "/v1/pools/workers", {"json": {}}),
    ("POST", "/v1/jobs", {"files": {"file": b"video"}}),
]


@pytest.fixture(scope="module")
def server():
    with postgres() as running:
        yield running


@pytest.fixture(params=["direct", "pooled"])
def url(request, server):
    if request.param == "direct":
        yield server.new_database()
    else:
        with pgbouncer(server) as pooler:
            yield pooler.new_database()


def test_every_request_is_answered_and_the_api_recovers(server, url, tmp_path):
    def status(request):
        method, path, body = request
        return api.http.request(method, path, timeout=60, **body).status_code

    with service("api", tmp_path, database_url=url) as api:
        with ThreadPoolExecutor(len(requests := REQUESTS * 6)) as threads:  # More than the API's.
            assert set(threads.map(status, REQUESTS[:4] * 5)) == {200}  # This fills its pool.
            with server.frozen():
                assert set(threads.map(status, requests)) == {503}
                assert api.metric("tailslate_database_up") == 0
                assert {api.http.get(p).status_code for p in ("/healthz", "/v1/models")} == {200}
        eventually(api.is_ready)
        assert [record for record in api.records() if record["level"] == "error"] == []


def test_a_transaction_that_has_begun_times_out(server, monkeypatch):
    def freeze_in_a_transaction():
        with db.write() as session:
            session.execute(text("SELECT 1"))
            with server.frozen():
                session.execute(text("SELECT 2"))

    monkeypatch.setattr("tailslate_services.db.timeouts._STATEMENT_S", 2)
    with Database(server.url) as db:
        db.use_timeouts()
        with pytest.raises(OUTAGES, match="no answer in 2 s"):
            freeze_in_a_transaction()
        with db.read() as session:
            assert session.scalar(text("SELECT 3")) == 3
