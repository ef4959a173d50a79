"""The store on this machine.

NAME.json               the name's record, replaced by rename
files/SHA256.SUFFIX     graphs, steps and samples; never changed, and written before their record
"""

import hashlib
import logging
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import platformdirs

from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.store.record import NAME, Record, Version, dump, parse

# How long a replaced version is still served: longer than any job waits and runs.
KEEP_S = 24 * 3600.0

_log = logging.getLogger("tailslate_models")


class ModelStore:
    """By default in TAILSLATE_MODEL_STORE, or else in the user's data folder."""

    def __init__(self, root: Path | None = None) -> None:
        default = platformdirs.user_data_path("tailslate", appauthor=False) / "models"
        chosen = root or os.environ.get("TAILSLATE_MODEL_STORE") or default
        self.root = Path(chosen).expanduser().absolute()
        self.files = self.root / "files"
        self._reported: set[str] = set()

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.root.glob("*.json") if NAME.fullmatch(path.stem))

    def record(self, name: str) -> Record | None:
        path = self.root / f"{name}.json"
        with self._errors():
            if not (NAME.fullmatch(name) and path.exists()):
                return None
            record = parse(path.read_bytes(), str(path))
        return None if record.has_lapsed(name) else record.moved(lambda file: self.files / file)

    def served(self, builtins: Collection[str], keep_s: float = KEEP_S) -> list[Model]:
        """The current and recent versions of the added models, and of these built-in ones."""
        models = []
        for name in self.names():
            try:
                record = self.record(name)
            except ModelError as error:
                # One bad record should not keep a server from the others.
                if str(error) not in self._reported:
                    self._reported.add(str(error))
                    _log.warning("%s", error)
                continue
            if record and (not record.builtin or name in builtins):
                models += record.served(time.time() - keep_s)
        return models

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder, from which a file moves into the store by rename."""
        with self._errors():
            self.files.mkdir(parents=True, exist_ok=True)
            folder = tempfile.TemporaryDirectory(prefix=".draft-", dir=self.root)
        with folder as name, self._errors():
            yield Path(name)

    def keep(self, file: Path) -> Path:
        """Copy a file into the store, and return where it is now."""
        with self.scratch() as scratch:
            draft = shutil.copyfile(file, scratch / "draft")
            with draft.open("rb") as opened:
                sha256 = hashlib.file_digest(opened, "sha256").hexdigest()
                os.fsync(opened.fileno())
            target = self.files / f"{sha256}{file.suffix}"
            return target if target.exists() else draft.replace(target)

    def update(self, name: str, change: Callable[[Record | None], Record]) -> Record:
        """Replace a record by what `change` makes of it, one process at a time."""
        from filelock import FileLock

        with self.scratch() as scratch, FileLock(self.root / ".lock"):
            record = change(self.record(name))
            with (scratch / "draft").open("wb") as file:
                file.write(dump(record))
                file.flush()
                os.fsync(file.fileno())
            (scratch / "draft").replace(self.root / f"{name}.json")
        return record

    def adopt(self, model: Model) -> Record:
        """The record of a fetched model. A built-in one's begins here, with a copy of it."""
        if record := self.record(model.id.name):
            return record
        first = Version(model.moved(self.keep), time.time(), "built in")
        fresh = Record((first,), builtin=model.id.version)
        return self.update(model.id.name, lambda record: record or fresh)

    def append(self, model: Model, note: str, items_per_s: float | None = None) -> Model:
        """Make a model, whose files are in the store, the next version of its name."""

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

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelError(f"cannot use the model store {self.root}: {error}") from error
