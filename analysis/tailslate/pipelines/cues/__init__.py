"""`cues`: black, colour bars, slates and opening credits, and the programme between them."""

from collections.abc import Iterator
from itertools import pairwise

from pydantic import Field

from tailslate import Batch, Look, Marker, MarkerType, Models, Pipeline, Seen, Span, Video
from tailslate.pipelines.cues.frames import CONTEXT, SIZE, Kind, Note, note
from tailslate.pipelines.cues.parts import content, opening_credits, parts

# Every frame of this last stretch is seen, for the black and bars that follow a programme.
_TAIL_S = 60
# In the middle only keyframes are seen, one in this long at most: a master has nothing else.
_KEYFRAME_S = 1
# Usual encoders place them closer than this. A wider gap is looked through.
_WIDEST_GAP_S = 12

_CLOSER = "closer"


class Cues(Pipeline[Note]):
    """Finds black, colour bars, slates, opening credits, and the content between them."""

    uses = ("text_detection", "text_recognition")
    marker_types = (
        MarkerType("opening_credits", "Opening credits", "#f3d27a", "▓", skip="on_request"),
        MarkerType("black", "Black", "#555a68", "░"),
        MarkerType("color_bars", "Color bars", "#6fd0dd", "▒"),
        MarkerType("slate", "Slate", "#6fd0dd", "▪"),
        MarkerType("content", "Content", symbol=""),
    )

    opening_s: float = Field(300, gt=0, le=3600)
    """How much of the start to read for slates and opening credits, in seconds."""
    shortest_black_s: float = Field(0.5, ge=0, le=3600)
    """Black for fewer seconds than this is not marked."""
    every_frame: bool = False
    """Decode the middle of the video too, to find black that falls between two keyframes."""

    def look(self, video: Video, seen: Seen[Note]) -> Iterator[Look]:
        start, end = video.span
        head = Span(start, min(end, start + video.ticks(self.opening_s)))
        tail = Span(
            head.end if self.every_frame else max(head.end, end - video.ticks(_TAIL_S)), end
        )
        middle = Span(head.end, tail.start)
        yield Look(span=head, size=SIZE, context=CONTEXT, crops=True)
        yield Look(span=tail, size=SIZE, context=1)
        yield Look(span=middle, size=SIZE, keyframes=True, every=video.ticks(_KEYFRAME_S))

        if any(look.purpose == _CLOSER for look in seen.looks):
            return
        for (before, one), (after, other) in pairwise(seen.frames.items()):
            gap = Span(before, after).clip(middle)
            if {one.kind, other.kind} != {Kind.PICTURE} or gap.length > video.ticks(_WIDEST_GAP_S):
                yield Look(span=gap, size=SIZE, context=1, purpose=_CLOSER)

    async def observe(self, batch: Batch, models: Models) -> list[Note | None]:
        return await note(batch, models)

    def conclude(self, video: Video, seen: Seen[Note]) -> Iterator[Marker]:
        tiles = parts(video, seen.frames)
        for type_, span in tiles:
            # Half a frame's grace, as the frames' own times may be rounded.
            long = span.length + video.frame_ticks // 2 >= video.ticks(self.shortest_black_s)
            if type_ != Kind.PICTURE and (long or type_ != Kind.BLACK):
                yield Marker.over(video, span, str(type_))
        for programme in content(video, tiles):
            yield Marker.over(video, programme, "content")
            if credits := opening_credits(video, seen.frames, programme):
                yield Marker.over(video, credits, "opening_credits")
