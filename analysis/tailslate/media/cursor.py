"""A `Source` as the file object that FFmpeg reads."""

import os
from bisect import bisect_right, insort
from time import perf_counter

from tailslate.media.source import Source

# Reading ahead saves round trips to a remote source and wastes bytes after a seek. So it starts
# small, and grows with how much has been read in a row.
_MIN_READ_AHEAD_BYTES = 64 * 1024
_MAX_READ_AHEAD_BYTES = 4 * 1024 * 1024

# The most that cursors keep for each other: a minute of video at 8 Mbit/s.
SHARED_BYTES = 64 * 1024 * 1024


class SharedBytes:
    """What a video's cursors have lately read, so that its picture and sound are read only once."""

    def __init__(self) -> None:
        self.keeping = True
        self._chunks: dict[int, bytes] = {}  # By offset, oldest first. None overlaps another.
        self._offsets: list[int] = []
        self._size = 0

    def holding(self, position: int) -> tuple[int, bytes] | None:
        """The offset and bytes of the chunk that has a position."""
        if index := bisect_right(self._offsets, position):
            offset = self._offsets[index - 1]
            if position < offset + len(self._chunks[offset]):
                return offset, self._chunks[offset]
        return None

    def missing(self, position: int, length: int) -> int:
        """How much of a range comes before the next chunk."""
        index = bisect_right(self._offsets, position)
        return min([length, *(offset - position for offset in self._offsets[index : index + 1])])

    def add(self, offset: int, chunk: bytes) -> None:
        if self.keeping and chunk:
            self._chunks[offset] = chunk
            insort(self._offsets, offset)
            self._size += len(chunk)
        while self._size > SHARED_BYTES:
            oldest = next(iter(self._chunks))
            self._size -= len(self._chunks.pop(oldest))
            self._offsets.remove(oldest)


class Meter:
    """Counts what is read from a source."""

    def __init__(self) -> None:
        self.bytes_read, self.read_s = 0, 0.0

    def add(self, length: int, seconds: float) -> None:
        self.bytes_read += length
        self.read_s += seconds


class Cursor:
    """It has no file name, so FFmpeg detects the format by content, whatever the extension."""

    def __init__(
        self, source: Source, shared: SharedBytes | None = None, meter: Meter | None = None
    ) -> None:
        self._source, self._shared, self.meter = source, shared, meter or Meter()
        self._position = 0
        self._buffer = b""
        self._buffer_start = 0
        self._sequential_from = 0
        self.bytes_passed = 0  # What FFmpeg got, whether from the source or from memory.

    def read(self, length: int) -> bytes:
        if self._position >= self._source.size:
            return b""
        if not 0 <= self._position - self._buffer_start < len(self._buffer):
            self._fill(length)
        offset = self._position - self._buffer_start
        data = self._buffer[offset : offset + length]
        self._position += len(data)
        self.bytes_passed += len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        base = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._source.size}
        self._position = max(0, base[whence] + offset)
        return self._position

    def tell(self) -> int:
        return self._position

    def stop_keeping(self) -> None:
        """Add nothing more to the shared bytes."""
        if self._shared:
            self._shared.keeping = False

    def _fill(self, length: int) -> None:
        gap = self._position - (self._buffer_start + len(self._buffer))
        if not 0 <= gap < _MIN_READ_AHEAD_BYTES:  # Skipping some audio is still sequential.
            self._sequential_from = self._position
        ahead = (self._position - self._sequential_from) // 4
        ahead = min(max(_MIN_READ_AHEAD_BYTES, ahead), _MAX_READ_AHEAD_BYTES)
        length = min(max(length, ahead), self._source.size - self._position)
        if self._shared:
            if held := self._shared.holding(self._position):
                self._buffer_start, self._buffer = held
                return
            length = self._shared.missing(self._position, length)
        began = perf_counter()
        self._buffer, self._buffer_start = self._source.read(self._position, length), self._position
        self.meter.add(len(self._buffer), perf_counter() - began)
        if self._shared:
            self._shared.add(self._position, self._buffer)
