import asyncio
import threading

import numpy as np
import onnxruntime
import pytest

from tailslate_connector import ConnectorError, InProcess
from tests.connector import graphs
from tests.connector.graphs import rows

FOREVER = {"steps": np.full((4, 1), 2**62)}


@pytest.fixture
def paths(tmp_path):
    return {
        name: graphs.save(graph, tmp_path / f"{name}.onnx")
        for name, graph in [
            ("double", graphs.DOUBLE),
            ("spin", graphs.SPIN),
            ("company", graphs.COMPANY),
        ]
    }


def before_each_run(monkeypatch, action):
    run = onnxruntime.InferenceSession.run

    def spy(*args):
        action()
        return run(*args)

    monkeypatch.setattr(onnxruntime.InferenceSession, "run", spy)


async def test_a_model_loads_on_first_use_once_and_off_the_event_loop(paths, monkeypatch):
    loads = []
    load = onnxruntime.InferenceSession

    def spy(path, *args, **kwargs):
        loads.append((path, threading.current_thread() is threading.main_thread()))
        return load(path, *args, **kwargs)

    monkeypatch.setattr(onnxruntime, "InferenceSession", spy)
    async with InProcess(paths, threads=4) as connector:
        assert await connector.models() == set(paths)
        await asyncio.gather(*(connector.infer("double", {"x": rows(3)}) for _ in range(8)))
    assert loads == [(paths["double"], False)]


async def test_cancelling_one_request_does_not_cancel_the_load_that_another_awaits(paths):
    async with InProcess(paths, threads=1) as connector:
        first, second = (
            asyncio.create_task(connector.infer("double", {"x": rows(1)})) for _ in range(2)
        )
        await asyncio.sleep(0)
        first.cancel()
        np.testing.assert_array_equal((await second)["y"], rows(1) * 2)


async def test_an_item_never_runs_with_its_batch_mates(paths):
    async with InProcess(paths) as connector:
        answer = await connector.infer("company", {"x": rows(5)})
    assert answer["y"].ravel().tolist() == [1] * 5


async def test_one_batch_keeps_every_thread_busy(paths, monkeypatch):
    before_each_run(monkeypatch, threading.Barrier(3, timeout=60).wait)
    async with InProcess(paths, threads=3) as connector:
        answer = await connector.infer("double", {"x": rows(6)})
    np.testing.assert_array_equal(answer["y"], rows(6) * 2)


async def test_cancelling_stops_an_item_that_has_begun(paths, monkeypatch):
    begun = threading.Event()
    before_each_run(monkeypatch, begun.set)
    async with InProcess(paths, threads=1) as connector, asyncio.timeout(60):
        endless = asyncio.create_task(connector.infer("spin", FOREVER))
        assert await asyncio.to_thread(begun.wait, 60)
        endless.cancel()
        # The only thread must be free again.
        assert "y" in await connector.infer("double", {"x": rows(1)})


@pytest.mark.parametrize("content", [None, b"not a model"])
async def test_a_file_that_cannot_be_loaded_is_named(tmp_path, content):
    path = tmp_path / "broken.onnx"
    if content:
        path.write_bytes(content)
    async with InProcess({"broken": path}) as connector:
        with pytest.raises(ConnectorError, match=r"cannot load model 'broken' from .*broken\.onnx"):
            await connector.infer("broken", {"x": rows(1)})
