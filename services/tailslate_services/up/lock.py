"""One `up` for each data folder. Two would each size the pools, as if the machine were theirs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from tailslate.errors import TailslateError


@contextmanager
def sole_use_of(data_dir: Path) -> Iterator[None]:
    """The kernel holds the lock, so it ends with this process, however that ends."""
    folder = data_dir.expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "up.lock").acquire(blocking=False)
    except Timeout:
        raise TailslateError(
            f"another `tailslate up` is using {folder}; stop it, or choose another --data-dir"
        ) from None
    with lock:
        yield
