"""A clock that steps, and one that disagrees with the database's. Only our own code sees them."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import text

from tailslate_services.db import clock, deliveries, jobs, leases, pools, workers
from tailslate_services.db.migrate import open_database
from tailslate_services.db.tables import DeliveryRow, now
from tailslate_services.db.tasks import attempts
from tailslate_services.housekeeping.service import _Recovery
from tailslate_services.schemas.limits import Limits
from tailslate_services.schemas.pools import PoolDecision
from tailslate_services.schemas.scaler import ScalerReport
from tailslate_services.schemas.tasks import Failed
from tests.servers.postgres import postgres
from tests.services.db.test_jobs import SUBMISSION, queued_attempts

HOUR_S = 3600


@pytest.fixture
def step(monkeypatch):
    """Moves this process's clock by some seconds."""

    class Stepped(datetime):
        offset_s = 0

        @classmethod
        def now(cls, tz):
            return datetime.now(tz) + timedelta(seconds=cls.offset_s)

    def step(seconds):
        Stepped.offset_s += seconds

    monkeypatch.setattr(clock, "datetime", Stepped)
    monkeypatch.setattr(clock.CLOCK, "_offset", timedelta())
    return step


@pytest.fixture
def db(tmp_path):
    with open_database(f"sqlite:///{tmp_path}/test.db", migrate_first=True) as database:
        yield database


@pytest.fixture
def recover(db, monkeypatch):
    """Whenever it pauses, the worker `alive` sends a heartbeat."""

    async def beat(seconds):
        workers.beat(db, "alive")

    monkeypatch.setattr(asyncio, "sleep", beat)
    return _Recovery(db)


def test_a_dead_worker_stays_dead_when_the_clock_is_set_back(db, step):
    workers.beat(db, "dead")
    step(-HOUR_S)
    workers.beat(db, "alive")
    assert workers.alive(db) == {"alive"}
    workers.forget_dead(db)
    step(HOUR_S)
    assert workers.alive(db) == set()


@pytest.mark.parametrize("seconds", [HOUR_S, -HOUR_S])
async def test_a_step_takes_no_task_from_a_live_worker(db, step, recover, seconds):
    job = jobs.submit(db, SUBMISSION)
    held = queued_attempts(db, job)
    db.execute(text("UPDATE workflow_status SET status='PENDING', executor_id='alive'"))
    await recover()
    step(seconds)
    await recover()
    assert queued_attempts(db, job) == held


async def test_retries_do_not_wait_for_a_clock_that_was_set_back(db, step, recover):
    def delayed_until_s():
        with db.read() as session:
            return (
                session.scalar(text("SELECT max(delay_until_epoch_ms) FROM workflow_status")) / 1e3
            )

    job = jobs.submit(db, SUBMISSION)
    attempts.finish(db, *queued_attempts(db, job), Failed("crashed", ""), max_attempts=2)
    db.execute(
        text("UPDATE workflow_status SET delay_until_epoch_ms = delay_until_epoch_ms + 36e5")
    )
    with db.write() as session:
        session.add(DeliveryRow(event_id="1", job_id="", url="", secret="", body="", due_at=now()))
    await recover()
    step(-HOUR_S)
    await recover()
    assert len(deliveries.claim(db, 9, 60)) == 1
    assert delayed_until_s() <= datetime.now(UTC).timestamp()


def test_a_dead_holders_lease_ends_in_a_minute_when_the_clock_is_set_back(db, step):
    assert leases.hold(db, "relay", "dead", 10)
    step(-HOUR_S)
    assert not leases.hold(db, "relay", "next", 10)
    step(60)
    assert leases.hold(db, "relay", "next", 10)


def test_the_scalers_records_stay_in_order_when_the_clock_is_set_back(db, step, monkeypatch):
    def turn(size):
        report = ScalerReport(time=now(), driver="", interval_s=1, limits=Limits())
        change = PoolDecision(time=now(), pool="workers", previous_size=0, size=size, reason="")
        pools.record(db, report, [change])
        return report

    monkeypatch.setattr(pools, "KEPT_SAMPLES", 1)
    turn(1)
    step(-HOUR_S)
    new = turn(2)
    assert [decision.size for decision in pools.decisions(db)] == [2, 1]
    assert [sample.time for sample in pools.samples(db)] == [new.time]


def test_a_machine_whose_clock_is_wrong_stores_the_databases_time(step):
    step(HOUR_S)
    with postgres() as server:
        began = datetime.now(UTC)
        with open_database(server.url, migrate_first=True) as db:
            assert began < jobs.submit(db, SUBMISSION).created_at < datetime.now(UTC)
