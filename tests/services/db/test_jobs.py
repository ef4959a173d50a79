"""The database layer by itself, on SQLite, PostgreSQL and PgBouncer. The tests act as workers."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import func, select, text

from benchmarks.corrections import corrected_film
from tailslate.engine.registry import type_of
from tailslate.result import VideoSummary, Work
from tailslate_services.db import corrections, job_list, jobs, leases, outbox, retention, uploads
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import ConflictError, DatabaseError, NoSuchJobError
from tailslate_services.db.lifecycle import locked
from tailslate_services.db.migrate import migrate
from tailslate_services.db.queue import queue_position
from tailslate_services.db.tables import Row, TaskRow, now
from tailslate_services.db.tasks import attempts, waits
from tailslate_services.db.tasks import backlog as load
from tailslate_services.schemas import correcting
from tailslate_services.schemas.jobs import JobOptions
from tailslate_services.schemas.tasks import (
    Blocked,
    Concluded,
    Failed,
    Interrupted,
    Planned,
    PlannedSegment,
    Probed,
    Scanned,
)
from tests.servers.pgbouncer import pgbouncer
from tests.servers.postgres import postgres

SUBMISSION = jobs.Submission(
    source=jobs.JobSource("/film.mp4", "/film.mp4"),
    name="film.mp4",
    options=JobOptions(tags={"team": "a"}),
    uses=["toy"],
    pins={},
    waiting_for=None,
    max_wait_s=600,
    idempotency_key=None,
    digest="",
)
VIDEO = VideoSummary(duration_s=9, width=2, height=2, frame_rate="1/1", codec="x", fingerprint="f")
SCANNED = Scanned("{}", 0, 0, 1, ["credits"], share=0.1, work=Work(read_s=1, decode_s=2))


@pytest.fixture(scope="module")
def server():
    with postgres() as running:
        yield running


@pytest.fixture(scope="module")
def pooler(server):
    with pgbouncer(server) as running:
        yield running


@pytest.fixture(params=["sqlite", "server", "pooler"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/test.db"
    return request.getfixturevalue(request.param).new_database()


@pytest.fixture
def db(url):
    with Database(url) as database:
        migrate(database)
        yield database


def queued_attempts(db, job):
    queued = select(TaskRow.attempt_id).where(TaskRow.job_id == job.id, TaskRow.state == "queued")
    with db.read() as session:
        return session.scalars(queued.order_by(TaskRow.number)).all()


def do(db, attempt_id, outcome):
    attempts.begin(db, attempt_id, "worker")
    attempts.finish(db, attempt_id, outcome, max_attempts=3)


def probed(db, segments, submission=SUBMISSION):
    job = jobs.submit(db, submission)
    plan = Planned([PlannedSegment("{}", 1, uses_models=True)] * segments)
    do(db, *queued_attempts(db, job), Probed("{}", VIDEO, Work(), plan))
    return job


def test_a_job_waits_for_an_optional_model_only_once_a_scan_needs_it(db):
    def awaited(*models):
        job = jobs.submit(db, replace(SUBMISSION, uses=["standard"]))
        plan = Planned([PlannedSegment("{}", 1, uses_models=True, models=list(models))])
        do(db, *queued_attempts(db, job), Probed("{}", VIDEO, Work(), plan))
        do(db, *queued_attempts(db, job), Blocked("Triton is down"))
        return waits.awaited_models(db)

    assert awaited("standard") == {"standard"}
    assert awaited("standard", "optional") == {"standard", "optional"}


def types(db, job):
    return [event.type.rpartition(".")[2] for event in jobs.events(db, job.id, 0)[0]]


def test_thousands_of_corrections_are_applied_and_outside_any_transaction(db, monkeypatch):
    found, changes = corrected_film()
    submission = replace(SUBMISSION, options=JobOptions(pipelines=["shots", "text"]))

    def analysed():
        job = jobs.submit(db, submission)
        do(db, *queued_attempts(db, job), Probed("{}", found.video, Work(), Planned([])))
        do(db, *queued_attempts(db, job), Concluded(found))
        return job

    def spy(marker):
        connections.add(db.engine.pool.checkedout())
        return type_of(marker)

    corrections.put(db, analysed().id, changes, revision=0)
    connections = set()
    monkeypatch.setattr(correcting, "type_of", spy)
    job, result = jobs.result(db, analysed().id)
    assert (job.status, connections) == ("succeeded", {0})
    assert len(result.markers) == 3000
    assert sum("corrected" in marker.attributes for marker in result.markers) == 2000


def test_migrations_build_the_schema_even_when_several_run_at_once(url):
    def start_service(_):
        with Database(url) as db:
            migrate(db)

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(start_service, range(3)))

    def ours(name, kind, parents):
        return kind != "table" or name in Row.metadata.tables

    with Database(url) as db, db.read() as session:
        context = MigrationContext.configure(session.connection(), opts={"include_name": ours})
        assert compare_metadata(context, Row.metadata) == []
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        session.commit()
        with pytest.raises(DatabaseError, match="newer release"):
            migrate(db)


def test_segments_that_end_at_once_lead_to_one_plan_and_ordered_events(db):
    job = probed(db, segments=8)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda attempt_id: do(db, attempt_id, SCANNED), queued_attempts(db, job)))

    (plan,) = queued_attempts(db, job)
    assert len(attempts.begin(db, plan, "worker").scans) == 8
    assert types(db, job) == ["submitted", "started", *["completed", "progress"] * 8]
    journal = [event.body for event in jobs.events(db, job.id, 0)[0]]
    assert [row.body for row in outbox.oldest(db, 100)] == journal
    scans = db.all(select(TaskRow).where(TaskRow.kind == "scan", TaskRow.state == "done"))
    assert [(t.worker, t.read_s, t.decode_s, t.uses_models) for t in scans] == [
        ("worker", 1, 2, True)
    ] * 8


def test_an_attempt_that_has_been_replaced_or_cancelled_changes_nothing(db):
    job = probed(db, segments=1)
    (old,) = queued_attempts(db, job)
    do(db, old, Interrupted())
    (new,) = queued_attempts(db, job)
    attempts.begin(db, new, "other")
    jobs.cancel(db, job.id)

    for attempt_id in (old, new):
        with pytest.raises(attempts.StaleAttemptError):
            attempts.finish(db, attempt_id, SCANNED, max_attempts=3)
    assert types(db, job) == ["submitted", "started", "cancelled"]


def test_a_change_that_fails_leaves_no_event_and_no_task(db):
    job = jobs.submit(db, SUBMISSION)
    with suppress(ZeroDivisionError), locked(db, job.id) as held:
        held.add(TaskRow(kind="plan"))
        held.cancel()
        held.session.flush()
        raise ZeroDivisionError
    assert (types(db, job), outbox.depth(db), len(queued_attempts(db, job))) == (
        ["submitted"],
        1,
        1,
    )


def test_requests_that_race_with_one_key_make_one_job(db):
    keyed = replace(SUBMISSION, idempotency_key="once")
    with ThreadPoolExecutor(6) as threads:
        assert len({job.id for job in threads.map(jobs.submit, [db] * 6, [keyed] * 6)}) == 1
    with pytest.raises(ConflictError):
        jobs.submit(db, replace(keyed, digest="another"))
    assert outbox.depth(db) == 1


def test_waiting_costs_no_attempts_and_failing_does(db):
    job = probed(db, segments=2)
    for _ in range(5):
        do(db, queued_attempts(db, job)[0], Blocked("Triton is away"))
        assert [(each.state, each.tasks) for each in load.backlog(db)] == [("parked", 2)]
        waits.review(db, lambda uses, pins: None)
    assert types(db, job).count("waiting") == 1

    for _ in range(3):
        assert jobs.get(db, job.id).status == "running"
        do(db, queued_attempts(db, job)[0], Failed("crashed", "it crashed"))
    assert jobs.get(db, job.id).error.message == "it crashed (attempt 3 of 3)"
    assert load.backlog(db) == []


def test_a_wait_has_a_deadline(db):
    job = jobs.submit(db, replace(SUBMISSION, waiting_for="Triton is away", max_wait_s=1e-6))
    assert job.waiting.reason == "Triton is away"
    waits.review(db, lambda uses, pins: "Triton is still away")
    error = jobs.get(db, job.id).error
    assert (error.code, error.message.endswith("Triton is still away")) == ("wait_expired", True)


def test_the_task_of_a_worker_with_no_heartbeat_counts_as_orphaned(db):
    attempts.begin(db, queued_attempts(db, probed(db, segments=3))[0], "gone")
    backlog = {each.state: each.tasks for each in load.backlog(db)}
    assert backlog == {"orphaned": 1, "queued": 2}
    assert db.all(select(TaskRow.video_s).where(TaskRow.kind == "scan")) == [1, 1, 1]


def test_retention_takes_uploads_and_then_jobs_but_only_finished_ones(db):
    keys = [uploads.begin(db) for _ in range(2)]
    old, running = (
        probed(db, 1, replace(SUBMISSION, source=jobs.JobSource("upload:", None, key)))
        for key in keys
    )
    jobs.cancel(db, old.id)
    retention.release_uploads(db, old.created_at)
    assert uploads.expired(db) == []

    retention.release_uploads(db, now())
    assert uploads.expired(db) == keys[:1]
    with pytest.raises(ConflictError, match="upload has expired"):
        jobs.retry(db, old.id, None)

    retention.delete_jobs(db, now())
    with pytest.raises(NoSuchJobError):
        jobs.get(db, old.id)
    tagged = job_list.page(db, job_list.JobFilter(tags=[("team", "a")]), limit=9)
    assert [job.id for job in tagged.jobs] == [running.id]
    with db.read() as session:
        assert session.scalar(select(func.count()).where(TaskRow.job_id == old.id)) == 0
    assert [row.subject for row in outbox.oldest(db, 9)].count(old.id) == 2


def test_a_retrys_url_replaces_the_upload_only_once_it_has_been_read(db):
    key = uploads.begin(db)
    job = probed(db, 1, replace(SUBMISSION, source=jobs.JobSource(f"upload:{key}", None, key)))
    for source, read in [(SUBMISSION.source, "/film.mp4"), (None, f"upload:{key}")] * 2:
        jobs.cancel(db, job.id)
        jobs.retry(db, job.id, source)
        assert (jobs.probed_source(db, job.id).source, uploads.expired(db)) == (read, [])
    jobs.cancel(db, job.id)
    jobs.retry(db, job.id, SUBMISSION.source)
    do(db, *queued_attempts(db, job), SCANNED)
    assert uploads.expired(db) == [key]


def test_a_lease_has_one_holder_until_it_lapses(db):
    assert leases.hold(db, "relay", "a", 600)
    assert not leases.hold(db, "relay", "b", 600)
    assert leases.hold(db, "relay", "a", 0)
    assert leases.hold(db, "relay", "b", 600)


def test_a_clip_overtakes_a_film_but_not_for_ever_and_priority_overtakes_both():
    film = queue_position(now(), 0, 7200)
    assert queue_position(now() + timedelta(minutes=30), 0, 20) < film
    assert queue_position(now() + timedelta(hours=3), 0, 20) > film
    assert queue_position(now() + timedelta(days=2), 1, 86400) < queue_position(now(), 0, 0)
    assert (
        0
        < queue_position(now(), 100, 0)
        < queue_position(now().replace(year=2080, day=1), -100, 1e9)
        < 2**31
    )


@pytest.mark.parametrize("address", ["nonsense", "mysql://me:hunter2@db/x", "sqlite://"])
def test_an_unusable_database_url_is_refused_without_being_quoted(address):
    with pytest.raises(
        DatabaseError, match=r"^the database URL must be postgresql://USER:PASSWORD"
    ):
        Database(address)
