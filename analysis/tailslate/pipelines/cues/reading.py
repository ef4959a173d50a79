"""Reads the opening: sparsely at first, then each second where a slate or credits may be."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import cv2
import numpy as np

from tailslate import Batch, Look, Models, Span, Video
from tailslate.lettering.lines import detection_size, find_lines, read_lines
from tailslate.pipelines.cues.frames import SIZE, FrameKind, FrameNote, kind_of
from tailslate.pipelines.cues.parts import (
    CARD_GAP_S,
    READ_EVERY_S,
    Part,
    Readings,
    content,
    is_credits_card,
    opening_credits,
)

PURPOSE = "read"

# The first pass takes one sample in this many. So it sees every card that shows for 2 s.
_SPARSE = 2

# Each line costs an inference, and the largest few are enough to recognise a slate or credits.
_MAX_LINES_READ = 6
_MIN_CONFIDENCE = 0.8


def sparse_look(video: Video, head: Span) -> Look:
    return _look(video, head, _SPARSE)


def closer_looks(
    video: Video, head: Span, parts: Iterable[Part], readings: Readings, made: Iterable[Look]
) -> Iterator[Look]:
    """Looks at the samples that could change the answer, and have not been read."""
    step = video.ticks(READ_EVERY_S)

    def samples(span: Span, every: int = step) -> range:
        return range(-(-span.start // every) * every, span.end, every)

    wanted = {
        time
        for span in _doubtful(video, head, parts, readings)
        for time in samples(span.clip(head))
    }
    for look in made:
        if look.purpose == PURPOSE:
            wanted.difference_update(samples(look.span, look.every))
    for _, run in groupby(enumerate(sorted(wanted)), lambda pair: pair[1] // step - pair[0]):
        times = [time for _, time in run]
        yield _look(video, Span(times[0], times[-1] + step).clip(head), 1)


def _doubtful(
    video: Video, head: Span, parts: Iterable[Part], readings: Readings
) -> Iterator[Span]:
    step = video.ticks(READ_EVERY_S)
    reach = video.ticks(CARD_GAP_S) + step
    for time, lines in readings.items():
        if is_credits_card(lines):
            yield Span(time - reach, time + reach)
    for programme in content(video, parts):
        # What seems to begin a programme may be a short slate.
        yield Span(programme.start - step, programme.start + 2 * _SPARSE * step)
        # Pages of text after the credits could leave a short programme with too little story.
        credits = opening_credits(video, readings, programme)
        if credits and programme.end - head.end < head.length:
            yield Span(credits.end, programme.end)


def _look(video: Video, span: Span, steps: int) -> Look:
    """The size and the frames are those of `text`, so that a detection serves both."""
    every = steps * video.ticks(READ_EVERY_S)
    return Look(span=span, size=detection_size(video), every=every, crops=True, purpose=PURPOSE)


async def read_frames(batch: Batch, models: Models) -> list[FrameNote | None]:
    """A note for each frame that has legible lines."""
    small = (cv2.resize(frame, SIZE, interpolation=cv2.INTER_AREA) for frame in batch.pixels)
    kinds = [kind_of(np.asarray(frame, np.uint8), None) for frame in small]
    pictures = [index for index, kind in enumerate(kinds) if kind == FrameKind.PICTURE]
    notes: list[FrameNote | None] = [None] * len(kinds)
    for index, boxes in zip(
        pictures, await find_lines(batch.pixels[pictures], models), strict=True
    ):
        largest = sorted(boxes, key=lambda box: -box.width * box.height)[:_MAX_LINES_READ]
        read = await read_lines([batch.crop(index, *box) for box in largest], models)
        if lines := [text for text, score in read if score >= _MIN_CONFIDENCE and len(text) > 1]:
            notes[index] = FrameNote(FrameKind.PICTURE, lines=tuple(lines))
    return notes
