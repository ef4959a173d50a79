"""Where a video's bytes come from."""

import os
import re
import stat
from abc import abstractmethod
from contextlib import AbstractContextManager
from pathlib import Path
from threading import Lock

from tailslate.errors import SourceError, VideoError

# For a server that ignores Range: a long film, and less than the usual scratch disk.
MAX_DOWNLOAD_BYTES = 20 * 2**30

HEAD_BYTES = 1024

# After any byte-order mark. An MPD may begin with a declaration or a long comment.
_MANIFEST = re.compile(rb"[\xef\xbb\xbf\xfe\xff]*\s*(#EXTM3U|<\?xml|<!--|<(\w+:)?MPD)")


class SourceRefusedError(SourceError):
    """The bytes could not be read, and another try will fail too."""


class SourceMissingError(SourceError):
    """There is no such file. It may be on a disk that is not mounted yet."""


class RemoteMissingError(SourceMissingError, SourceRefusedError):
    """A server says that there is no such file."""


class SourceChangedError(SourceRefusedError):
    def __init__(self, message: str = "the video changed while it was being read") -> None:
        super().__init__(message)


class Source(AbstractContextManager["Source"]):
    """Bytes that can be read at any offset, from any thread. Failures are `SourceError`s."""

    size: int

    @abstractmethod
    def read(self, offset: int, length: int) -> bytes:
        """The bytes of a range that lies within `size`."""

    @abstractmethod
    def close(self) -> None: ...

    def head(self) -> bytes:
        return self.read(0, min(HEAD_BYTES, self.size))

    def is_manifest(self) -> bool:
        """Whether it begins as HLS and DASH manifests do, in any encoding."""
        return bool(_MANIFEST.match(self.head().replace(b"\0", b"")))

    def __exit__(self, *exception: object) -> None:
        self.close()


class FileSource(Source):
    """With `refuse_changes`, a read fails once the file has been overwritten in place."""

    def __init__(self, path: Path, *, refuse_changes: bool = False) -> None:
        try:
            if not stat.S_ISREG(path.stat().st_mode):  # Opening a pipe would wait for a writer.
                raise VideoError("not a regular file")
            self._file = path.open("rb", buffering=0)
        except FileNotFoundError as error:
            raise SourceMissingError(_cause(error)) from error
        except OSError as error:
            raise SourceError(_cause(error)) from error
        self._lock = Lock()
        self._refuse_changes = refuse_changes
        self.size, self._modified_ns = self._version()

    def read(self, offset: int, length: int) -> bytes:
        try:
            with self._lock:
                self._file.seek(offset)
                data = self._file.read(length)
        except OSError as error:
            raise SourceError(_cause(error)) from error
        if self._refuse_changes and self._version() != (self.size, self._modified_ns):
            raise SourceChangedError
        if length and not data:
            raise SourceError("the file shrank while it was being read")
        return data

    def close(self) -> None:
        self._file.close()

    def _version(self) -> tuple[int, int]:
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
