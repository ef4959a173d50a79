"""`shots`: hard cuts."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tailslate import Batch, Look, Marker, Models, Pipeline, Seen, Span, Video


class Shots(Pipeline[float]):
    """Divides the video into shots."""

    def look(self, video: Video, seen: Seen[float]) -> Iterator[Look]:
        yield Look(span=video.span, size=(64, 36), context=1)

    async def observe(self, batch: Batch, models: Models) -> list[float | None]:
        frames = np.concatenate([batch.before if len(batch.before) else batch.pixels[:1], batch.pixels]).astype(np.int16)
        change = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))
        return [round(float(c), 1) if c > 30 else None for c in change]

    def conclude(self, video: Video, seen: Seen[float]) -> Iterator[Marker]:
        for ends in pairwise([video.span.start, *seen.frames, video.span.end]):
            yield Marker.over(video, Span(*ends), "shot")
