"""The running scaler on both databases. The tests stand in for workers, and threads for members."""

import json
import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial

import jsonschema_rs
import pytest
from sqlalchemy import text

from tailslate.result import Work as Cost
from tailslate_models.library import ModelLibrary
from tailslate_models.store.folder import ModelStore
from tailslate_services.db import jobs, leases, outbox, pools, workers
from tailslate_services.db.engine import Database
from tailslate_services.db.migrate import migrate
from tailslate_services.db.tables import TaskRow, now
from tailslate_services.db.tasks import attempts, demand
from tailslate_services.scaler.driver import DriverError, DryRun
from tailslate_services.scaler.loop import Scaler
from tailslate_services.scaler.tuned import starting_estimate
from tailslate_services.schemas.demand import TaskStats
from tailslate_services.schemas.events import json_schema
from tailslate_services.schemas.limits import Limits
from tailslate_services.schemas.tasks import Blocked
from tailslate_services.up.driver import ProcessDriver
from tailslate_services.up.pool import ProcessPool
from tests.servers import eventually
from tests.servers.postgres import postgres
from tests.servers.triton import toy_model
from tests.services.db.test_jobs import SCANNED, SUBMISSION, do, probed, queued_attempts


@pytest.fixture(scope="module")
def server():
    with postgres() as running:
        yield running


@pytest.fixture
def db(request, tmp_path):
    url = f"sqlite:///{tmp_path}/test.db"
    if getattr(request, "param", None) == "postgresql":
        url = request.getfixturevalue("server").new_database()
    with Database(url) as database:
        migrate(database)
        yield database


on_both = pytest.mark.parametrize("db", ["sqlite", "postgresql"], indirect=True)


class Member(threading.Event):
    stop = kill = threading.Event.set

    def answers(self):
        return True


@pytest.fixture
def driver():
    driver = ProcessDriver({name: ProcessPool(name, Member) for name in ("workers", "triton")})
    yield driver
    for pool in driver.pools.values():
        pool.close()


def scaler(db, driver, **options):
    return Scaler(db, driver, Limits(), interval_s=600, **options)


def sizes(driver):
    return [pool.size for pool in driver.pools.values()]


def observe(db, since, has_triton=True, triton_is_down=True):
    return demand.observe(db, since, now(), has_triton=has_triton, triton_is_down=triton_is_down)


@contextmanager
def pools_away(db):
    with db.write() as session:
        session.execute(text("ALTER TABLE pools RENAME TO away"))
    yield
    with db.write() as session:
        session.execute(text("ALTER TABLE away RENAME TO pools"))


def pool_events(db):
    events = [json.loads(row.body) for row in outbox.oldest(db, 1000)]
    return [event for event in events if event["type"].startswith("tailslate.pool.")]


@on_both
def test_the_store_tells_the_backlog_and_what_tasks_took(db):
    began = now()
    jobs.submit(db, replace(SUBMISSION, uses=[]))
    done, held, orphaned, _, _ = queued_attempts(db, probed(db, 5))
    do(db, done, replace(SCANNED, work=Cost(read_s=1, decode_s=2, inference_wait_s=9)))
    with db.write() as session:
        task = session.query(TaskRow).filter_by(kind="scan", state="done").one()
        task.started_at = task.finished_at - timedelta(seconds=100)
    workers.beat(db, "alive")
    attempts.begin(db, held, "alive")
    attempts.begin(db, orphaned, "dead")

    queue = observe(db, began)
    assert queue.without_model == TaskStats(unplanned_jobs=1)
    assert queue.with_model.wall_s >= 100
    assert replace(queue.with_model, wall_s=0) == TaskStats(
        queued=2, running=1, orphaned=1, arrived=5, planned_jobs=1, finished=1, blocked_s=9
    )
    assert observe(db, now()).with_model == TaskStats(queued=2, running=1, orphaned=1)
    alone = observe(db, began, has_triton=False)
    assert (alone.with_model, alone.without_model.outstanding) == (TaskStats(), 5)


def test_tasks_that_wait_for_a_model_which_triton_lacks_are_no_backlog(db):
    do(db, queued_attempts(db, probed(db, 9))[0], Blocked("no such model"))
    assert observe(db, now()).with_model.queued == 9
    assert observe(db, now(), triton_is_down=False).with_model.queued == 1


@on_both
def test_each_change_is_an_event_and_the_history_is_bounded(db, driver, monkeypatch):
    monkeypatch.setattr(pools, "KEPT_DECISIONS", 2)
    monkeypatch.setattr(pools, "KEPT_SAMPLES", 3)
    running = scaler(db, driver)
    for size in (1, 2, 3, 3, 4):
        pools.change_settings(db, "workers", {"minimum": size}, None)
        running.turn()

    events = pool_events(db)
    assert all(jsonschema_rs.is_valid(json_schema(), event) for event in events)
    ours = [(e["sequence"], e["data"]["size"]) for e in events if e["subject"] == "workers"]
    assert ours == [(1, 1), (2, 2), (3, 3), (4, 4)]
    assert [d.size for d in pools.decisions(db) if d.pool == "workers"] == [4, 3]
    assert [sample.workers for sample in pools.samples(db)] == [3, 3, 4]
    assert pools.report(db) == running.report
    assert running.report.last_error is None


def test_a_change_that_went_unrecorded_is_announced_once(db, driver):
    scaler(db, driver).turn()
    driver.resize("workers", 3)
    successor = scaler(db, driver)
    with pools_away(db):
        successor.turn()
    successor.turn()
    successor.turn()
    changes = [e["data"] for e in pool_events(db) if e["subject"] == "workers"]
    assert [(each["previous_size"], each["size"]) for each in changes] == [(0, 1), (1, 3)]


def test_a_new_policy_does_not_wait_for_the_interval(db, driver):
    stop = threading.Event()
    (thread := threading.Thread(target=scaler(db, driver).run, args=[stop])).start()
    try:
        eventually(lambda: sizes(driver) == [1, 1])
        pools.change_settings(db, "triton", {"minimum": 3}, None)
        eventually(lambda: sizes(driver) == [1, 3])
    finally:
        stop.set()
        thread.join()


def test_a_restart_shrinks_nothing_even_if_the_policy_cannot_be_read(db, driver):
    pools.change_settings(db, "workers", {"maximum": 30}, None)
    driver.resize("workers", 20)
    restarted = scaler(db, driver)
    with pools_away(db):
        restarted.turn()
    assert sizes(driver) == [20, 0]
    restarted.turn()
    assert sizes(driver) == [20, 1]
    assert "cannot use the database" in pools.report(db).last_error.message


def test_a_failing_driver_is_reported_and_its_other_work_goes_on(db, driver):
    class Refusing(ProcessDriver):
        def provision(self, pool, resources):
            if pool == "workers":
                raise DriverError("not allowed")
            return "triton ran out of memory"

    scaler(db, Refusing(driver.pools)).turn()
    assert sizes(driver) == [1, 1]
    assert pools.report(db).last_error.message == "not allowed"
    last = pool_events(db)[-1]
    assert (last["type"], last["subject"]) == ("tailslate.pool.provisioned", "triton")
    assert jsonschema_rs.is_valid(json_schema(), last)


def test_a_member_that_has_hung_is_not_reported_as_starting(db, driver, monkeypatch):
    monkeypatch.setattr("tailslate_services.up.pool._PROBE_S", 0.01)
    monkeypatch.setattr("tailslate_services.up.pool._MISSES_UNTIL_KILLED", math.inf)
    running = scaler(db, driver)
    running.turn()
    [hung] = eventually(lambda: driver.pools["triton"].members)
    hung.answers = lambda: False
    eventually(lambda: not driver.pools["triton"].ready)
    running.turn()
    triton = pools.report(db).pools["triton"]
    assert (triton.size, triton.ready, triton.starting, triton.unresponsive) == (1, 0, 0, 1)


def test_a_dry_run_and_a_follower_change_and_store_nothing(db, driver):
    dry = scaler(db, DryRun(driver))
    dry.turn()
    scaler(db, driver, leads=lambda: False).turn()
    assert dry.report.pools["workers"].size == 1
    assert (sizes(driver), pools.report(db), pool_events(db)) == ([0, 0], None, [])


@on_both
def test_a_second_scaler_takes_over_only_when_the_leader_falls_silent(db):
    first = partial(leases.hold, db, "scaler", "first", 2)
    second = partial(leases.hold, db, "scaler", "second", 600)
    until_s = time.monotonic() + 3
    while (renewed_s := time.monotonic()) < until_s:
        last_s = renewed_s
        assert first()
        assert not second()
    eventually(second)
    assert time.monotonic() - last_s >= 2
    assert not first()
    leases.release(db, "scaler", "first")
    assert not first()
    leases.release(db, "scaler", "second")
    assert first()


@on_both
def test_of_many_that_race_one_leads(db):
    with ThreadPoolExecutor(4) as threads:
        for _ in range(3):
            results = list(threads.map(lambda name: leases.hold(db, "scaler", name, 600), "abcd"))
            assert results.count(True) == 1
            leases.release(db, "scaler", "abcd"[results.index(True)])


def test_a_leader_that_lost_its_lease_while_frozen_changes_nothing(db, driver):
    provisioned = []

    class Freezing(ProcessDriver):
        def observe(self, pool):
            assert leases.hold(db, "scaler", "second", 600)
            return super().observe(pool)

        def provision(self, pool, resources):
            provisioned.append(pool)

    first = scaler(db, Freezing(driver.pools), leads=partial(leases.hold, db, "scaler", "first", 0))
    first.turn()
    assert (sizes(driver), provisioned, first.failing) == ([0, 0], [], False)


def test_no_scaler_leads_while_the_database_is_down(driver):
    with postgres() as server, Database(server.url) as db:
        migrate(db)
        leader = scaler(db, driver, leads=partial(leases.hold, db, "scaler", "first", 600))
        leader.turn()
        driver.resize("workers", 5)
        server.stop()
        leader.turn()
        leases.release(db, "scaler", "first")
        assert (leader.report, leader.failing, sizes(driver)) == (None, True, [5, 1])
        server.start()
        leader.turn()
        assert (leader.report.pools["workers"].size, leader.failing) == (5, False)


def test_the_stored_report_keeps_its_released_keys(db, driver):
    scaler(db, driver).turn()
    with db.read() as session:
        stored = json.loads(session.scalar(text("SELECT report FROM scaler")))
    assert set(stored) == {
        "time",
        "driver",
        "interval_s",
        "terms",
        "pools",
        "figures",
        "last_error",
    }


def test_a_tuned_throughput_sizes_triton_before_any_task_has_finished(
    db, driver, tmp_path, monkeypatch
):
    monkeypatch.setenv("TAILSLATE_MODEL_STORE", str(tmp_path / "store"))
    store = ModelStore(tmp_path / "store")
    store.append(toy_model(tmp_path).with_paths(store.copy_in), "tuned", items_per_s=3)
    probed(db, 90)
    scaler(db, driver, estimate=starting_estimate(ModelLibrary())).turn()
    assert sizes(driver) == [4, 4]
    assert "guessed ratio of 1.1" in pools.report(db).pools["triton"].reason
