"""`text`: what is written on the screen, where and when."""

from collections.abc import Iterator, Sequence

from pydantic import Field, JsonValue

from tailslate import Batch, Look, Marker, MarkerType, Models, Pipeline, Seen, Span, Video
from tailslate.lettering.lines import Box, detection_size, find_lines, read_lines
from tailslate.pipelines.text.repeats import CONTEXT, WHOLE_PICTURE, Comparison, Repeat, carry_lines
from tailslate.pipelines.text.roll import credits
from tailslate.pipelines.text.spelling import restore_capitals
from tailslate.pipelines.text.stacks import stacked_lines
from tailslate.pipelines.text.tracks import Line, LineTrack, track_lines

# A reading with less confidence is too poor even for tracking a line. So is a single character,
# since many shapes are read as one.
_MIN_CONFIDENCE = 0.6

# A box that is at least this share of the picture high, and is read with less confidence than
# this, may hold several lines of a title.
_MIN_STACK_HEIGHT = 0.2
_SURE_CONFIDENCE = 0.9

# The box of a still line jitters by less than this share of the picture.
_MIN_MOVE = 0.01

# What stands still is read afresh in one sample of this many, which catches a slow fade.
_REREAD_EVERY = 8
# Samples further apart than this seldom repeat each other, so they are not compared.
_MAX_COMPARED_S = 5

Findings = list[Line | Repeat]


class Text(Pipeline[Findings]):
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
    paths: bool = False
    """Also give each line's `path`: its box when it appears, and whenever it has moved."""

    def look(self, video: Video, seen: Seen[Findings]) -> Iterator[Look]:
        if not seen.looks:
            size, every = detection_size(video), video.ticks(self.every_s)
            context = CONTEXT if self.every_s <= _MAX_COMPARED_S else 0
            yield Look(span=video.span, size=size, every=every, context=context, crops=True)

    async def observe(self, batch: Batch, models: Models) -> list[Findings | None]:
        comparisons = [_comparison(batch, index) for index in range(len(batch.times))]
        changed = [
            index
            for index, comparison in enumerate(comparisons)
            if not (comparison and comparison.is_still(WHOLE_PICTURE.box))
        ]
        frames: list[Findings | None] = [[WHOLE_PICTURE] for _ in batch.times]
        found = await find_lines(batch.pixels[changed], models)
        for index, boxes in zip(changed, found, strict=True):
            repeats = comparison.repeats(boxes) if (comparison := comparisons[index]) else []
            known = {repeat.box for repeat in repeats}
            new = [box for box in boxes if box not in known]
            frames[index] = [*await _legible_lines(batch, index, new, models), *repeats]
        return frames

    def conclude(self, video: Video, seen: Seen[Findings]) -> Iterator[Marker]:
        every = video.ticks(self.every_s)

        def marker(track: LineTrack, type: str, **attributes: JsonValue) -> Marker:
            first, last = min(track.sightings), max(track.sightings)
            span = Span(first, (last // every + 1) * every)
            line = track.reading
            return Marker.over(
                video, span, type, line.confidence, **attributes, box=line.box._asdict()
            )

        frames = {time: _with_capitals(lines) for time, lines in carry_lines(seen.frames)}
        tracks = track_lines(frames, max(every, video.frame_ticks))
        for track in tracks:
            path: dict[str, JsonValue] = {"path": _path(video, track)} if self.paths else {}
            yield marker(track, "text", text=track.reading.text, **path)
        if self.credits:
            for role, name in credits(tracks):
                yield marker(name, "credit", role=role.reading.text, name=name.reading.text)


def _path(video: Video, track: LineTrack) -> list[JsonValue]:
    path: list[JsonValue] = []
    last = None
    for time, (box, _, _) in track.sightings.items():
        if last is None or max(abs(a - b) for a, b in zip(box, last, strict=True)) > _MIN_MOVE:
            path.append({"at_s": round(video.seconds(time), 3), "box": box._asdict()})
            last = box
    return path


def _comparison(batch: Batch, index: int) -> Comparison | None:
    """A frame against the samples before it, if it has them."""
    frames = [*batch.before, *batch.pixels[: index + 1]][-CONTEXT - 1 :]
    if len(frames) <= CONTEXT or not batch.look.context:
        return None
    return Comparison(frames, afresh=batch.times[index] // batch.look.every % _REREAD_EVERY == 0)


async def _legible_lines(
    batch: Batch, index: int, boxes: Sequence[Box], models: Models
) -> list[Line]:
    lines: list[Line] = []
    for line in await _read(batch, index, boxes, models):
        lines += filter(_is_legible, await _unstack(batch, index, line, models))
    return lines


def _with_capitals(lines: list[Line]) -> list[Line]:
    texts = restore_capitals([line.text for line in lines])
    return [line._replace(text=text) for line, text in zip(lines, texts, strict=True)]


async def _read(batch: Batch, index: int, boxes: Sequence[Box], models: Models) -> list[Line]:
    readings = await read_lines([batch.crop(index, *box) for box in boxes], models)
    return [Line(box, *reading) for box, reading in zip(boxes, readings, strict=True)]


async def _unstack(batch: Batch, index: int, line: Line, models: Models) -> list[Line]:
    """The lines that the box holds, if they read better apart. Otherwise the line itself."""
    sure = line.confidence >= _SURE_CONFIDENCE and _is_legible(line)
    if sure or line.box.height < _MIN_STACK_HEIGHT:
        return [line]
    if not (crop := batch.crop(index, *line.box)).size:
        return [line]
    parts = await _read(batch, index, stacked_lines(line.box, crop), models)
    better = any(_is_legible(part) and part.confidence >= _SURE_CONFIDENCE for part in parts)
    return parts if better else [line]


def _is_legible(line: Line) -> bool:
    return line.confidence >= _MIN_CONFIDENCE and len(line.text) > 1
