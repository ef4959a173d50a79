"""What is recorded of each attempt at a task."""

import pytest
from sqlalchemy import text, update

from tailslate_services.db import jobs
from tailslate_services.db.migrate import open_database
from tailslate_services.db.tables import TaskRow
from tailslate_services.db.tasks import attempts, trace
from tailslate_services.schemas.tasks import Blocked, Failed, Interrupted
from tests.services.db.test_jobs import SUBMISSION, do, queued_attempts


@pytest.fixture
def db(tmp_path):
    with open_database(f"sqlite:///{tmp_path}/test.db", migrate_first=True) as database:
        yield database


@pytest.fixture
def job(db):
    return jobs.submit(db, SUBMISSION)


def only_task(db, job):
    (task,) = trace.page(db, job.id, after=0, limit=9).tasks
    return task


def test_each_way_in_which_an_attempt_ends_is_recorded_once(db, job):
    def lose_the_worker():
        db.execute(text("UPDATE workflow_status SET status='PENDING', executor_id='gone'"))
        assert attempts.recover(db) == 1

    assert (only_task(db, job).state, only_task(db, job).attempts) == ("queued", 0)
    for outcome in (Interrupted(), Blocked("Triton is away"), Failed("crashed", "it crashed")):
        do(db, *queued_attempts(db, job), outcome)
    lose_the_worker()
    attempts.begin(db, *queued_attempts(db, job), "gone")
    lose_the_worker()
    attempts.begin(db, *queued_attempts(db, job), "other")
    assert (only_task(db, job).state, only_task(db, job).attempts) == ("running", 6)
    jobs.cancel(db, job.id)
    jobs.retry(db, job.id, None)
    do(db, *queued_attempts(db, job), Failed("bad_video", "no video", permanent=True))

    task = only_task(db, job)
    assert (task.state, task.attempts, task.finished_at) == ("stopped", 7, None)
    assert [(a.number, a.worker, a.outcome, a.message) for a in task.incomplete_attempts] == [
        (1, "worker", "interrupted", None),
        (2, "worker", "blocked", "Triton is away"),
        (3, "worker", "failed", "it crashed"),
        (4, None, "lost", None),
        (5, "gone", "lost", None),
        (6, "other", "stopped", None),
        (7, "worker", "failed", "no video"),
    ]


def test_the_latest_attempts_are_kept_and_all_are_counted(db, job):
    db.execute(update(TaskRow).values(failures=1, workers_lost=2))  # As schema 0003 left it.
    assert only_task(db, job).attempts == 3
    for _ in range(22):
        do(db, *queued_attempts(db, job), Interrupted())
    task = only_task(db, job)
    assert (task.attempts, [a.number for a in task.incomplete_attempts]) == (25, [*range(6, 26)])
