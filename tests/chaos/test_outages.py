"""An outage that befalls every job costs none of them anything. The tests stand in for workers."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import text, update

from tailslate_services.db import jobs, workers
from tailslate_services.db.engine import Database
from tailslate_services.db.migrate import migrate
from tailslate_services.db.tables import WorkerRow, now
from tailslate_services.db.tasks import attempts, waits
from tailslate_services.housekeeping import service as housekeeping
from tailslate_services.schemas.tasks import Failed
from tests.services.db.test_jobs import SUBMISSION, queued_attempts


@pytest.fixture
def db(tmp_path):
    with Database(f"sqlite:///{tmp_path}/test.db") as database:
        migrate(database)
        yield database


@pytest.mark.parametrize(
    ("source", "tries"),
    [
        (jobs.JobSource("upload:1", None), 10),
        (jobs.JobSource("s3://films/1", "s3://films/1"), 10),
        (jobs.JobSource("https://films.test/1", "https://films.test/1"), 2),
    ],
)
def test_the_storage_is_waited_for_as_long_as_triton_is(db, source, tries):
    job = jobs.submit(db, replace(SUBMISSION, source=source, max_wait_s=100))
    for _ in range(tries):
        attempts.finish(
            db, *queued_attempts(db, job), Failed("source_unavailable", "away"), max_attempts=2
        )
    assert jobs.get(db, job.id).error.message == f"away (attempt {tries} of {tries})"


async def test_workers_get_time_to_show_a_heartbeat_when_the_database_is_back(db, monkeypatch):
    job = jobs.submit(db, SUBMISSION)
    held = queued_attempts(db, job)
    workers.beat(db, "alive")
    with db.write() as session:
        session.execute(text("UPDATE workflow_status SET status='PENDING', executor_id='alive'"))
        session.execute(update(WorkerRow).values(seen_at=now() - timedelta(minutes=1)))

    async def worker_reconnects(seconds):
        assert seconds > workers.HEARTBEAT_S
        workers.beat(db, "alive")

    monkeypatch.setattr(asyncio, "sleep", worker_reconnects)
    recover = housekeeping._Recovery(db)
    await recover()
    assert queued_attempts(db, job) == held
    workers.leave(db, "alive")
    await recover()
    assert queued_attempts(db, job) != held


def test_jobs_that_wait_alike_are_judged_once_and_each_resumes_on_its_own_model(db):
    waiting = replace(SUBMISSION, waiting_for="away")
    alike = [jobs.submit(db, waiting) for _ in range(5)]
    other = jobs.submit(db, replace(waiting, uses=["other"]))
    asked = []
    waits.review(db, lambda uses, pins: asked.append(uses) or "away")
    assert sorted(asked) == [["other"], ["toy"]]
    waits.review(db, lambda uses, pins: "away" if "toy" in uses else None)
    assert [bool(jobs.get(db, job.id).waiting) for job in (*alike, other)] == [True] * 5 + [False]
