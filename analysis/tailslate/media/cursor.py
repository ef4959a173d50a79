"""A `Source` as the file object that FFmpeg reads."""

import os
from time import perf_counter

from tailslate.media.source import Source

# Reading ahead saves round trips to a remote source and wastes bytes after a seek. So it starts
# small, and grows with how much has been read in a row.
_LEAST_AHEAD = 64 * 1024
_MOST_AHEAD = 4 * 1024 * 1024


class Cursor:
    """It has no name, so FFmpeg goes by the content and a wrong extension does no harm."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._position = 0
        self._buffer = b""
        self._buffer_start = 0
        self._run_start = 0
        self.bytes_read = 0
        self.read_s = 0.0

    def read(self, length: int) -> bytes:
        if self._position >= self._source.size:
            return b""
        if not 0 <= self._position - self._buffer_start < len(self._buffer):
            self._fill(length)
        offset = self._position - self._buffer_start
        data = self._buffer[offset : offset + length]
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        base = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._source.size}
        self._position = max(0, base[whence] + offset)
        return self._position

    def tell(self) -> int:
        return self._position

    def _fill(self, length: int) -> None:
        gap = self._position - (self._buffer_start + len(self._buffer))
        if not 0 <= gap < _LEAST_AHEAD:  # Stepping over some audio does not end a run.
            self._run_start = self._position
        ahead = min(max(_LEAST_AHEAD, (self._position - self._run_start) // 4), _MOST_AHEAD)
        length = min(max(length, ahead), self._source.size - self._position)
        began = perf_counter()
        self._buffer, self._buffer_start = self._source.read(self._position, length), self._position
        self.read_s += perf_counter() - began
        self.bytes_read += len(self._buffer)
