"""A model's record, which lists its versions and conversions, and the JSON that it is saved as."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from tailslate_models.builtin.catalog import CATALOG
from tailslate_models.errors import ModelError
from tailslate_models.model import Model, Precision

FORMAT = 1
NAME = re.compile(r"[a-z][a-z0-9_-]{0,63}")
_FILE_NAME = re.compile(r"([0-9a-f]{64})\.[a-z]+")
# A Python step is named after its ensemble, with a dot, so that no user's name can clash.
_SERVED_NAME = re.compile(rf"{NAME.pattern}(\.step\d+)?-v\d+-[0-9a-f]{{64}}")


@dataclass(frozen=True)
class Version:
    model: Model
    added_s: float
    """When it became the current version, in Unix time."""
    note: str
    items_per_s: float | None = None
    """One replica's throughput, as `models tune` measured it."""


@dataclass(frozen=True)
class Conversion:
    """The model in a lower precision. It can become a version only after it passes its check."""

    model: Model
    passed: bool | None = None
    """None if it has not been checked."""


@dataclass(frozen=True)
class Record:
    """Versions are only appended, and the last is current. A rollback adds a version too."""

    versions: tuple[Version, ...]
    conversions: tuple[Conversion, ...] = ()
    samples: Path | None = None
    """The sample inputs that the user gave most recently."""
    builtin: int | None = None
    """For a built-in model, its version in the catalog when this record was created."""
    format: int = FORMAT

    @property
    def current(self) -> Model:
        return self.versions[-1].model

    @property
    def original(self) -> Model:
        """The current version, as it was before any conversion or tuning."""
        path = self.current.original or self.current.path
        models = [version.model for version in reversed(self.versions)]
        return next((m for m in models if m.path == path and not m.instances), self.current)

    def is_outdated(self, name: str) -> bool:
        """Whether it is the record of a built-in model whose catalog version has changed since."""
        entry = CATALOG.get(name)
        return self.builtin is not None and self.builtin != (entry and entry.version)

    def current_conversions(self) -> dict[Precision, Conversion]:
        """The conversions of the current version's original."""
        original = self.original.path
        return {c.model.precision: c for c in self.conversions if c.model.original == original}

    def with_conversion(self, conversion: Conversion) -> Self:
        """A copy in which this replaces any conversion of the same original and precision."""
        key = (conversion.model.original, conversion.model.precision)
        others = [c for c in self.conversions if (c.model.original, c.model.precision) != key]
        return replace(self, conversions=(*others, conversion))

    def current_since(self, since_s: float) -> list[Model]:
        """The versions that were current at any time since then. Jobs may still be using them."""
        successors = zip(self.versions, self.versions[1:], strict=False)
        return [*(old.model for old, new in successors if new.added_s > since_s), self.current]

    def files(self) -> set[Path]:
        models = [v.model for v in self.versions] + [c.model for c in self.conversions]
        samples = {self.samples} if self.samples else set()
        return samples.union(*(model.files() for model in models))

    def with_paths(self, to: Callable[[Path], Path]) -> Self:
        return replace(
            self,
            versions=tuple(replace(v, model=v.model.with_paths(to)) for v in self.versions),
            conversions=tuple(replace(c, model=c.model.with_paths(to)) for c in self.conversions),
            samples=self.samples and to(self.samples),
        )


def dump(record: Record) -> bytes:
    """The record as JSON. Paths are reduced to file names, so that the store can be moved."""
    from pydantic import TypeAdapter

    relative = record.with_paths(lambda path: Path(path.name))
    return TypeAdapter(Record).dump_json(relative, indent=1, exclude_none=True) + b"\n"


def parse(data: bytes, label: str) -> Record:
    from pydantic import TypeAdapter, ValidationError

    try:
        if (found := json.loads(data)["format"]) > FORMAT:
            raise ModelError(f"{label} is in format {found}, from a later release of Tailslate")
        record = TypeAdapter(Record).validate_json(data)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        where = ".".join(map(str, error["loc"]))
        raise ModelError(f"{label} is damaged: {where}: {error['msg']}") from None
    except (ValueError, LookupError, TypeError) as error:
        raise ModelError(f"{label} is damaged: {error!r}") from None
    # Served names and file names both end up in paths, so neither may point outside its folder.
    names = [part.id.served_name for version in record.versions for part in version.model.parts()]
    unsafe = [name for name in names if not _SERVED_NAME.fullmatch(name)]
    unsafe += [str(path) for path in record.files() if not _FILE_NAME.fullmatch(str(path))]
    if unsafe or not names:
        raise ModelError(f"{label} is damaged: it names {unsafe[0] if unsafe else 'no version'}")
    return record
