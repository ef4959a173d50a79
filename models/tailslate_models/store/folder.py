"""The model store on this machine.

NAME.json               the model's record, replaced atomically
files/SHA256.SUFFIX     graphs, steps and samples; never changed, and written before their record
"""

import hashlib
import logging
import os
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tailslate_models.errors import ModelError
from tailslate_models.integrity import is_damaged
from tailslate_models.model import Model
from tailslate_models.store.record import NAME, Record, Version, dump, parse

# How long a replaced version is still served: longer than any job waits and runs.
_KEEP_S = 24 * 3600.0

_log = logging.getLogger("tailslate_models")


class ModelStore:
    """A folder of models, which is created when the first is written."""

    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().absolute()
        self.files = self.root / "files"
        self._logged_errors: set[str] = set()

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.root.glob("*.json") if NAME.fullmatch(path.stem))

    def record(self, name: str) -> Record | None:
        path = self.root / f"{name}.json"
        with self._as_model_error():
            if not (NAME.fullmatch(name) and path.exists()):
                return None
            record = parse(path.read_bytes(), str(path))
        return None if record.is_outdated(name) else record.with_paths(self.files.joinpath)

    def served(self, builtins: Collection[str], keep_s: float = _KEEP_S) -> list[Model]:
        """The current and recent versions of the added models, and of these built-in ones."""
        models = []
        for name in self.names():
            try:
                record = self.record(name)
            except ModelError as error:
                # One bad record should not stop the other models from being served.
                self._warn_once(error)
                continue
            if record and (not record.builtin or name in builtins):
                models += record.current_since(time.time() - keep_s)
        return models

    def check(self, files: Iterable[Path]) -> None:
        """Raises if one of these files of the store is damaged."""
        with self._as_model_error():
            if damaged := next(filter(is_damaged, files), None):
                advice = "restore it, or pull, add or convert its model again"
                raise ModelError(f"{damaged} is damaged; {advice}")

    def copy_in(self, file: Path) -> Path:
        """Copy a file into the store, and return the copy's path."""
        with self._as_model_error():
            return self.write(file.read_bytes(), file.suffix)

    def write(self, data: bytes, suffix: str) -> Path:
        """Store the bytes in a file that is named by their hash, and return its path."""
        path = self.files / f"{hashlib.sha256(data).hexdigest()}{suffix}"
        with self._as_model_error():
            if not path.exists() or is_damaged(path):
                self.files.mkdir(parents=True, exist_ok=True)
                self._write_atomically(path, data)
        return path

    def update(self, name: str, change: Callable[[Record | None], Record]) -> Record:
        """Replace a record with `change(record)`, under a lock that all processes share."""
        from filelock import FileLock

        with self._as_model_error(), FileLock(self.root / ".lock"):
            record = change(self.record(name))
            self._write_atomically(self.root / f"{name}.json", dump(record))
        return record

    def append(self, model: Model, note: str, items_per_s: float | None = None) -> Model:
        """Add a model as the next version of its name. Its files must be in the store already."""
        self.check(model.files())

        def change(record: Record | None) -> Record:
            record = record or Record(())
            number = record.current.id.version + 1 if record.versions else 1
            numbered = replace(model, id=replace(model.id, version=number))
            version = Version(numbered, time.time(), note, items_per_s)
            return replace(record, versions=(*record.versions, version))

        return self.update(model.id.name, change).current

    def roll_back(self, name: str, number: int | None = None) -> Model:
        """Make an earlier version current again: by default, the one before the current."""
        record = self.record(name)
        earlier = {v.model.id.version: v for v in record.versions[:-1]} if record else {}
        if not earlier:
            raise ModelError(f"{name} has no earlier version")
        number = max(earlier) if number is None else number
        if number not in earlier:
            raise ModelError(f"{name}'s earlier versions are {sorted(earlier)}, not {number}")
        version = earlier[number]
        return self.append(version.model, f"back to version {number}", version.items_per_s)

    def _warn_once(self, error: ModelError) -> None:
        if str(error) not in self._logged_errors:
            self._logged_errors.add(str(error))
            _log.warning("%s", error)

    def _write_atomically(self, path: Path, data: bytes) -> None:
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=self.root) as folder:
            with (draft := Path(folder, "draft")).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)

    @contextmanager
    def _as_model_error(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelError(f"cannot use the model store {self.root}: {error}") from error
