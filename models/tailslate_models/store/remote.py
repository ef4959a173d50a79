"""Copies a model store to other machines, through a bucket or a shared folder."""

import threading
import time
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Protocol

from tailslate_models.errors import ModelError
from tailslate_models.integrity import is_damaged
from tailslate_models.store.folder import ModelStore
from tailslate_models.store.record import NAME, Record, dump, parse

# As often as replicas look for new versions.
_RECORDS_MAX_AGE_S = 10


class RemoteStore(Protocol):
    """Holds published models, laid out as in a model store, plus `engines/`. `put` is atomic."""

    def listing(self) -> set[str]: ...

    def get(self, key: str) -> bytes: ...

    def put(self, key: str, data: bytes) -> None: ...


class PublishedRecords(ModelStore):
    """A store that also shows the published versions, for a service that runs no model.

    It downloads no graph and writes nothing. In an outage it shows what it read last.
    """

    def __init__(self, root: Path, remote: RemoteStore) -> None:
        super().__init__(root)
        self._remote = remote
        self._records: dict[str, Record] = {}
        self._read_at = -inf
        self._reading = threading.Lock()

    def names(self) -> list[str]:
        return sorted({*super().names(), *self._published()})

    def record(self, name: str) -> Record | None:
        found = filter(None, [super().record(name), self._published().get(name)])
        return max(found, key=lambda record: len(record.versions), default=None)

    def _published(self) -> dict[str, Record]:
        # A reader does not queue behind another, whose request may be waiting for a timeout.
        if time.monotonic() - self._read_at > _RECORDS_MAX_AGE_S and self._reading.acquire(False):
            try:
                self._records = self._read()
            except ModelError as error:
                self._warn_once(error)
            finally:
                self._read_at = time.monotonic()
                self._reading.release()
        return self._records

    def _read(self) -> dict[str, Record]:
        records = {}
        for name in _published_names(self._remote):
            data = self._remote.get(f"{name}.json")
            try:
                records[name] = parse(data, f"the published {name}.json")
            except ModelError as error:
                self._warn_once(error)
        return {name: record for name, record in records.items() if not record.is_outdated(name)}


def publish(store: ModelStore, remote: RemoteStore) -> list[str]:
    """Upload the versions that the remote store lacks. Returns the names of those models."""
    keys, changed = remote.listing(), []
    for name in store.names():
        if not (local := store.record(name)):
            continue
        key = f"{name}.json"
        published = parse(remote.get(key), f"the published {key}") if key in keys else None
        if published and published.builtin and published.builtin < (local.builtin or 0):
            published = None  # It is of an older version of the built-in model: overwrite it.
        if not _is_ahead(name, local, published):
            continue
        # Replicas serve a replaced version for a grace period, which must start at publication.
        known = published.versions if published else ()
        new = [replace(version, added_s=time.time()) for version in local.versions[len(known) :]]
        record = Record((*known, *new), builtin=local.builtin)
        for file in sorted({path.name for path in record.files()}):
            if f"files/{file}" not in keys:
                store.check([store.files / file])
                remote.put(f"files/{file}", (store.files / file).read_bytes())
        remote.put(key, dump(record))
        changed.append(name)
    return changed


def pull(remote: RemoteStore, store: ModelStore) -> list[str]:
    """Download the versions that the local store lacks. Returns the names of those models."""
    changed, problems = [], []
    for name in _published_names(remote):
        try:
            if _pull_model(remote, store, name):
                changed.append(name)
        except ModelError as error:
            problems.append(str(error))
    if problems:
        raise ModelError("; ".join(problems))
    return changed


def _published_names(remote: RemoteStore) -> list[str]:
    names = (key.removesuffix(".json") for key in remote.listing() if key.endswith(".json"))
    return sorted(filter(NAME.fullmatch, names))


def _pull_model(remote: RemoteStore, store: ModelStore, name: str) -> bool:
    published = parse(remote.get(f"{name}.json"), f"the published {name}.json")
    if published.is_outdated(name):
        return False
    is_ahead = _is_ahead(name, published, store.record(name))
    for file in published.files():
        path = store.files / file
        is_needed = not path.exists() or is_damaged(path)
        if is_needed and store.write(remote.get(f"files/{file}"), file.suffix) != path:
            raise ModelError(f"the published file {file}, of {name}, has another hash")

    def change(local: Record | None) -> Record:
        if local and not _is_ahead(name, published, local):
            return local
        return replace(local or published, versions=published.versions)

    if is_ahead:
        store.update(name, change)
    return is_ahead


def _is_ahead(name: str, source: Record, target: Record | None) -> bool:
    """Whether `source` has more versions than `target`. Raises if their histories diverge."""
    if target is None:
        return True
    for one, other in zip(source.versions, target.versions, strict=False):
        if one.model.id != other.model.id:
            raise ModelError(
                f"version {one.model.id.version} of {name} differs from the published one; "
                f"move {name}.json out of the store, pull, and add your model again"
            )
    return len(source.versions) > len(target.versions)
