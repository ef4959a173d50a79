"""The `credits` pipeline."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from tailslate import Batch, Look, Marker, MarkerType, Models, Pipeline, Seen, Span, Video
from tailslate.pipelines.credits.evidence import Shows, probability, weigh
from tailslate.pipelines.credits.search import next_looks
from tailslate.pipelines.credits.sighting import Sighting, sight
from tailslate.pipelines.credits.timeline import Stretch, Timeline

# A change between two frames is a cut if it is this many times any other near it, and over noise.
_CUT_RATIO = 2
_CUT_GREY_LEVELS = 0.2


class Credits(Pipeline[Sighting]):
    """Finds the end credits, and the scenes between and after them. In doubt, it starts later."""

    uses = ("text_detection", "text_recognition", "visual_recognition")
    marker_types = (
        MarkerType("end_credits", "End credits", "#f5b13d", "█", skip="automatic", closing=True),
        MarkerType("extra_scene", "Extra scene", "#4fd1a5", "◆", skip="never", closing=True),
    )

    def look(self, video: Video, seen: Seen[Sighting]) -> Iterator[Look]:
        return next_looks(video, Timeline(video, weigh(seen.frames)), seen.looks)

    async def observe(self, batch: Batch, models: Models) -> list[Sighting]:
        return await sight(batch, models)

    def conclude(self, video: Video, seen: Seen[Sighting]) -> Iterator[Marker]:
        timeline = Timeline(video, weigh(seen.frames))
        times = [frame.time for frame in timeline.frames]

        def boundary(place: int, *, late: bool) -> int:
            """The time at which the frame before this place gives way to the one at it."""
            if place == len(times):
                return video.span.end
            if place == 0:
                return times[0]
            return _cut(seen.frames, times[place - 1], times[place], late)

        def span(stretch: Stretch, *, wide: bool) -> Span:
            return Span(
                boundary(stretch.first, late=not wide), boundary(stretch.last + 1, late=wide)
            )

        for block in timeline.blocks:
            story_follows = any(scene.first > block.last for scene in timeline.scenes)
            final = block is timeline.blocks[-1] and not story_follows and not video.truncated
            credits = span(block, wide=False)
            yield Marker.over(video, credits, "end_credits", block.confidence, final=final)
        for scene in timeline.scenes:
            yield Marker.over(video, span(scene, wide=True), "extra_scene", scene.confidence)

    def curve(self, video: Video, seen: Seen[Sighting]) -> dict[int, float]:
        return {
            frame.time: probability(frame.odds) if frame.shows == Shows.LETTERING else 0
            for frame in weigh(seen.frames)
            if not frame.unread
        }


def _cut(sightings: Mapping[int, Sighting], before: int, after: int, late: bool) -> int:
    """The cut between two frames. Where there is none, the doubt goes to the story."""
    times = [time for time in sightings if before <= time <= after]
    greys = [sightings[time].greys for time in times]
    changes = [float(np.abs(a - b).mean()) for a, b in pairwise(greys)]
    largest, *others = sorted(changes, reverse=True)
    if largest > max(_CUT_GREY_LEVELS, _CUT_RATIO * max(others, default=0)):
        return times[changes.index(largest) + 1]
    return after if late else times[1]
