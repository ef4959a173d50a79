"""Keeps the platform's files from the machine's other users."""

import stat
from contextlib import suppress
from pathlib import Path

import structlog

log = structlog.get_logger()


def make_private(path: Path) -> None:
    """Leave a file or folder, if it exists, accessible only to its owner."""
    try:
        with suppress(FileNotFoundError):
            if (mode := path.stat().st_mode) & (stat.S_IRWXG | stat.S_IRWXO):
                path.chmod(mode & stat.S_IRWXU)
    except PermissionError:  # It has another owner, or its file system has no permissions.
        log.warning(f"other users may be able to read {path}, and this user cannot change that")
