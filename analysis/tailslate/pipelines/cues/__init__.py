"""`cues`: black, colour bars, slates and opening credits, and the programme between them."""

from collections.abc import Iterator
from itertools import pairwise

from pydantic import Field

from tailslate import Batch, Look, Marker, MarkerType, Models, Pipeline, Seen, Span, Video
from tailslate.pipelines.cues.frames import CONTEXT, SIZE, FrameKind, FrameNote, observe_frames
from tailslate.pipelines.cues.parts import content, opening_credits, split_into_parts

# Every frame of this many final seconds is observed, for the black and bars after a programme.
_TAIL_S = 60
# In the middle only keyframes are observed, at most this often: in a master, every frame is one.
_KEYFRAME_INTERVAL_S = 1
# Most encoders place keyframes closer than this. In a wider gap, every frame is observed.
_MAX_KEYFRAME_GAP_S = 12

_SECOND_PASS = "closer"  # The purpose of the looks that fill gaps between keyframes.


class Cues(Pipeline[FrameNote]):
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

    def look(self, video: Video, seen: Seen[FrameNote]) -> Iterator[Look]:
        start, end = video.span
        head = Span(start, min(end, start + video.ticks(self.opening_s)))
        tail = Span(
            head.end if self.every_frame else max(head.end, end - video.ticks(_TAIL_S)), end
        )
        middle = Span(head.end, tail.start)
        yield Look(span=head, size=SIZE, context=CONTEXT, crops=True)
        yield Look(span=tail, size=SIZE, context=1)
        yield Look(span=middle, size=SIZE, keyframes=True, every=video.ticks(_KEYFRAME_INTERVAL_S))

        if any(look.purpose == _SECOND_PASS for look in seen.looks):
            return
        for (before, one), (after, other) in pairwise(seen.frames.items()):
            gap = Span(before, after).clip(middle)
            too_wide = gap.length > video.ticks(_MAX_KEYFRAME_GAP_S)
            if too_wide or {one.kind, other.kind} != {FrameKind.PICTURE}:
                yield Look(span=gap, size=SIZE, context=1, purpose=_SECOND_PASS)

    async def observe(self, batch: Batch, models: Models) -> list[FrameNote | None]:
        return await observe_frames(batch, models)

    def conclude(self, video: Video, seen: Seen[FrameNote]) -> Iterator[Marker]:
        parts = split_into_parts(video, seen.frames)
        for type_, span in parts:
            # Allow half a frame, because timestamps may be rounded.
            long_enough = span.length + video.frame_ticks // 2 >= video.ticks(self.shortest_black_s)
            if type_ != FrameKind.PICTURE and (long_enough or type_ != FrameKind.BLACK):
                yield Marker.over(video, span, str(type_))
        for programme in content(video, parts):
            yield Marker.over(video, programme, "content")
            if credits := opening_credits(video, seen.frames, programme):
                yield Marker.over(video, credits, "opening_credits")
