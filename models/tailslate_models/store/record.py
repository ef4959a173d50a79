"""The history of one name, and its stored form."""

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
FILE_NAME = re.compile(r"([0-9a-f]{64})\.[a-z]+")
# A Python step is named after its ensemble, with a dot, so that no user's name can clash.
_SERVED_NAME = re.compile(rf"{NAME.pattern}(\.step\d+)?-v\d+-[0-9a-f]{{64}}")


@dataclass(frozen=True)
class Version:
    model: Model
    added_s: float
    """Unix time. From then on, new jobs no longer take the version before."""
    note: str
    items_per_s: float | None = None
    """What `tune` measured of one replica."""


@dataclass(frozen=True)
class Conversion:
    """A version that might be, if it has `passed` its check. None means not checked yet."""

    model: Model
    passed: bool | None = None


@dataclass(frozen=True)
class Record:
    """Versions are only ever appended. The last is current, so going back is a new version too."""

    versions: tuple[Version, ...]
    conversions: tuple[Conversion, ...] = ()
    samples: Path | None = None
    """The inputs that the user last gave."""
    builtin: int | None = None
    """For a model of the catalog, its version there when this history began."""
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

    def has_lapsed(self, name: str) -> bool:
        """Whether it is the history of a built-in model that another release has changed."""
        entry = CATALOG.get(name)
        return self.builtin is not None and self.builtin != (entry and entry.version)

    def candidates(self) -> dict[Precision, Conversion]:
        """The conversions of the current version's original."""
        original = self.original.path
        return {c.model.precision: c for c in self.conversions if c.model.original == original}

    def with_conversion(self, conversion: Conversion) -> Self:
        key = (conversion.model.original, conversion.model.precision)
        others = [c for c in self.conversions if (c.model.original, c.model.precision) != key]
        return replace(self, conversions=(*others, conversion))

    def served(self, since_s: float) -> list[Model]:
        """The versions that have been current since that time, which a job may still be on."""
        successors = zip(self.versions, self.versions[1:], strict=False)
        return [*(old.model for old, new in successors if new.added_s > since_s), self.current]

    def files(self) -> set[Path]:
        models = [v.model for v in self.versions] + [c.model for c in self.conversions]
        samples = {self.samples} if self.samples else set()
        return samples.union(*(model.files() for model in models))

    def moved(self, to: Callable[[Path], Path]) -> Self:
        return replace(
            self,
            versions=tuple(replace(v, model=v.model.moved(to)) for v in self.versions),
            conversions=tuple(replace(c, model=c.model.moved(to)) for c in self.conversions),
            samples=self.samples and to(self.samples),
        )


def dump(record: Record) -> bytes:
    """JSON, in which a file is known by its name alone."""
    from pydantic import TypeAdapter

    bare = record.moved(lambda path: Path(path.name))
    return TypeAdapter(Record).dump_json(bare, indent=1, exclude_none=True) + b"\n"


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
    # Both kinds of name become paths.
    names = [part.id.served_name for version in record.versions for part in version.model.parts()]
    odd = [name for name in names if not _SERVED_NAME.fullmatch(name)]
    odd += [str(path) for path in record.files() if not FILE_NAME.fullmatch(str(path))]
    if odd or not names:
        raise ModelError(f"{label} is damaged: it names {odd[0] if odd else 'no version'}")
    return record
