"""`shots`: cuts, fades and dissolves, from small frames and no model."""

from collections.abc import Iterator

import numpy as np

from tailslate import Batch, Look, Marker, MarkerType, Models, Pipeline, Seen, Span, Video
from tailslate.pipelines.shots.changes import SIZE, Change, FrameRun, context
from tailslate.pipelines.shots.doubts import closer_looks, settled
from tailslate.pipelines.shots.transitions import transitions


class Shots(Pipeline[Change]):
    """Divides the video into shots, at its cuts, fades and dissolves."""

    marker_types = (MarkerType("shot", "Shot", "#85b0f5", tiles=True),)

    def look(self, video: Video, seen: Seen[Change]) -> Iterator[Look]:
        if seen.looks:
            yield from closer_looks(video, seen.history)
        else:
            yield Look(span=video.span, size=SIZE, context=context(video.frame_rate), skim=True)

    async def observe(self, batch: Batch, models: Models) -> list[Change | None]:
        first, pixels = len(batch.before), np.concatenate([batch.before, batch.pixels])
        run = FrameRun(pixels, batch.video.frame_rate, {first + at for at in batch.skipped})
        if not batch.look.purpose:
            return [run.change(at) for at in range(first, len(pixels))]
        start = int(batch.look.purpose)
        # After a long-held picture, a look may have no frame to compare its first with.
        return [
            (run.change(at) or Change())._replace(closer=True) if at and time >= start else None
            for at, time in enumerate(batch.times, first)
        ]

    def conclude(self, video: Video, seen: Seen[Change]) -> Iterator[Marker]:
        found = transitions(video, settled(video, seen.history))
        ends = [*(transition.time for transition in found), video.span.end]
        yield Marker.over(video, Span(video.span.start, ends[0]), "shot", transition=None)
        for (start, kind, confidence), end in zip(found, ends[1:], strict=True):
            yield Marker.over(video, Span(start, end), "shot", confidence, transition=kind)
