"""Checks the files of the cache and of the model store, which are named by their SHA-256."""

import hashlib
from functools import lru_cache
from pathlib import Path


def is_damaged(path: Path) -> bool:
    """Whether the file exists, with other content than its name says."""
    try:
        status = path.stat()
        return _sha256(path, status.st_size, status.st_ctime_ns) != path.stem
    except FileNotFoundError:
        return False


@lru_cache(maxsize=1024)
def _sha256(path: Path, size: int, changed_ns: int) -> str:
    """The last two arguments key the cache, so a process hashes a file again only if it changes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
