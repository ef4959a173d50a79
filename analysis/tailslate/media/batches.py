"""Decodes a segment once for several looks, and groups each look's frames into batches."""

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
_MAX_BATCH_FRAMES = 256
_MAX_BATCH_FRAMES_WITH_CROPS = 8  # Each of these is also held at full size.


@runtime_checkable
class ResizingReader(Protocol):
    """A reader that resizes its own frames, several at a time, in place of OpenCV."""

    resize_batch_size: int

    def resize(self, pictures: Sequence[av.VideoFrame], size: tuple[int, int]) -> list[Pixels]: ...


def batches(reader: Reader, looks: Sequence[Look], segment: Span) -> Iterator[Batch]:
    """Each look's frames in a segment. However a video is cut, each frame comes exactly once."""
    began = perf_counter()
    for keyframes in (True, False):
        collectors = [
            _Collector(reader, look, _part_in_segment(reader.video, look, segment))
            for look in looks
            if look.keyframes == keyframes
        ]
        for collector in collectors:
            _read_context(reader, collector)
        for batch in _collect(reader, collectors):
            reader.busy_s += perf_counter() - began
            yield batch
            began = perf_counter()
    reader.busy_s += perf_counter() - began


def _part_in_segment(video: Video, look: Look, segment: Span) -> Span:
    """The part of a look that belongs to a segment.

    A look takes one frame from each cell of `every` ticks. A cell belongs to the segment in which
    it begins, so that no two segments sample it.
    """
    cell = max(1, look.every)
    whole = look.span.clip(video.span)
    start, end = (-(-edge // cell) * cell for edge in segment)
    return Span(whole.start if whole.start >= segment.start else start, min(whole.end, end))


class _Collector:
    """Collects the frames of one look in a span."""

    def __init__(self, reader: Reader, look: Look, span: Span) -> None:
        self.video, self.look = reader.video, look
        self._resizer = reader if isinstance(reader, ResizingReader) else None
        self._unresized: list[av.VideoFrame] = []
        self.next_time, self.end = span
        self.before: deque[Pixels | None] = deque(maxlen=look.context)  # None if skipped.
        self._times: list[int] = []
        self._skipped: set[int] = set()
        self._pixels: list[Pixels] = []  # Of the frames that are not skipped.
        self._originals: list[Callable[[], Pixels]] = []
        max_frames = _MAX_BATCH_FRAMES_WITH_CROPS if look.crops else _MAX_BATCH_FRAMES
        frame_bytes = 3 * look.size[0] * look.size[1]
        self._batch_size = min(max_frames, max(1, _BATCH_BYTES // frame_bytes))

    def offer(self, frame: Frame, resized: Callable[[tuple[int, int]], Pixels]) -> None:
        full_size = self.video.width, self.video.height
        for time in frame.minor if self.look.skim else ():
            if self._take(time):
                self._skipped.add(time)
                if self.look.crops:
                    self._originals.append(partial(_black, full_size))
        if self._take(frame.time):
            if self._resizer:
                self._unresized.append(frame.picture)
            else:
                self._pixels.append(resized(self.look.size))
            if self.look.crops:
                self._originals.append(partial(resized, full_size))

    def _take(self, time: int) -> bool:
        """Move past the frame at a time, and say whether it is one of the look's."""
        if time >= self.end:
            self.next_time = self.end
        elif time >= self.next_time:
            cell = max(1, self.look.every)
            self.next_time = (time // cell + 1) * cell
            self._times.append(time)
            return True
        return False

    def batch(self) -> Batch | None:
        """The frames so far, once there are enough or no more will come."""
        ready = len(self._times) >= (self._batch_size if self.next_time < self.end else 1)
        if self._resizer and (ready or len(self._unresized) == self._resizer.resize_batch_size):
            self._pixels += self._resizer.resize(self._unresized, self.look.size)
            self._unresized = []
        if not ready:
            return None
        decoded = iter(self._pixels)
        own = [None if time in self._skipped else next(decoded) for time in self._times]
        frames, first = [*self.before, *own], len(self.before)
        stack = np.stack([_black(self.look.size) if each is None else each for each in frames])
        stack.flags.writeable = False  # Pipelines share it.
        skipped = frozenset(at for at, each in enumerate(frames, -first) if each is None)
        before, pixels = stack[:first], stack[first:]
        batch = Batch(self.video, self.look, self._times, pixels, before, self._originals, skipped)
        self.before.extend(own)
        self._times, self._skipped, self._pixels, self._originals = [], set(), [], []
        return batch


def _black(size: tuple[int, int]) -> Pixels:
    return np.zeros((size[1], size[0], 3), np.uint8)


def _collect(reader: Reader, collectors: Iterable[_Collector]) -> Iterator[Batch]:
    orientation = reader.video.track.orientation
    while collectors := [each for each in collectors if each.next_time < each.end]:
        first = min(collectors, key=lambda collector: collector.next_time)
        if first.look.keyframes:
            frame = reader.keyframe_from(first.next_time, first.end)
        else:
            frame = reader.frame_from(first.next_time, _skim_until(collectors))
        if frame is None:
            first.next_time = first.end
        else:
            resized = cache(partial(to_pixels, frame.picture, orientation))
            for collector in collectors:
                collector.offer(frame, resized)
        yield from filter(None, (collector.batch() for collector in collectors))


def _skim_until(collectors: Sequence[_Collector]) -> int:
    """The first time at which a minor frame may be wanted, by these looks or whatever follows."""
    exact = (each.next_time for each in collectors if not each.look.skim)
    return min([*exact, max(each.end for each in collectors)])


def _read_context(reader: Reader, collector: _Collector) -> None:
    """Fill `collector.before` with the look's earlier frames, going back until there are enough."""
    video, look = reader.video, collector.look
    look_start, start = look.span.clip(video.span).start, collector.next_time
    reach = look.context * max(look.every, video.frame_ticks) + video.frame_ticks
    while len(collector.before) < look.context and look_start < start < collector.end:
        start = max(look_start, collector.next_time - reach)
        span = _part_in_segment(video, look, Span(start, collector.next_time))
        earlier = _Collector(reader, look, span)
        deque(_collect(reader, [earlier]), maxlen=0)
        collector.before, reach = earlier.before, 2 * reach
