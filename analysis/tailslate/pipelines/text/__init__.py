"""`text`: what is written on the screen, where and when."""

import re
from collections.abc import Iterator

from pydantic import Field, JsonValue

from tailslate import Batch, Look, Marker, MarkerType, Models, Pipeline, Seen, Span, Video
from tailslate.lettering.lines import detection_size, find_lines, read_lines
from tailslate.pipelines.text.roll import credits
from tailslate.pipelines.text.tracks import Line, LineTrack, track_lines

# A reading with less confidence is too poor even for tracking a line. So is a single character,
# since many shapes are read as one.
_MIN_CONFIDENCE = 0.6

# In sans-serif type, I and l look the same. Words do not begin with an l and these
# consonants, so "lngrid" is "Ingrid".
_MISREAD_I = re.compile(r"(?<!\S)l(?=(?:[cdfgkmnprsvz]|l[^aeiouy\W])[a-z])")


class Text(Pipeline[list[Line]]):
    """Reads the text on the screen: one marker for each appearance of a line."""

    uses = ("text_detection", "text_recognition")
    marker_types = (
        MarkerType("text", "Text", "#c0a6f5", identified_by=("text",)),
        MarkerType("credit", "Credit", "#c0a6f5", identified_by=("role", "name")),
    )

    every_s: float = Field(1, ge=0.1, le=60)
    """Seconds between the frames that are read. A line that shows for less may be missed."""
    credits: bool = False
    """Also pair the roles and names of credits, as `credit` markers."""

    def look(self, video: Video, seen: Seen[list[Line]]) -> Iterator[Look]:
        every = video.ticks(self.every_s)
        yield Look(span=video.span, size=detection_size(video), every=every, crops=True)

    async def observe(self, batch: Batch, models: Models) -> list[list[Line] | None]:
        frames = []
        for index, boxes in enumerate(await find_lines(batch.pixels, models)):
            readings = await read_lines([batch.crop(index, *box) for box in boxes], models)
            lines = [
                Line(box, _MISREAD_I.sub("I", text), confidence)
                for box, (text, confidence) in zip(boxes, readings, strict=True)
                if confidence >= _MIN_CONFIDENCE and len(text) > 1
            ]
            frames.append(lines or None)
        return frames

    def conclude(self, video: Video, seen: Seen[list[Line]]) -> Iterator[Marker]:
        every = video.ticks(self.every_s)

        def marker(track: LineTrack, type: str, **attributes: JsonValue) -> Marker:
            first, last = min(track.sightings), max(track.sightings)
            span = Span(first, (last // every + 1) * every)
            line = track.reading
            return Marker.over(
                video, span, type, line.confidence, **attributes, box=line.box._asdict()
            )

        tracks = track_lines(seen.frames, max(every, video.frame_ticks))
        for track in tracks:
            yield marker(track, "text", text=track.reading.text)
        if self.credits:
            for role, name in credits(tracks):
                yield marker(name, "credit", role=role.reading.text, name=name.reading.text)
