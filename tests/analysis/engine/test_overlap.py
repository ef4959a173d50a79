"""While a batch waits for Triton, a scan goes on with the next ones, within its memory."""

import asyncio
from contextlib import nullcontext

import numpy as np
import pytest

from tailslate import Look, Pipeline
from tailslate.engine import overlap
from tailslate.engine.inference import SharedModels
from tailslate.engine.planner import plan
from tailslate.engine.scanner import BATCHES_AT_ONCE, scan
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tailslate_connector import Connector, NoReplicaError
from tailslate_models import ModelId
from tests.films import encode, shot

PINS = {"echo": ModelId("echo", 1, "0" * 64)}
BATCHES = 8  # Of 8 frames each.


class Gate(Connector):
    """Echoes its input, last call first, and only once `together` calls are waiting."""

    backend = "triton"

    def __init__(self, together, error=None):
        self.together, self.error, self.waiting, self.most_waiting = together, error, [], 0

    async def infer(self, model, tensors):
        self.waiting.append(opened := asyncio.Event())
        self.most_waiting = max(self.most_waiting, len(self.waiting))
        try:
            if len(self.waiting) == self.together:
                if self.error:
                    raise self.error
                for each in reversed(self.waiting):
                    each.set()
            await opened.wait()
        finally:
            self.waiting.remove(opened)
        return tensors

    async def models(self):
        return set()

    async def aclose(self):
        pass


class Echoes(Pipeline[int]):
    uses = ("echo",)

    def look(self, video, seen):
        yield Look(span=video.span, size=(8, 8), crops=True)

    async def observe(self, batch, models):
        return (await models.infer("echo", time=np.array(batch.times)))["time"].tolist()

    def conclude(self, video, seen):
        return []


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("overlap") / "film.mp4", shot(0, 8 * BATCHES))


async def scanned(path, connector):
    pipelines = {"echoes": Echoes()}
    with FileSource(path) as source, Reader(source, probe(source)[0]) as reader:
        [segment] = plan(reader.video, pipelines, [])
        return await scan(reader, segment, pipelines, connector, PINS)


async def test_several_batches_wait_at_once_and_their_observations_keep_their_order(path):
    gate = Gate(BATCHES_AT_ONCE)
    times, echoes = zip(*(await scanned(path, gate)).observations["echoes"], strict=True)
    assert gate.most_waiting == BATCHES_AT_ONCE > 1
    assert len(times) == 8 * BATCHES
    assert list(times) == list(echoes) == sorted(times)


async def test_a_failure_is_raised_as_it_is_and_cancels_the_other_calls(path):
    gate = Gate(BATCHES_AT_ONCE, NoReplicaError("gone"))
    with pytest.raises(NoReplicaError, match="gone"):
        await scanned(path, gate)
    assert gate.waiting == []


@pytest.mark.parametrize(("share", "expected"), [(0.01, 5), (0.4, 3), (2, 1)])
async def test_the_items_in_progress_are_limited_in_number_and_in_bytes(share, expected):
    held, counts = set(), []

    async def items():
        for number in range(12):
            held.add(number)
            counts.append(len(held))
            yield number

    async def handle(number):
        held.remove(number)
        return -number

    answers = await overlap.overlapped(items(), handle, lambda _: share * overlap.MAX_BYTES, 5)
    assert answers == [-number for number in range(12)]
    assert max(counts) == expected


async def test_an_input_that_is_in_flight_is_not_sent_again():
    models = SharedModels(Gate(together=2), PINS, nullcontext)
    # The first and the last pass the gate together. The second then needs no inference.
    asked = [[1, 2], [2, 1], [3]]
    answers = await asyncio.gather(*(models.infer("echo", x=np.array(each)) for each in asked))
    assert [answer["x"].tolist() for answer in answers] == asked
    assert models.inferences == {"echo": 3}
    assert models.wait_s > 0
