"""Takes the frames of several looks from one pass over a segment, and batches them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from time import perf_counter
from typing import Protocol, runtime_checkable

import av
import numpy as np

from tailslate.contract import Batch, Look, Pixels
from tailslate.media.picture import to_pixels
from tailslate.media.reader import Frame, Reader
from tailslate.video import Span, Video

# Eight frames at the text detector's size. Small frames come in larger batches, up to a limit.
_BATCH_BYTES = 6_000_000
_BATCH_FRAMES = 256
_BATCH_FRAMES_WITH_CROPS = 8


@runtime_checkable
class Resizes(Protocol):
    """A reader that resizes its own frames, up to `at_once` in one go, in place of OpenCV."""

    at_once: int

    def resize(self, pictures: Sequence[av.VideoFrame], size: tuple[int, int]) -> list[Pixels]: ...


def batches(reader: Reader, looks: Sequence[Look], segment: Span) -> Iterator[Batch]:
    """Each look's frames in a segment. However a video is cut, each frame comes exactly once."""
    began = perf_counter()
    for keyframes in (True, False):
        takers = [
            _Taker(reader, look, _part(reader.video, look, segment))
            for look in looks
            if look.keyframes == keyframes
        ]
        for taker in takers:
            _prime(reader, taker)
        for batch in _take(reader, takers):
            reader.busy_s += perf_counter() - began
            yield batch
            began = perf_counter()
    reader.busy_s += perf_counter() - began


def _part(video: Video, look: Look, segment: Span) -> Span:
    """A segment's part of a look: the cells of the look's grid that begin in it."""
    cell = max(1, look.every)
    whole = look.span.clip(video.span)
    start, end = (-(-edge // cell) * cell for edge in segment)
    return Span(whole.start if whole.start >= segment.start else start, min(whole.end, end))


class _Taker:
    """Collects the frames of one look in a span."""

    def __init__(self, reader: Reader, look: Look, span: Span) -> None:
        self.video, self.look = reader.video, look
        self._resizer = reader if isinstance(reader, Resizes) else None
        self._unresized: list[av.VideoFrame] = []
        self.due, self.end = span
        self.before: deque[Pixels] = deque(maxlen=look.context)
        self._times: list[int] = []
        self._pixels: list[Pixels] = []
        self._originals: list[Callable[[], Pixels]] = []
        most = _BATCH_FRAMES_WITH_CROPS if look.crops else _BATCH_FRAMES
        self._batch_size = min(most, max(1, _BATCH_BYTES // (3 * look.size[0] * look.size[1])))

    def offer(self, frame: Frame, resized: Callable[[tuple[int, int]], Pixels]) -> None:
        time = frame.time
        if time >= self.end:
            self.due = self.end
        elif time >= self.due:
            cell = max(1, self.look.every)
            self.due = (time // cell + 1) * cell
            self._times.append(time)
            if self._resizer:
                self._unresized.append(frame.picture)
            else:
                self._pixels.append(resized(self.look.size))
            if self.look.crops:
                self._originals.append(partial(resized, (self.video.width, self.video.height)))

    def batch(self) -> Batch | None:
        """The frames so far, once there are enough or no more will come."""
        ready = len(self._times) >= (self._batch_size if self.due < self.end else 1)
        if self._resizer and (ready or len(self._unresized) == self._resizer.at_once):
            self._pixels += self._resizer.resize(self._unresized, self.look.size)
            self._unresized = []
        if not ready:
            return None
        pixels = np.stack(self._pixels)
        before = np.stack(self.before) if self.before else pixels[:0]
        pixels.flags.writeable = before.flags.writeable = False  # Pipelines share them.
        batch = Batch(self.video, self.look, self._times, pixels, before, self._originals)
        self.before.extend(self._pixels)
        self._times, self._pixels, self._originals = [], [], []
        return batch


def _take(reader: Reader, takers: Iterable[_Taker]) -> Iterator[Batch]:
    orientation = reader.video.track.orientation
    while takers := [taker for taker in takers if taker.due < taker.end]:
        first = min(takers, key=lambda taker: taker.due)
        if first.look.keyframes:
            frame = reader.keyframe_from(first.due, first.end)
        else:
            frame = reader.frame_from(first.due)
        if frame is None:
            first.due = first.end
        else:
            resized = cache(partial(to_pixels, frame.picture, orientation))
            for taker in takers:
                taker.offer(frame, resized)
        yield from filter(None, (taker.batch() for taker in takers))


def _prime(reader: Reader, taker: _Taker) -> None:
    """Read the look's frames before its part of the segment, going back until there are enough."""
    video, look = reader.video, taker.look
    opening, start = look.span.clip(video.span).start, taker.due
    reach = look.context * max(look.every, video.frame_ticks) + video.frame_ticks
    while len(taker.before) < look.context and opening < start < taker.end:
        start = max(opening, taker.due - reach)
        earlier = _Taker(reader, look, _part(video, look, Span(start, taker.due)))
        deque(_take(reader, [earlier]), maxlen=0)
        taker.before, reach = earlier.before, 2 * reach
