"""The pool, while replicas die, drain, freeze and return."""

import asyncio
import os
import re
import signal
import socket
import time
from contextlib import contextmanager, nullcontext

import numpy as np
import pytest

from tailslate_connector import NoReplicaError, TritonPool
from tests.connector.traffic import double, gets_work, traffic, until
from tests.servers import free_port
from tests.servers.haproxy import haproxy
from tests.servers.triton import metric, replica


@contextmanager
def frozen(triton):
    os.kill(triton.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(triton.pid, signal.SIGCONT)


@pytest.fixture
def victim(toy):
    with replica([toy], grpc_port=free_port()) as triton:
        yield triton


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM], ids=lambda stop: stop.name)
@pytest.mark.parametrize("route", ["direct", "haproxy"])
async def test_no_request_fails_when_one_of_two_replicas_is_stopped(
    small, victim, toy, stop, route
):
    addresses = [victim.address, small.address]
    with haproxy(addresses) if route == "haproxy" else nullcontext() as balancer:
        async with TritonPool([balancer] if balancer else addresses) as pool, traffic(pool, toy):
            await gets_work(small, victim)
            os.kill(victim.pid, stop)
            await asyncio.to_thread(victim.wait)
            await gets_work(small)


async def test_requests_wait_for_the_only_replica_to_restart(victim, toy, monkeypatch):
    monkeypatch.setattr("tailslate_connector.pool.OUTAGE_WAIT_S", 120)
    async with TritonPool([victim.address]) as pool, traffic(pool, toy):
        await gets_work(victim)
        os.kill(victim.pid, signal.SIGKILL)
        await asyncio.to_thread(victim.wait)
        await asyncio.to_thread(victim.start)
        await gets_work(victim)


async def test_a_frozen_replica_loses_its_requests_and_is_readmitted(full, small, toy):
    async with TritonPool([full.address, small.address], deadline_s=60) as pool:
        await double(pool, toy)
        await pool.models()
        with frozen(small):
            await asyncio.gather(*(double(pool, toy, start=i) for i in range(8)))
        async with traffic(pool, toy):
            await gets_work(small)


async def test_a_slow_replica_keeps_its_request(full, spin, monkeypatch):
    monkeypatch.setattr("tailslate_connector.replica.PROBE_TIMEOUT_S", 1.5)
    frozen_after_s = 1 + 2 * 1.5 + 0.2
    steps, took_s, sent = 100_000, 0, 0
    before = metric(full, "nv_inference_exec_count", spin)
    async with TritonPool([full.address], deadline_s=120) as pool:
        await pool.models()
        while took_s < frozen_after_s:
            started = time.monotonic()
            await pool.infer(spin.id.served_name, {"steps": np.array([[steps]])})
            took_s, sent = time.monotonic() - started, sent + 1
            steps = int(steps * 1.5 * frozen_after_s / took_s)
    assert metric(full, "nv_inference_exec_count", spin) - before == sent


async def test_a_draining_replica_finishes_its_work_and_is_no_replica_for_more(spin, monkeypatch):
    monkeypatch.setattr("tailslate_connector.pool.OUTAGE_WAIT_S", 0.5)
    name = spin.id.served_name
    with replica([spin]) as triton:
        async with TritonPool([triton.address]) as pool:
            running = asyncio.create_task(pool.infer(name, {"steps": np.full((2, 1), 1_000_000)}))
            await until(lambda: metric(triton, "nv_inference_pending_request_count"))
            os.kill(triton.pid, signal.SIGTERM)
            with pytest.raises(NoReplicaError, match=triton.address):  # noqa: PT012
                for _ in range(10_000):
                    await pool.infer(name, {"steps": np.array([[1]])})
            assert (await running)["y"].shape == (2, 1)


async def test_a_request_ends_at_its_deadline(small, toy):
    async with TritonPool([small.address], deadline_s=2) as pool:
        await pool.models()
        with frozen(small), pytest.raises(NoReplicaError, match=f"within 2 s: {small.address}"):
            await double(pool, toy)


async def test_an_address_that_never_answers_does_not_stop_the_others(small, toy, dns):
    async with TritonPool([f"127.0.0.1:{free_port()}", "typo.test:8001", small.address]) as pool:
        await double(pool, toy, count=20)


async def test_no_replica_names_each_address_and_its_cause(toy, dns):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        causes = {
            f"127.0.0.1:{free_port()}": "Connection refused",
            f"127.0.0.1:{mute.getsockname()[1]}": "no answer in 4 s",
            "typo.test:8001": "cannot resolve",
        }
        # Far less than the deadline, or the patience for a replica that has been seen.
        async with TritonPool(list(causes)) as pool, asyncio.timeout(25):
            errors = await asyncio.gather(pool.models(), double(pool, toy), return_exceptions=True)
    for error in errors:
        assert isinstance(error, NoReplicaError)
        for address, cause in causes.items():
            assert re.search(f"{address}: [^;]*{cause}", str(error))
