import asyncio
import time

import httpx
import numpy as np
import pytest

from tailslate_connector import TritonPool
from tailslate_services.scaler.snapshot import TritonLoad
from tailslate_services.scaler.triton_metrics import Scrape, TritonMetrics, load_between, parse
from tests.servers import free_port
from tests.servers.triton import metric, replica, toy_model

IDLE = TritonLoad(0, 0)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return toy_model(tmp_path_factory.mktemp("model"), work=10)


async def send(triton, model, clients, requests):
    async def client(pool):
        for _ in range(requests):
            await pool.infer(model.id.served_name, {"x": np.ones((1, 4), np.float32)})

    async with TritonPool([triton.address], max_in_flight=clients) as pool:
        await asyncio.gather(*(client(pool) for _ in range(clients)))


def reading(triton):
    return parse(httpx.get(triton.metrics_url, trust_env=False, timeout=60).text, time.monotonic())


async def test_batches_and_instances_are_not_counted_as_more_time(model):
    with replica([model], instances=2) as triton:
        before = reading(triton)
        await send(triton, model, clients=32, requests=6)
        after = reading(triton)
        charged_s = metric(triton, "nv_inference_compute_infer_duration_us") / 1e6
    elapsed_s = after.at_s - before.at_s
    # Stretched to 1000 s, so that the limit of full use hides nothing.
    load = load_between(before, Scrape(before.at_s + 1000, after.models), instances=2)
    assert load.utilization * 1000 < charged_s / 2, "Triton charges a batch to each of its requests"
    assert charged_s / 2 / model.max_batch_size <= load.utilization * 1000 <= elapsed_s * 1.1
    assert load.pending > 0


async def test_replicas_come_go_and_restart(model):
    metrics, absent = TritonMetrics(), f"http://127.0.0.1:{free_port()}/metrics"
    with replica([model], metrics_port=free_port()) as first:
        assert await metrics.read([first.metrics_url, absent]) is None
        assert await metrics.read([first.metrics_url, absent]) == IDLE
        with replica([model]) as second:
            both = [first.metrics_url, second.metrics_url]
            await send(second, model, clients=1, requests=3)
            assert await metrics.read(both) == IDLE, "what a newcomer did before is not recent"
            await send(first, model, clients=1, requests=5)
            assert (await metrics.read(both)).utilization > 0
        assert await metrics.read(both) == IDLE

        first.stop()
        first.start()
        await send(first, model, clients=1, requests=2)
        assert 0 < (await metrics.read(both)).utilization < 1
    assert await metrics.read(both) is None


def test_requests_that_never_finish_still_count_as_pending():
    text = 'nv_inference_pending_request_count{model="m",version="1"} 7\n'
    assert load_between(parse(text, 0), parse(text, 15)) == TritonLoad(0, 7)


def test_another_services_metrics_are_not_taken_for_an_idle_triton():
    with pytest.raises(ValueError, match="not Triton's"):
        parse("up 1\n", 0)
