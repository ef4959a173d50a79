"""The pool, on healthy replicas."""

import asyncio

import numpy as np
import pytest
import trustme
from tritonclient.grpc.aio import InferenceServerClient

from tailslate_connector import NoReplicaError, Tls, TritonPool
from tests.connector.traffic import double, executions, gets_work, items, requests, traffic
from tests.servers import free_port
from tests.servers.haproxy import haproxy

ITEM_BYTES = 16


async def test_requests_sent_one_at_a_time_take_turns(full, small, toy):
    before = items(full), items(small)
    async with TritonPool([full.address, small.address]) as pool:
        await pool.models()
        for _ in range(10):
            await double(pool, toy)
    assert (items(full), items(small)) == (before[0] + 5, before[1] + 5)


async def test_a_model_is_sent_only_to_replicas_that_have_it(full, small, spin):
    steps = np.arange(6).reshape(6, 1)
    async with TritonPool([small.address, full.address]) as pool:
        answer = await pool.infer(spin.id.served_name, {"steps": steps})
        assert spin.id.served_name in await pool.models()
    np.testing.assert_array_equal(answer["y"], steps)


async def test_concurrent_requests_are_batched_together(small, toy):
    before = requests(small), executions(small)
    async with TritonPool([small.address]) as pool:
        await asyncio.gather(*(double(pool, toy, start=i) for i in range(64)))
    assert requests(small) - before[0] == 64
    assert executions(small) - before[1] < 64


@pytest.mark.parametrize(
    ("max_request_bytes", "expected"),
    [(10**9, 3), (5 * ITEM_BYTES, 4), (5 * ITEM_BYTES - 1, 5), (1, 20)],
)
async def test_a_batch_is_split_by_the_models_limit_and_by_bytes(
    small, toy, max_request_bytes, expected
):
    before = requests(small)
    async with TritonPool([small.address], max_request_bytes=max_request_bytes) as pool:
        await double(pool, toy, count=20)
    assert requests(small) - before == expected


async def test_requests_in_flight_are_bounded(full, small, toy, monkeypatch):
    infer = InferenceServerClient.infer
    in_flight = [0]

    async def spy(*args):
        in_flight.append(in_flight[-1] + 1)
        try:
            return await infer(*args)
        finally:
            in_flight.append(in_flight[-1] - 1)

    monkeypatch.setattr(InferenceServerClient, "infer", spy)
    async with TritonPool([full.address, small.address], max_in_flight=3) as pool:
        await asyncio.gather(*(double(pool, toy, count=20) for _ in range(5)))
    assert max(in_flight) == 3


async def test_replicas_follow_dns(full, small, toy, spin, dns):
    dns["triton.test"] = [full.address]
    async with TritonPool(["triton.test:8001"]) as pool, traffic(pool, toy):
        await gets_work(full)
        dns["triton.test"] = [full.address, small.address]
        await gets_work(small)

        dns["triton.test"] = [small.address]
        async with asyncio.timeout(60):
            while spin.id.served_name in await pool.models():  # noqa: ASYNC110
                await asyncio.sleep(0.05)

        del dns["triton.test"]
        for _ in range(5):
            await gets_work(small)


async def test_proxy_variables_are_ignored(small, toy, monkeypatch):
    for name in ("grpc_proxy", "https_proxy", "http_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    for name in ("no_grpc_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    async with TritonPool([small.address.replace("127.0.0.1", "localhost")]) as pool:
        await double(pool, toy)


async def test_tls_checks_the_host_name_and_both_certificates(small, toy, dns, tmp_path):
    authority = trustme.CA()
    client = authority.issue_cert("worker.test")
    ca, other_ca, server, cert, key = (tmp_path / f"{i}.pem" for i in range(5))
    authority.cert_pem.write_to_path(ca)
    trustme.CA().cert_pem.write_to_path(other_ca)
    authority.issue_cert("triton.test").private_key_and_cert_chain_pem.write_to_path(server)
    client.cert_chain_pems[0].write_to_path(cert)
    client.private_key_pem.write_to_path(key)

    async def connect(host, tls):
        async with TritonPool([f"{host}:443"], tls=tls) as pool:
            await double(pool, toy)

    async def refused(host, tls, cause):
        with pytest.raises(NoReplicaError, match=f"{host}:443.*{cause}"):
            await connect(host, tls)

    with haproxy([small.address], identity=server, client_ca=ca) as address:
        dns["triton.test"] = dns["other.test"] = [address]
        await connect("triton.test", Tls(ca, cert, key))
        await asyncio.gather(
            refused("other.test", Tls(ca, cert, key), "(?i:hostname verification|peer name)"),
            refused("triton.test", Tls(other_ca, cert, key), "CERTIFICATE_VERIFY_FAILED"),
            refused("triton.test", Tls(ca), ""),
            refused("triton.test", None, ""),
        )
