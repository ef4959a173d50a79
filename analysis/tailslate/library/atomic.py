"""Writing a file so that it is whole, or as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


class OutputError(Exception):
    """A result cannot be put where it should go."""


@contextmanager
def writing(target: object) -> Iterator[None]:
    """Name the target in any failure. A reader that has left is no failure to tell of."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {target}: {str(error.strerror).lower()}") from error


def check_writable(path: Path) -> None:
    """Fail now if `replace` would, and not after an hour's work."""
    with writing(path), _draft(path) as draft:
        draft.touch()
        if path.exists():
            path.open("ab").close()


def replace(path: Path, content: bytes) -> None:
    with writing(path), _draft(path) as draft:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # There may be no old file, or no modes on this file system.
            shutil.copymode(path, draft)
        draft.replace(path)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    # Not `tempfile`, whose files a media server under another account could not read.
    draft = path.parent / f".tailslate-{secrets.token_hex(8)}.tmp"
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)
