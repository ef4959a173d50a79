"""Carries a store to other machines, by way of a bucket or a shared folder."""

import time
from dataclasses import replace
from typing import Protocol

from tailslate_models.errors import ModelError
from tailslate_models.store.folder import ModelStore
from tailslate_models.store.record import NAME, Record, dump, parse


class RemoteStore(Protocol):
    """Objects that appear whole. It has a store's layout, and `engines/` besides."""

    def listing(self) -> set[str]: ...

    def get(self, key: str) -> bytes: ...

    def put(self, key: str, data: bytes) -> None: ...


def publish(store: ModelStore, shelf: RemoteStore) -> list[str]:
    """Put the store's new versions on the shelf. Returns the names that had some."""
    keys, changed = shelf.listing(), []
    for name in store.names():
        if not (ours := store.record(name)):
            continue
        key = f"{name}.json"
        theirs = parse(shelf.get(key), f"the published {key}") if key in keys else None
        if theirs and theirs.builtin and theirs.builtin < (ours.builtin or 0):
            theirs = None  # It is the history of a model that this release has replaced.
        if not _is_ahead(name, ours, theirs):
            continue
        # Replicas keep an old version for a time that must start when they can see the new one.
        known = theirs.versions if theirs else ()
        new = [replace(version, added_s=time.time()) for version in ours.versions[len(known) :]]
        record = Record((*known, *new), builtin=ours.builtin)
        for file in sorted({path.name for path in record.files()}):
            if f"files/{file}" not in keys:
                shelf.put(f"files/{file}", (store.files / file).read_bytes())
        shelf.put(key, dump(record))
        changed.append(name)
    return changed


def pull(shelf: RemoteStore, store: ModelStore) -> list[str]:
    """Bring the shelf's new versions into the store. Returns the names that had some."""
    changed, problems = [], []
    for key in sorted(shelf.listing()):
        name = key.removesuffix(".json")
        try:
            if key != name and NAME.fullmatch(name) and _pull(shelf, store, name):
                changed.append(name)
        except ModelError as error:
            problems.append(str(error))
    if problems:
        raise ModelError("; ".join(problems))
    return changed


def _pull(shelf: RemoteStore, store: ModelStore, name: str) -> bool:
    theirs = parse(shelf.get(f"{name}.json"), f"the published {name}.json")
    if theirs.has_lapsed(name) or not _is_ahead(name, theirs, store.record(name)):
        return False
    for file in theirs.files():
        if not (store.files / file).exists():
            with store.scratch() as scratch:
                (scratch / file).write_bytes(shelf.get(f"files/{file}"))
                if store.keep(scratch / file).name != file.name:
                    raise ModelError(f"the published file {file}, of {name}, has another hash")

    def change(ours: Record | None) -> Record:
        if ours and not _is_ahead(name, theirs, ours):
            return ours
        return replace(ours or theirs, versions=theirs.versions)

    store.update(name, change)
    return True


def _is_ahead(name: str, source: Record, target: Record | None) -> bool:
    if target is None:
        return True
    for one, other in zip(source.versions, target.versions, strict=False):
        if one.model.id != other.model.id:
            raise ModelError(
                f"version {one.model.id.version} of {name} differs from the published one; "
                f"move {name}.json out of the store, pull, and add your model again"
            )
    return len(source.versions) > len(target.versions)
