"""Scans a segment: decodes it once, and shows the frames to each pipeline that asked for them."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, nullcontext

from pydantic import JsonValue

from tailslate.contract import Batch, Look
from tailslate.engine.inference import AroundInference, SharedModels
from tailslate.engine.registry import Pipelines
from tailslate.engine.segments import Scan, Segment, observation_adapter
from tailslate.errors import PipelineError
from tailslate.media.batches import batches
from tailslate.media.reader import Reader
from tailslate.result import Work
from tailslate_connector import Connector
from tailslate_models import ModelId


async def scan(
    reader: Reader,
    segment: Segment,
    pipelines: Pipelines,
    connector: Connector,
    pins: Mapping[str, ModelId],
    on_progress: Callable[[float], None] = lambda fraction: None,
    around_inference: AroundInference = nullcontext,
) -> Scan:
    """Scan a segment. The reader may serve another one afterwards, unless this one fails."""
    models = SharedModels(connector, pins, around_inference)
    observed: dict[tuple[str, Look], list[tuple[int, JsonValue]]] = {
        (name, look): [] for name, looks in segment.looks.items() for look in looks
    }
    looks = list(dict.fromkeys(look for _, look in observed))
    async with aclosing(_prefetch(reader, batches(reader, looks, segment.span))) as decoded:
        async for batch in decoded:
            for name, pipeline in pipelines.items():
                if (name, batch.look) not in observed:
                    continue
                observations = list(await pipeline.observe(batch, models))
                if len(observations) != len(batch.times):
                    raise PipelineError(
                        f"{name} made {len(observations)} observations of {len(batch.times)} frames"
                    )
                adapter = observation_adapter(type(pipeline))
                observed[name, batch.look] += [
                    (time, adapter.dump_python(adapter.validate_python(observation), mode="json"))
                    for time, observation in zip(batch.times, observations, strict=True)
                    if observation is not None
                ]
            on_progress(min(1, (batch.times[-1] - segment.span.start) / segment.span.length))

    reading, damaged = reader.take_stats()
    return Scan(
        segment=segment,
        # Kept in the order of the looks, so that if two observe a frame, the same one always wins.
        observations={
            name: [pair for look in looks for pair in observed[name, look]]
            for name, looks in segment.looks.items()
        },
        damaged=damaged,
        work=reading + Work(inferences=models.inferences, inference_wait_s=models.wait_s),
    )


async def _prefetch(reader: Reader, batches: Iterator[Batch]) -> AsyncGenerator[Batch]:
    """Decode in a thread, one batch ahead of the consumer."""
    with ThreadPoolExecutor(1, "decode") as thread:
        next_batch = thread.submit(next, batches, None)
        try:
            while batch := await asyncio.wrap_future(next_batch):
                next_batch = thread.submit(next, batches, None)
                yield batch
        except BaseException:
            reader.interrupt()  # Or leaving the executor would wait for the whole batch.
            raise
