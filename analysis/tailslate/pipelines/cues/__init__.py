"""`cues`: black, silence, colour bars, slates, opening credits, and the programme itself."""

from collections.abc import Iterator
from itertools import pairwise

from pydantic import Field, JsonValue

from tailslate import Batch, Look, Marker, MarkerType, Models, Pipeline, Seen, Sound, Span, Video
from tailslate.pipelines.cues import reading
from tailslate.pipelines.cues.frames import (
    CONTEXT,
    FIND_CUTS,
    SIZE,
    BlackRule,
    FrameKind,
    FrameNote,
    observe_frames,
)
from tailslate.pipelines.cues.parts import Readings, content, opening_credits, split_into_parts
from tailslate.pipelines.cues.silence import (
    SHORTEST_PAUSE_S,
    QuietRuns,
    quiet_runs,
    silences,
    silent_parts,
)

# Every frame of this many final seconds is observed, for the black and bars after a programme.
_TAIL_S = 60
# In the middle only keyframes are observed, at most this often: in a master, every frame is one.
_KEYFRAME_INTERVAL_S = 1
# Most encoders place keyframes closer than this. In a wider gap, every frame is observed.
_MAX_KEYFRAME_GAP_S = 12

_SECOND_PASS = "closer"  # The purpose of the looks that fill gaps between keyframes.


class Cues(Pipeline[FrameNote, QuietRuns]):
    """Finds black, silence, colour bars, slates, opening credits, and the content between them."""

    uses = ("text_detection", "text_recognition")
    marker_types = (
        MarkerType("opening_credits", "Opening credits", "#f3d27a", "▓", skip="on_request"),
        MarkerType("black", "Black", "#555a68", "░"),
        MarkerType("color_bars", "Color bars", "#6fd0dd", "▒"),
        MarkerType("slate", "Slate", "#6fd0dd", "▪"),
        MarkerType("content", "Content", symbol=""),
        MarkerType("silence", "Silence", "#8a7fb5", symbol=""),
    )

    opening_s: float = Field(300, gt=0, le=3600)
    """How much of the start to read for slates and opening credits, in seconds."""
    shortest_black_s: float = Field(0.5, ge=0, le=3600)
    """Black for fewer seconds than this is not marked."""
    every_frame: bool = False
    """Decode the middle of the video too, to find black that falls between two keyframes."""
    silence_db: float = Field(-60, ge=-90, le=0)
    """Sound whose peaks stay at or below this level, in dB of full scale, is silence."""
    shortest_silence_s: float = Field(2, ge=0.1, le=3600)
    """Silence for fewer seconds than this is not marked."""
    black_level: float | None = Field(None, ge=0, le=1)
    """In place of the built-in test for black: the highest luma of a black pixel, from 0 to 1."""
    black_share: float = Field(0.99, ge=0, le=1)
    """With `black_level`, the share of a black frame's pixels that are black."""

    @property
    def _pause_s(self) -> float:
        return min(self.shortest_silence_s, SHORTEST_PAUSE_S)

    def look(self, video: Video, seen: Seen[FrameNote, QuietRuns]) -> Iterator[Look]:
        start, end = video.span
        head = Span(start, min(end, start + video.ticks(self.opening_s)))
        tail = Span(
            head.end if self.every_frame else max(head.end, end - video.ticks(_TAIL_S)), end
        )
        middle = Span(head.end, tail.start)
        yield Look(span=head, size=SIZE, context=CONTEXT, purpose=FIND_CUTS)
        yield reading.sparse_look(video, head)
        yield Look(span=tail, size=SIZE, context=1)
        yield Look(span=middle, size=SIZE, keyframes=True, every=video.ticks(_KEYFRAME_INTERVAL_S))

        notes, readings = _notes_and_readings(seen)
        parts = split_into_parts(video, notes, readings)
        yield from reading.closer_looks(video, head, parts, readings, seen.looks)

        if any(look.purpose == _SECOND_PASS for look in seen.looks):
            return
        for (before, one), (after, other) in pairwise(notes.items()):
            gap = Span(before, after).clip(middle)
            too_wide = gap.length > video.ticks(_MAX_KEYFRAME_GAP_S)
            if too_wide or {one.kind, other.kind} != {FrameKind.PICTURE}:
                yield Look(span=gap, size=SIZE, context=1, purpose=_SECOND_PASS)

    async def observe(self, batch: Batch, models: Models) -> list[FrameNote | None]:
        if batch.look.purpose == reading.PURPOSE:
            return await reading.read_frames(batch, models)
        rule = None if self.black_level is None else BlackRule(self.black_level, self.black_share)
        return observe_frames(batch, rule)

    def listen(self, video: Video, seen: Seen[FrameNote, QuietRuns]) -> Iterator[Span]:
        yield video.span

    async def hear(self, sound: Sound, models: Models) -> Iterator[QuietRuns | None]:
        return quiet_runs(sound, self.silence_db, self._pause_s)

    def conclude(self, video: Video, seen: Seen[FrameNote, QuietRuns]) -> Iterator[Marker]:
        notes, readings = _notes_and_readings(seen)
        parts = split_into_parts(video, notes, readings)
        pauses = list(silences(video, seen.sounds, self._pause_s))
        for type_, span in parts:
            # Allow half a frame, because timestamps may be rounded.
            long_enough = span.length + video.frame_ticks // 2 >= video.ticks(self.shortest_black_s)
            if type_ == FrameKind.BLACK and long_enough:
                silent_s: list[JsonValue] = [
                    [round(video.seconds(edge), 3) for edge in part]
                    for part in silent_parts(video, span, pauses)
                ]
                yield Marker.over(video, span, "black", silent_s=silent_s)
            elif type_ not in {FrameKind.BLACK, FrameKind.PICTURE}:
                yield Marker.over(video, span, str(type_))
        for programme in content(video, parts):
            yield Marker.over(video, programme, "content")
            if credits := opening_credits(video, readings, programme):
                yield Marker.over(video, credits, "opening_credits")
        for span in pauses:
            if span.length >= video.ticks(self.shortest_silence_s):
                yield Marker.over(video, span, "silence")


def _notes_and_readings(seen: Seen[FrameNote, QuietRuns]) -> tuple[dict[int, FrameNote], Readings]:
    """What the frames show, and apart from that, what was read. One frame may be in both."""
    history = sorted(seen.history, key=lambda pair: pair[0])
    notes = {time: note for time, note in history if not note.lines}
    return notes, {time: note.lines for time, note in history if note.lines}
