"""Writes the results of one or more videos to stdout, or to one file."""

import io
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO
from urllib.parse import unquote

from tailslate import Result
from tailslate.atomic import OutputError, check_writable, replace_file, writing
from tailslate.exports import EXPORTS, edl
from tailslate.library.document import render_export
from tailslate.media.http import redact
from tailslate.media.opening import is_url
from tailslate_services.cli.output.markers import print_result

_MULTI_VIDEO_FORMATS = ("table", "json", "csv")
_STDOUT = 1  # Its file descriptor.


class ResultWriter:
    """Stdout gets each result as it comes. A file is written once, by `finish`."""

    def __init__(
        self, format: str, path: Path | None, videos: Sequence[str], several: bool
    ) -> None:
        if several and format not in _MULTI_VIDEO_FORMATS:
            raise OutputError(
                f"a document in the format {format} holds one video; write one for each with "
                f"--sidecars, or choose from {', '.join(_MULTI_VIDEO_FORMATS)}"
            )
        self._format, self._several = format, several
        to_stdout = path is None or str(path) == "-" or _is_same_file(path, _STDOUT)
        self._path = None if to_stdout else path
        self._buffer = io.StringIO()
        self._count = 0
        if self._path:
            if any(_is_same_file(self._path, video) for video in videos):
                raise OutputError(f"cannot write {self._path}: it is a video to analyse")
            with writing(self._path):
                if not _is_stream(self._path):
                    if self._path.is_symlink():  # Replace the link's target, not the link.
                        self._path = Path(os.path.realpath(self._path))
                    check_writable(self._path)
                    _check_dialect(self._path, format)

    def write(self, video: str, result: Result) -> None:
        source = redact(video)
        with self._open() as file:
            if self._format == "table":
                file.write("\n" if self._count else "")
                print_result(result, source, file)
            elif not self._several:
                name = Path(unquote(source) if is_url(video) else source).name
                file.write(render_export(EXPORTS[self._format], result, name, video))
            elif self._format == "json":
                file.write(json.dumps({"source": source, **result.model_dump(mode="json")}) + "\n")
            else:
                rows = EXPORTS["csv"].render(result, source)
                file.write(rows.partition("\n")[2] if self._count else rows)  # One header.
        self._count += 1

    def write_document(self, document: str) -> None:
        """Write an export that was rendered elsewhere."""
        with self._open() as file:
            file.write(document)
        self._count += 1

    def finish(self) -> None:
        if self._path and self._count:
            content = self._buffer.getvalue().encode(errors="replace")
            if _is_stream(self._path):
                with writing(self._path):
                    self._path.write_bytes(content)
            else:
                replace_file(self._path, content)

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        if self._path:
            yield self._buffer
            return
        # Not `sys.stdout` itself: an export's bytes must not depend on the locale or the system.
        encoding = sys.stdout.encoding if self._format == "table" else "utf-8"
        with (
            writing("to stdout"),
            open(
                _STDOUT, "w", encoding=encoding, errors="replace", newline="", closefd=False
            ) as file,
        ):
            yield file


def _check_dialect(path: Path, format: str) -> None:
    """Kodi's and Jellyfin's EDL have one name, and each player misreads the other's."""
    if EXPORTS.get(format, EXPORTS["json"]).suffix == ".edl" and path.is_file():
        with path.open("rb") as file:
            dialect = edl.dialect_of(file.readline(200))
        if dialect not in (None, format):
            raise OutputError(f"cannot write {path}: its format is {dialect}; delete it first")


def _is_same_file(path: Path, other: str | int) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.stat(other))  # noqa: PTH116 (`other` may be a descriptor)
    return False


def _is_stream(path: Path) -> bool:
    """`/dev/null` and pipes must be written to, never replaced."""
    return path.is_char_device() or path.is_fifo()
