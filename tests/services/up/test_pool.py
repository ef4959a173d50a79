import os
import signal
import subprocess
import time

from tailslate_services.up.pool import ProcessPool
from tailslate_services.up.supervisor import _Replica
from tests.servers import eventually
from tests.servers.triton import replica, toy_model


class Sleeper(subprocess.Popen):
    def __init__(self):
        super().__init__(["sleep", "300"])

    stop = subprocess.Popen.terminate

    def answers(self):
        return True


def test_a_pool_grows_replaces_the_dead_and_sheds_its_newest():
    members = []

    def start():
        members.append(member := Sleeper())
        return member

    def alive():
        return [n for n, member in enumerate(members) if member.returncode is None]

    pool = ProcessPool("sleeper", start)
    try:
        for size in (1, 3):
            pool.resize(size)
            eventually(lambda size=size: len(pool.members) == size)
        members[0].kill()
        eventually(lambda: len(members) == 4 and len(pool.members) == 3)
        assert alive() == [1, 2, 3]
        pool.resize(1)
        assert pool.size == 1
        eventually(lambda: alive() == [3])  # It took the place of the first member.
    finally:
        pool.close()
    assert alive() == []


def test_closing_waits_until_a_member_has_cleaned_up():
    cleaned = []

    class Tidy(Sleeper):
        def stop(self):
            self.terminate()
            time.sleep(0.3)
            cleaned.append(True)

    pool = ProcessPool("sleeper", Tidy)
    pool.resize(1)
    eventually(lambda: pool.members)
    pool.close()
    assert cleaned


def test_a_frozen_replica_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr("tailslate_services.up.pool._PROBE_S", 0.1)
    monkeypatch.setattr("tailslate_services.up.pool._MISSES_UNTIL_KILLED", 1)
    monkeypatch.setattr("tests.servers.triton.LocalTriton", _Replica)
    with replica([toy_model(tmp_path)]) as triton:
        triton.on_exit, first = lambda: None, triton.pid

        def start():
            if starts:
                triton.start()
            starts.append(True)
            return triton

        pool, starts = ProcessPool("replica", start), []
        try:
            pool.resize(1)
            assert triton.answers()
            os.kill(first, signal.SIGSTOP)
            eventually(lambda: triton.pid != first and pool.ready)
        finally:
            pool.close()
