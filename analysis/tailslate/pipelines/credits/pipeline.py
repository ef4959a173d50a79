"""The `credits` pipeline."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from tailslate import Batch, Look, Marker, MarkerType, Models, Pipeline, Seen, Sound, Span, Video
from tailslate.pipelines.credits.evidence import SOUND_WINDOW_S, Speech, samples, weigh
from tailslate.pipelines.credits.observation import Observation, observe
from tailslate.pipelines.credits.search import Search
from tailslate.pipelines.credits.timeline import Timeline
from tailslate.pipelines.credits.weights import Weights, linear, shipped
from tailslate.sound.voice import speech_shares
from tailslate.timecode import clock

# A change between two frames is a cut if it is this many times any other near it, and over noise.
_CUT_RATIO = 2
_CUT_GREY_LEVELS = 0.2


class Credits(Pipeline[Observation, Speech]):
    """Finds the end credits, and the scenes between and after them. In doubt, it starts later."""

    uses = ("text_detection", "text_recognition", "visual_recognition", "voice_activity")
    sound_window_s = SOUND_WINDOW_S
    marker_types = (
        MarkerType("end_credits", "End credits", "#f5b13d", "█", skip="automatic", closing=True),
        MarkerType("extra_scene", "Extra scene", "#4fd1a5", "◆", skip="never", closing=True),
    )

    def look(self, video: Video, seen: Seen[Observation, Speech]) -> Iterator[Look]:
        return Search(self.timeline(video, seen), seen.looks).looks()

    async def observe(self, batch: Batch, models: Models) -> list[Observation]:
        return await observe(batch, models)

    def listen(self, video: Video, seen: Seen[Observation, Speech]) -> Iterator[Span]:
        return Search(self.timeline(video, seen), seen.looks).listens()

    async def hear(self, sound: Sound, models: Models) -> list[Speech]:
        return await speech_shares(sound, models)

    def conclude(self, video: Video, seen: Seen[Observation, Speech]) -> Iterator[Marker]:
        timeline = self.timeline(video, seen)
        times = [frame.time for frame in timeline.frames]

        def boundary(index: int, *, late: bool) -> int:
            """The time at which the frame before this index gives way to the one at it."""
            if index == len(times):
                return video.span.end
            if index == 0:
                return times[0]
            return _cut(seen.frames, times[index - 1], times[index], late)

        for block in timeline.blocks:
            scenes = [scene for scene in timeline.scenes if scene.start >= block.stop]
            final = block is timeline.blocks[-1] and not scenes and not video.truncated
            span = Span(boundary(block.start, late=True), boundary(block.stop, late=False))
            odds = float(linear(self.weights().confidence, timeline.certainty(block)))
            yield Marker.over(video, span, "end_credits", _probability(odds), final=final)
        for scene in timeline.scenes:
            span = Span(boundary(scene.start, late=False), boundary(scene.stop, late=True))
            odds = -timeline.margins[scene.start : scene.stop].min() / 2
            yield Marker.over(video, span, "extra_scene", _probability(odds))

    def warnings(self, video: Video, seen: Seen[Observation, Speech]) -> Iterator[str]:
        if frame := self.timeline(video, seen).doubtful():
            at = clock(round(video.seconds(frame.time) * 1000))
            yield f"possible end credits near {at} were too doubtful to mark"

    def curve(self, video: Video, seen: Seen[Observation, Speech]) -> dict[int, float]:
        frames = self.timeline(video, seen).frames
        return {frame.time: _probability(frame.odds) * frame.lettered for frame in frames}

    def weights(self) -> Weights:
        """The fit overrides this, to try weights that have not seen the video."""
        return shipped()

    def timeline(self, video: Video, seen: Seen[Observation, Speech]) -> Timeline:
        return Timeline(
            video, weigh(video, samples(video, seen.history), seen.sounds, self.weights())
        )


def _probability(odds: float) -> float:
    return float(1 + np.tanh(odds / 2)) / 2


def _cut(observations: Mapping[int, Observation], before: int, after: int, late: bool) -> int:
    """The cut between two frames. Where there is none, the doubt goes to the story."""
    times = [time for time in observations if before <= time <= after]
    greys = [observations[time].greys for time in times]
    changes = [float(np.abs(a - b).mean()) for a, b in pairwise(greys)]
    largest, *others = sorted(changes, reverse=True)
    if largest > max(_CUT_GREY_LEVELS, _CUT_RATIO * max(others, default=0)):
        return times[changes.index(largest) + 1]
    return after if late else times[1]
