"""Atomic writes: a file gets all of its new content, or keeps its old content."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tailslate.errors import TailslateError


class OutputError(TailslateError):
    """A result cannot be written."""


@contextmanager
def writing(target: object) -> Iterator[None]:
    """Turn an `OSError` into an `OutputError` that names the target."""
    try:
        yield
    except BrokenPipeError:  # As under `| head`. The command then ends with no message.
        raise
    except OSError as error:
        raise OutputError(f"cannot write {target}: {str(error.strerror).lower()}") from error


def check_writable(path: Path) -> None:
    """Raise if `replace_file` would, so that the error comes before a long analysis."""
    with writing(path), _temporary_beside(path) as temporary:
        temporary.touch()
        if path.exists():
            path.open("ab").close()


def replace_file(path: Path, content: bytes) -> None:
    with writing(path), _temporary_beside(path) as temporary:
        with temporary.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # There may be no old file, or no modes on this file system.
            shutil.copymode(path, temporary)
        temporary.replace(path)


@contextmanager
def _temporary_beside(path: Path) -> Iterator[Path]:
    # `tempfile` makes private files, which a media server under another account could not read.
    temporary = path.parent / f".tailslate-{secrets.token_hex(8)}.tmp"
    try:
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)
