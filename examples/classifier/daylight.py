"""A pipeline that marks the dark stretches of a video, with a classifier of your own."""

from collections.abc import Iterator
from itertools import groupby

from tailslate import Batch, Look, Marker, Models, Pipeline, Seen, Span, Video

NIGHT = 1  # The class's place in the model's output.


class Night(Pipeline[float]):
    """Finds the scenes that play at night."""

    uses = ("daylight",)

    threshold: float = 0.5
    """How sure the classifier must be."""

    def look(self, video: Video, seen: Seen[float]) -> Iterator[Look]:
        yield Look(span=video.span, size=(64, 64), every=video.ticks(1))

    async def observe(self, batch: Batch, models: Models) -> list[float]:
        answer = await models.infer("daylight", pixels=batch.pixels)
        return [float(row[NIGHT]) for row in answer["probabilities"]]

    def conclude(self, video: Video, seen: Seen[float]) -> Iterator[Marker]:
        for is_night, run in groupby(seen.frames, lambda t: seen.frames[t] > self.threshold):
            if is_night:
                times = list(run)
                span = Span(times[0], times[-1] + video.ticks(1))
                yield Marker.over(video, span, "night", min(seen.frames[t] for t in times))
