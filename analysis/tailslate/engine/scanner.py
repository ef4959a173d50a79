"""Scans a segment: decodes it once, and gives each pipeline the frames and sound it asked for."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, nullcontext
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any, TypeVar

from pydantic import JsonValue, TypeAdapter

from tailslate.contract import Batch, Excerpt, Look, Models, Pipeline, Sound
from tailslate.engine.inference import AroundInference, SharedModels
from tailslate.engine.overlap import overlapped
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
_Pairs = list[tuple[int, JsonValue]]

# The core stays busy while a batch waits for Triton up to this many times as long as it took to
# decode. More would only lengthen the queue of a pool that is too small.
BATCHES_AT_ONCE = 4

# A frame that is kept for crops is held as it was decoded, and then as RGB too.
_CROP_BYTES_PER_PIXEL = 4.5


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
    # Models in this process use the cores that decoding would, so overlap only costs memory.
    at_once = BATCHES_AT_ONCE if connector.backend == "triton" else 1
    looks = list(dict.fromkeys(chain(*segment.looks.values())))
    undecoded = set(chain(*segment.windows.values()))
    progress = 0.0

    def advance(fraction: float) -> None:
        nonlocal progress
        on_progress(progress := max(progress, min(1, fraction)))

    async def observe(batch: Batch | Sound) -> tuple[Look | None, dict[str, _Pairs]]:
        """The batch's look, unless it is sound, and each pipeline's observations of it."""
        done = (batch.times[-1] - segment.span.start) / segment.span.length
        if isinstance(batch, Sound):
            undecoded.difference_update(Span(time, time + batch.window) for time in batch.times)
            heard = {
                name: await _hear(name, pipelines[name], batch, windows, models)
                for name, windows in segment.windows.items()
            }
            # Sound is quick, so it counts as progress only where there is nothing else to do.
            advance(0 if looks else done)
            return None, heard
        seen = {
            name: await _observe(name, pipeline, batch, models)
            for name, pipeline in pipelines.items()
            if batch.look in segment.looks.get(name, ())
        }
        advance(done)
        return batch.look, seen

    async with aclosing(_prefetch(reader, _decode(reader, segment, looks))) as decoded:
        observed = await overlapped(decoded, observe, _bytes_held, at_once)

    def pairs_of(name: str, look: Look | None) -> _Pairs:
        return [pair for own, by_name in observed if own == look for pair in by_name[name]]

    asked = [(name, excerpt) for name, own in segment.excerpts.items() for excerpt in own]
    finished = count(1)

    async def hear(item: tuple[str, Excerpt, Sound | None]) -> JsonValue:
        name, excerpt, sound = item
        if sound is None:
            undecoded.add(excerpt.span)
        pairs = sound and await _hear(name, pipelines[name], sound, [excerpt.span], models)
        advance(next(finished) / len(asked))
        return pairs[0][1] if pairs else None

    decoding = ((name, excerpt, _sound_of(reader, excerpt)) for name, excerpt in asked)
    async with aclosing(_prefetch(reader, decoding)) as excerpts:
        answers = iter(await overlapped(excerpts, hear, lambda item: _bytes_held(item[2]), at_once))

    streams = sorted({track.stream for track in chain(*segment.subtitles.values())})
    async with aclosing(_prefetch(reader, ((s, reader.subtitles(s)) for s in streams))) as tracks:
        subtitles = {stream: found async for stream, found in tracks}

    reading, damaged = reader.take_stats()
    return Scan(
        segment=segment,
        format=SCAN_FORMAT,
        # Kept in the order of the looks, so that if two observe a frame, the same one always wins.
        observations={
            name: [pair for look in looks for pair in pairs_of(name, look)]
            for name, looks in segment.looks.items()
        },
        damaged=damaged,
        sounds={name: pairs_of(name, None) for name in segment.windows},
        excerpts={name: list(islice(answers, len(own))) for name, own in segment.excerpts.items()},
        subtitles=subtitles,
        undecodable_sound=min((window.start for window in undecoded), default=None),
        work=reading + Work(inferences=models.inferences, inference_wait_s=models.wait_s),
    )


async def _observe(name: str, pipeline: Pipeline[Any], batch: Batch, models: Models) -> _Pairs:
    observations = list(await pipeline.observe(batch, models))
    if len(observations) != len(batch.times):
        raise PipelineError(
            f"{name} made {len(observations)} observations of {len(batch.times)} frames"
        )
    adapter, _ = observation_adapters(type(pipeline))
    return _as_json(adapter, batch.times, observations)


async def _hear(
    name: str, pipeline: Pipeline[Any], sound: Sound, windows: list[Span], models: Models
) -> _Pairs:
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
) -> _Pairs:
    return [
        (time, adapter.dump_python(adapter.validate_python(observation), mode="json"))
        for time, observation in zip(times, observations, strict=True)
        if observation is not None
    ]


def _bytes_held(batch: Batch | Sound | None) -> int:
    if not isinstance(batch, Batch):
        return batch.samples.nbytes if batch else 0
    full_size = batch.look.crops * len(batch.times) * batch.video.width * batch.video.height
    return batch.pixels.nbytes + batch.before.nbytes + round(full_size * _CROP_BYTES_PER_PIXEL)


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
