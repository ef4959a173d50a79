"""Sending checked requests, and seeing from Triton's own metrics where they went."""

import asyncio
import itertools
import time
from contextlib import asynccontextmanager

import numpy as np

from tests.connector.graphs import rows
from tests.servers import eventually
from tests.servers.triton import metric

TIMEOUT_S = 120


async def double(connector, toy, count=1, start=0):
    x = rows(count, start)
    answer = await connector.infer(toy.id.served_name, {"x": x})
    np.testing.assert_array_equal(answer["y"], 2 * x, strict=True)


def items(triton):
    return metric(triton, "nv_inference_count")


def requests(triton):
    return metric(triton, "nv_inference_request_success")


def executions(triton):
    return metric(triton, "nv_inference_exec_count")


async def until(condition):
    await asyncio.to_thread(eventually, condition, TIMEOUT_S)


async def gets_work(*tritons):
    for triton in tritons:
        before = await asyncio.to_thread(items, triton)
        await until(lambda: items(triton) >= before + 8)  # noqa: B023


@asynccontextmanager
async def traffic(connector, toy, clients=8):
    """Keep requests in flight during the block. On leaving, each must have its right answer."""
    stop_at = time.monotonic() + TIMEOUT_S
    starts = itertools.count()

    async def client():
        while time.monotonic() < stop_at:
            await double(connector, toy, start=next(starts))

    async with asyncio.TaskGroup() as group:
        for _ in range(clients):
            group.create_task(client())
        yield
        stop_at = 0
