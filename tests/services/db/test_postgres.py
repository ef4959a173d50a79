"""Real workers on PostgreSQL: their connections, PgBouncer, and restoring a backup."""

import subprocess

import psycopg
import pytest
from sqlalchemy import text

import tailslate
from tailslate_services.db.engine import Database
from tests.servers import eventually
from tests.servers.pgbouncer import pgbouncer
from tests.servers.postgres import postgres
from tests.services.pipelines import Rigged
from tests.services.processes import service


@pytest.fixture(scope="module")
def server():
    with postgres() as running:
        yield running


@pytest.fixture(scope="module")
def pooler(server):
    with pgbouncer(server) as running:
        yield running


@pytest.mark.parametrize("through", ["server", "pooler"])
@pytest.mark.parametrize("for_worker", [False, True])
def test_every_transaction_has_a_limit_on_idling(request, through, for_worker):
    show = text("SHOW idle_in_transaction_session_timeout")
    with Database(request.getfixturevalue(through).new_database(), for_worker=for_worker) as db:
        for _ in range(8):  # Enough for psycopg to prepare the statement, were it allowed to.
            with db.write() as ours:
                assert ours.scalar(show) == "10s"
            with db.engine.begin() as of_dbos:
                assert of_dbos.scalar(show) == "10s"


def test_a_workers_rollback_undoes_its_writes_and_keeps_its_prepared_statements(server):
    with Database(server.new_database(), for_worker=True) as db:
        db.execute(text("CREATE TABLE numbers (n int)"))
        with db.engine.connect() as connection:
            for _ in range(3):
                connection.execute(text("INSERT INTO numbers VALUES (1)"))
                connection.rollback()
            prepared = connection.scalars(text("SELECT statement FROM pg_prepared_statements"))
            assert prepared.all() == ["INSERT INTO numbers VALUES (1)"]
            assert connection.scalar(text("SELECT count(*) FROM numbers")) == 0


@pytest.mark.slow
def test_a_backup_is_restored_into_an_empty_database_and_its_jobs_finish(
    server, pooler, clip, rig, tmp_path_factory
):
    """The first platform connects directly, where PostgreSQL allows its worker two connections.
    The second connects through PgBouncer."""

    def start(command, url):
        folder = tmp_path_factory.mktemp(command)
        return service(command, folder, database_url=url, storage=storage, segment_s=2)

    def call(program, *arguments):
        subprocess.run([server.programs / program, *arguments], check=True, timeout=120)

    storage, dump = tmp_path_factory.mktemp("storage"), tmp_path_factory.mktemp("backup") / "dump"
    expected = tailslate.analyze(clip, {"rigged": Rigged()}).markers
    old, new = server.new_database(), server.new_database()
    with start("api", old) as api:
        with psycopg.connect(old) as connection:
            connection.execute("CREATE ROLE worker LOGIN CONNECTION LIMIT 2 IN ROLE tailslate")
        limited = old.replace("tailslate@", "worker@")
        folder = tmp_path_factory.mktemp("worker")
        settings = {"database_url": limited, "storage": storage, "segment_s": 2, "migrate": False}
        with service("worker", folder, **settings) as worker:
            done = api.client.upload(clip, pipelines=["rigged"])
            assert api.markers(done) == expected
            half = api.client.upload(clip, **rig.job("pause"))
            eventually(rig.observers)
            waiting = api.client.upload(clip, pipelines=["rigged"])
            call("pg_dump", "--format=custom", "--file", dump, old)
            assert "too many connections" not in server.log.read_text()
            assert {record["level"] for record in worker.records()} == {"info"}

    rig.go()
    call("pg_restore", "--no-owner", "--no-comments", "--single-transaction", "--dbname", new, dump)
    with start("api", pooler.pooled(new)) as api, start("worker", pooler.pooled(new)) as worker:
        for job in (done, half, waiting):
            assert api.markers(job) == expected
            sequences = [event.sequence for event in api.client.events(job.id)]
            assert sequences == list(range(1, len(sequences) + 1))
        (lost,) = [task for task in api.client.tasks(half.id) if task.attempts > 1]
        assert lost.start_s <= 5 < lost.end_s
        assert [each.outcome for each in lost.incomplete_attempts] == ["lost"]
        assert len(rig.observers(0)) == 1  # What was done before the backup is not done again.
        assert {record["level"] for record in worker.records()} == {"info"}
        warnings = {record["event"] for record in api.records() if record["level"] != "info"}
        assert warnings == {"queued the tasks of dead workers again"}
