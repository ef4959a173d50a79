"""Where a video's bytes come from."""

import os
import stat
from abc import ABC, abstractmethod
from pathlib import Path
from threading import Lock
from typing import Self

from tailslate.errors import SourceError, VideoError


class Source(ABC):
    """Bytes that can be read at any offset, from any thread. Failures are `SourceError`s."""

    size: int

    @abstractmethod
    def read(self, offset: int, length: int) -> bytes:
        """The bytes of a range that lies within `size`."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class FileSource(Source):
    def __init__(self, path: Path) -> None:
        try:
            if not stat.S_ISREG(path.stat().st_mode):  # Opening a pipe would wait for a writer.
                raise VideoError("not a regular file")
            self._file = path.open("rb", buffering=0)
        except OSError as error:
            raise SourceError(_cause(error)) from error
        self._lock = Lock()
        self.size = os.fstat(self._file.fileno()).st_size

    def read(self, offset: int, length: int) -> bytes:
        try:
            with self._lock:
                self._file.seek(offset)
                data = self._file.read(length)
        except OSError as error:
            raise SourceError(_cause(error)) from error
        if length and not data:
            raise SourceError("the file shrank while it was being read")
        return data

    def close(self) -> None:
        self._file.close()


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
