"""Pipelines whose markers the tests choose."""

from pathlib import Path

from tailslate import Marker, Pipeline, Span


class Fixed(Pipeline[int]):
    """Calls the video's last seconds credits, unseen."""

    last_s: float = 2
    fails_under_s: float = 0
    writes: str = ""

    def look(self, video, seen):
        return []

    async def observe(self, batch, models):
        return []

    def conclude(self, video, seen):
        if video.seconds(video.span.end) < self.fails_under_s:
            raise KeyError("too short")
        if self.writes:
            Path(self.writes).write_text("theirs")
        span = Span(video.span.end - video.ticks(self.last_s), video.span.end)
        yield Marker.over(video, span, "end_credits", final=True)


class Modelled(Fixed):
    uses = ("text_detection",)
