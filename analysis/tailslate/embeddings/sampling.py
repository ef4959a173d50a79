"""Chooses the frames to embed: one every few seconds, unless it looks like the one before.

The first round compares each sample with the one before it, which any segment can do alone. The
second embeds the samples that have drifted, little by little, from the last one embedded.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import ClassVar, NamedTuple

import cv2
import numpy as np

from tailslate.contract import Batch, Look, Models, Pipeline, Pixels, Seen
from tailslate.embeddings.frames import FRAME, WIDTH, Frames, from_bytes
from tailslate.errors import PipelineError
from tailslate.video import Span, Video

# Raise this with any change to what an artefact holds, so that stored ones are made again.
_ARTEFACT_FORMAT = 1
# Closer samples would take more than 5.6 MB of storage an hour.
MIN_STORED_EVERY_S = 1

_MODEL_SIZE = (224, 224)
_THUMBNAIL_SIZE = (16, 16)
# A frame with no level above this, of 255, shows nothing. It would resemble every query a little.
_BLACK_LEVEL = 20
# A cell of the thumbnail has changed if it moved by this share of the picture's standard deviation,
# so that dark scenes are judged like bright ones, and by more levels than compression moves it.
_CHANGE_OF_CONTRAST = 0.35
_MIN_CHANGE_LEVELS = 4
# Frames look alike if no more than this many of the 256 cells have changed.
_MAX_CHANGED_CELLS = 4


class Sample(NamedTuple):
    """Both are in base64. A black frame has neither, and a skipped one has no embedding."""

    thumbnail: str = ""
    embedding: str = ""


class EmbedsFrames(Pipeline[Sample]):
    """The base of the pipelines that work from embeddings. They share one artefact."""

    uses = ("visual_recognition",)
    artefact_name = "tailslate.embeddings"
    # Eight days at one frame a second. No step holds more than one of these artefacts.
    _max_artefact_bytes: ClassVar[int] = 2**30
    # Before that, `labels` observed scores by label.
    _min_scan_format: ClassVar[int] = 1

    every_s: float

    def look(self, video: Video, seen: Seen[Sample]) -> Iterator[Look]:
        every = video.ticks(self.every_s)
        yield Look(span=video.span, size=_MODEL_SIZE, every=every, context=1, purpose="grid")
        for span in _second_looks(seen.frames, every):
            if span.clip(video.span).length:
                yield Look(span=span, size=_MODEL_SIZE, every=every, purpose="chosen")

    async def observe(self, batch: Batch, models: Models) -> list[Sample | None]:
        if not batch.look.purpose:  # An earlier release queued this segment. `look` asks again.
            return [None] * len(batch.times)
        thumbnails = [_thumbnail(frame) for frame in batch.pixels]
        earlier = [_thumbnail(batch.before[-1]) if len(batch.before) else "", *thumbnails]
        new = [i for i, each in enumerate(thumbnails) if each and not _alike(earlier[i], each)]
        embeddings = dict(zip(new, await _embed(batch.pixels[new], models), strict=True))
        return [Sample(each, embeddings.get(i, "")) for i, each in enumerate(thumbnails)]

    def artefact_version(self) -> str | None:
        is_stored = self.every_s >= MIN_STORED_EVERY_S
        return f"{_ARTEFACT_FORMAT} {self.every_s:g}" if is_stored else None

    def artefact(self, video: Video, seen: Seen[Sample]) -> bytes:
        """An embedded frame stands until the next one, or until a black sample."""
        edges = [(t, s.embedding) for t, s in seen.frames.items() if s.embedding or not any(s)]
        rows = [
            (video.seconds(start), video.seconds(end), np.frombuffer(b64decode(embedding), "<f2"))
            for (start, embedding), (end, _) in pairwise([*edges, (video.span.end, "")])
            if embedding
        ]
        return np.array(rows, FRAME).tobytes()

    def _frames(self, video: Video, seen: Seen[Sample]) -> Frames:
        return from_bytes(self.artefact(video, seen) if seen.artefact is None else seen.artefact)


def _second_looks(samples: Mapping[int, Sample], every: int) -> Iterator[Span]:
    """A span for each further frame to embed. They depend on the first round alone."""
    reference, cell = "", None
    for time, sample in samples.items():
        if cell == (cell := time // every):
            continue
        if not sample.thumbnail:
            # Many videos fade in from black, so a short one would have nothing to find.
            if reference or time == next(iter(samples)):
                yield Span(max(time + 1, cell * every + every // 2), (cell + 1) * every)
            reference = ""
        elif sample.embedding:
            reference = sample.thumbnail
        elif not _alike(reference, sample.thumbnail):
            reference = sample.thumbnail
            yield Span(time, time + 1)


def _thumbnail(frame: Pixels) -> str:
    if frame.max() <= _BLACK_LEVEL:
        return ""
    small = cv2.resize(frame, _THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA)
    return b64encode(small.tobytes()).decode()


def _alike(earlier: str, later: str) -> bool:
    if not earlier:
        return False
    pair = np.frombuffer(b64decode(earlier) + b64decode(later), np.uint8).reshape(2, -1, 3)
    limit = max(_MIN_CHANGE_LEVELS, _CHANGE_OF_CONTRAST * pair.std(axis=1).mean())
    change = np.abs(pair[0].astype(int) - pair[1]).max(axis=1)
    return int(np.count_nonzero(change > limit)) <= _MAX_CHANGED_CELLS


async def _embed(pixels: Pixels, models: Models) -> list[str]:
    if not len(pixels):
        return []
    embeddings = (await models.infer("visual_recognition", pixels=pixels))["embedding"]
    if embeddings.shape[1:] != (WIDTH,):
        raise PipelineError(
            f"visual_recognition must give embeddings of {WIDTH}, not {embeddings.shape[1:]}"
        )
    return [b64encode(row.astype("<f2").tobytes()).decode() for row in embeddings]
