"""What can befall a cluster. Each fault is a context: entering strikes, and leaving heals.

`side` is 0 or 1. Of each pair of processes, that one is killed and the other frozen. Of the
scalers, it is always the leader.
"""

import os
import signal
import time
from contextlib import contextmanager

import psutil
import psycopg

from tests.servers import eventually

# Long enough for the APIs' and the scalers' statements to time out, and for heartbeats to go stale.
_DATABASE_FREEZE_S = 16


@contextmanager
def kill_worker(cluster, side):
    _catch_at_work(cluster, cluster.workers[side])
    with _dead(cluster.workers[side]):
        yield


@contextmanager
def freeze_worker(cluster, side):
    """It wakes only when its task has moved on."""
    worker = cluster.workers[1 - side]
    _catch_at_work(cluster, worker)
    yield
    eventually(lambda: not _has_task(cluster, worker))
    worker.process.send_signal(signal.SIGCONT)


def kill_api(cluster, side):
    return _dead(cluster.apis[side])


def freeze_api(cluster, side):
    return _frozen(cluster.apis[1 - side].process.pid)


@contextmanager
def kill_replica(cluster, side):
    replica = cluster.replicas[side]
    os.kill(replica.pid, signal.SIGKILL)
    yield
    replica.stop()
    replica.start()


def freeze_replica(cluster, side):
    return _frozen(cluster.replicas[1 - side].pid)


def kill_scaler(cluster, side):
    return _dead(_leader(cluster))


def freeze_scaler(cluster, side):
    return _frozen(_leader(cluster).process.pid)


def kill_broker(cluster, side):
    return _dead(cluster.broker)


def kill_store(cluster, side):
    return _dead(cluster.s3)


@contextmanager
def freeze_database(cluster, side):
    """It wakes before the next fault strikes, because a frozen server cannot also be restarted."""
    with cluster.database.frozen():
        time.sleep(_DATABASE_FREEZE_S)
    yield


def kill_database(cluster, side):
    return _dead(cluster.database)


FAULTS = [
    *(freeze_worker, kill_worker, kill_broker, kill_replica, freeze_replica),
    *(freeze_scaler, kill_scaler, kill_api, freeze_api, kill_store),
    *(freeze_database, kill_database),
]
"""They strike in this order and heal in its reverse, as a service needs its database to start."""


@contextmanager
def _dead(server):
    server.kill()
    yield
    server.start()


@contextmanager
def _frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def _leader(cluster):
    """The scaler that leads, once one does that is awake."""

    def leads(scaler):
        is_awake = psutil.Process(scaler.process.pid).status() != psutil.STATUS_STOPPED
        return is_awake and "tailslate_scaler_leader 1" in scaler.get("/metrics").text

    return eventually(lambda: next(filter(leads, cluster.scalers), None))


def _catch_at_work(cluster, worker):
    """Leaves the worker frozen, in the middle of a task."""

    def caught():
        worker.process.send_signal(signal.SIGSTOP)
        if not (busy := _has_task(cluster, worker)):
            worker.process.send_signal(signal.SIGCONT)
        return busy

    eventually(caught)


def _has_task(cluster, worker):
    name = [r["worker"] for r in worker.records() if r["event"] == "worker started"][-1]
    with psycopg.connect(cluster.settings["database_url"]) as connection:
        query = "SELECT FROM tasks WHERE state = 'running' AND worker = %s"
        return connection.execute(query, [name]).rowcount > 0
