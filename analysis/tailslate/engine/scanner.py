"""Scans a segment: decodes it once, and gives each pipeline the frames and sound it asked for."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, nullcontext
from dataclasses import replace
from itertools import chain
from typing import Any, TypeVar

from pydantic import JsonValue, TypeAdapter

from tailslate.contract import Batch, Excerpt, Look, Models, Pipeline, Sound
from tailslate.engine.inference import AroundInference, SharedModels
from tailslate.engine.planner import divide, windows_within
from tailslate.engine.registry import Pipelines
from tailslate.engine.segments import SCAN_FORMAT, Scan, Segment, observation_adapters
from tailslate.errors import PipelineError
from tailslate.media.batches import batches
from tailslate.media.cursor import SHARED_BYTES
from tailslate.media.reader import Reader
from tailslate.media.windows import sounds
from tailslate.result import Work
from tailslate.video import Span
from tailslate_connector import Connector
from tailslate_models import ModelId

_Item = TypeVar("_Item")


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
    heard: dict[str, list[tuple[int, JsonValue]]] = {name: [] for name in segment.windows}
    undecoded = set(chain(*segment.windows.values()))
    progress = 0.0
    async with aclosing(_prefetch(reader, _decode(reader, segment, looks))) as decoded:
        async for batch in decoded:
            if isinstance(batch, Sound):
                undecoded -= {Span(time, time + batch.window) for time in batch.times}
                for name, windows in segment.windows.items():
                    heard[name] += await _hear(name, pipelines[name], batch, windows, models)
            else:
                for name, pipeline in pipelines.items():
                    if (name, batch.look) in observed:
                        observed[name, batch.look] += await _observe(name, pipeline, batch, models)
            done = (batch.times[-1] - segment.span.start) / segment.span.length
            # Sound is quick, so it counts as progress only where there is nothing else to do.
            progress = max(progress, 0 if looks and isinstance(batch, Sound) else min(1, done))
            on_progress(progress)

    excerpts: dict[str, list[JsonValue]] = {name: [] for name in segment.excerpts}
    asked = [(name, excerpt) for name, own in segment.excerpts.items() for excerpt in own]
    decoding = ((name, excerpt, _sound_of(reader, excerpt)) for name, excerpt in asked)
    async with aclosing(_prefetch(reader, decoding)) as decoded_excerpts:
        async for name, excerpt, sound in decoded_excerpts:
            if sound is None:
                undecoded.add(excerpt.span)
            pairs = sound and await _hear(name, pipelines[name], sound, [excerpt.span], models)
            excerpts[name].append(pairs[0][1] if pairs else None)
            on_progress(max(progress, sum(map(len, excerpts.values())) / len(asked)))

    streams = sorted({track.stream for track in chain(*segment.subtitles.values())})
    async with aclosing(_prefetch(reader, ((s, reader.subtitles(s)) for s in streams))) as tracks:
        subtitles = {stream: found async for stream, found in tracks}

    reading, damaged = reader.take_stats()
    return Scan(
        segment=segment,
        format=SCAN_FORMAT,
        # Kept in the order of the looks, so that if two observe a frame, the same one always wins.
        observations={
            name: [pair for look in looks for pair in observed[name, look]]
            for name, looks in segment.looks.items()
        },
        damaged=damaged,
        sounds=heard,
        excerpts=excerpts,
        subtitles=subtitles,
        undecodable_sound=min((window.start for window in undecoded), default=None),
        work=reading + Work(inferences=models.inferences, inference_wait_s=models.wait_s),
    )


async def _observe(
    name: str, pipeline: Pipeline[Any], batch: Batch, models: Models
) -> list[tuple[int, JsonValue]]:
    observations = list(await pipeline.observe(batch, models))
    if len(observations) != len(batch.times):
        raise PipelineError(
            f"{name} made {len(observations)} observations of {len(batch.times)} frames"
        )
    adapter, _ = observation_adapters(type(pipeline))
    return _as_json(adapter, batch.times, observations)


async def _hear(
    name: str, pipeline: Pipeline[Any], sound: Sound, windows: list[Span], models: Models
) -> list[tuple[int, JsonValue]]:
    """A pipeline's observations of those windows in a batch that it asked for."""
    rows = [row for row, at in enumerate(sound.times) if Span(at, at + sound.window) in windows]
    if not rows:
        return []
    own = replace(sound, times=[sound.times[row] for row in rows], samples=sound.samples[rows])
    observations = list(await pipeline.hear(own, models))
    if len(observations) != len(rows):
        raise PipelineError(f"{name} made {len(observations)} observations of {len(rows)} windows")
    _, adapter = observation_adapters(type(pipeline))
    return _as_json(adapter, own.times, observations)


def _as_json(
    adapter: TypeAdapter[Any], times: Iterable[int], observations: Iterable[object]
) -> list[tuple[int, JsonValue]]:
    return [
        (time, adapter.dump_python(adapter.validate_python(observation), mode="json"))
        for time, observation in zip(times, observations, strict=True)
        if observation is not None
    ]


def _sound_of(reader: Reader, excerpt: Excerpt) -> Sound | None:
    return next((replace(each, excerpt=excerpt) for each in sounds(reader, [excerpt.span])), None)


def _decode(reader: Reader, segment: Segment, looks: list[Look]) -> Iterator[Batch | Sound]:
    """The segment's sound and frames. With both, it goes in parts whose bytes they can share."""
    video, parts = reader.video, [segment.span]
    reader.shared.keeping = bool(looks and segment.windows)
    if reader.shared.keeping:
        # Half of what fits, because the bit rate varies and a window may outlast its part.
        part_s = video.seconds(video.span.length) * SHARED_BYTES / 2 / reader.size
        parts = divide(video, segment.span, part_s, looks)
    for part in parts:
        yield from sounds(reader, chain(*windows_within(video, part, segment.windows).values()))
        yield from batches(reader, looks, part)


async def _prefetch(reader: Reader, batches: Iterator[_Item]) -> AsyncGenerator[_Item]:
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
