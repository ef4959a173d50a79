"""`shots`: cuts, fades and dissolves, from small frames and no model."""

from collections.abc import Iterator

import numpy as np

from tailslate import Batch, Look, Marker, MarkerType, Models, Pipeline, Seen, Span, Video
from tailslate.pipelines.shots.changes import SIZE, Change, FrameRun, context
from tailslate.pipelines.shots.transitions import transitions


class Shots(Pipeline[Change]):
    """Divides the video into shots, at its cuts, fades and dissolves."""

    marker_types = (MarkerType("shot", "Shot", "#85b0f5", tiles=True),)

    def look(self, video: Video, seen: Seen[Change]) -> Iterator[Look]:
        yield Look(span=video.span, size=SIZE, context=context(video.frame_rate))

    async def observe(self, batch: Batch, models: Models) -> list[Change | None]:
        run = FrameRun(np.concatenate([batch.before, batch.pixels]), batch.video.frame_rate)
        return [run.change(len(batch.before) + at) for at in range(len(batch.times))]

    def conclude(self, video: Video, seen: Seen[Change]) -> Iterator[Marker]:
        found = transitions(video, seen.frames)
        ends = [*(transition.time for transition in found), video.span.end]
        yield Marker.over(video, Span(video.span.start, ends[0]), "shot", transition=None)
        for (start, kind, confidence), end in zip(found, ends[1:], strict=True):
            yield Marker.over(video, Span(start, end), "shot", confidence, transition=kind)
