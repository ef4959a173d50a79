"""All the models that this machine can use: the built-in ones, and those that the user added."""

import os
import time
from pathlib import Path

import platformdirs

from tailslate_models.builtin.cache import OnProgress, default_cache_dir, fetch_entry, find_cached
from tailslate_models.builtin.catalog import CATALOG
from tailslate_models.errors import ModelError
from tailslate_models.model import Model, ModelId
from tailslate_models.store.folder import ModelStore
from tailslate_models.store.record import Record, Version


class ModelLibrary:
    """The cache, the catalog of built-in models and the user's model store.

    With `models_dir`, built-in models' weights come from `models_dir/NAME/`, not from the network.
    `store_dir` defaults to TAILSLATE_MODEL_STORE, or else to a folder among the user's data.
    """

    def __init__(
        self,
        cache_dir: Path | None = None,
        models_dir: Path | None = None,
        store_dir: Path | None = None,
    ) -> None:
        self.cache_dir = (cache_dir or default_cache_dir()).absolute()
        self.models_dir = models_dir
        default = platformdirs.user_data_path("tailslate", appauthor=False) / "models"
        chosen = store_dir or os.environ.get("TAILSLATE_MODEL_STORE") or default
        self.store = ModelStore(Path(chosen))

    def names(self) -> list[str]:
        """The built-in models, then the added ones."""
        return list(dict.fromkeys([*CATALOG, *self.store.names()]))

    def fetch(self, name: str, on_progress: OnProgress | None = None) -> Model:
        """A model's current version: from the model store, or else from the catalog."""
        if record := self.store.record(name):
            self.store.check(record.current.files())
            return record.current
        if name not in CATALOG:
            raise ModelError(f"no model named {name!r}; there are {', '.join(self.names())}")
        return fetch_entry(CATALOG[name], self.cache_dir, self.models_dir, on_progress)

    def find_graph(self, model_id: ModelId) -> Path | None:
        """The ONNX file of a version, current or not, if the model store or the cache has it."""
        record = self.store.record(model_id.name)
        for version in record.versions if record else ():
            if version.model.id == model_id and version.model.kind == "onnx":
                self.store.check([version.model.path])
                return version.model.path
        return find_cached(model_id, self.cache_dir)

    def ensure_record(self, name: str, on_progress: OnProgress | None = None) -> Record:
        """A model's record. A built-in model that has none is first copied into the model store."""
        if record := self.store.record(name):
            return record
        model = self.fetch(name, on_progress)
        first = Version(model.with_paths(self.store.copy_in), time.time(), "built in")
        created = Record((first,), builtin=model.id.version)
        return self.store.update(name, lambda existing: existing or created)

    def tuned_throughput(self, name: str) -> float | None:
        record = self.store.record(name)
        return record.versions[-1].items_per_s if record else None


def fetch(
    name: str,
    *,
    cache_dir: Path | None = None,
    models_dir: Path | None = None,
    on_progress: OnProgress | None = None,
) -> Model:
    """Return a model's current version: from the user's store, or else from the catalog.

    A model of the catalog is downloaded and built if the cache lacks it.
    With `models_dir`, weights come from `models_dir/name/` and never from the network.
    `on_progress` is given the model's name, the bytes read so far and their total.
    """
    return ModelLibrary(cache_dir, models_dir).fetch(name, on_progress)


def tuned_throughput(name: str) -> float | None:
    """Items per second on one replica, if `tune --apply` made the model's current version."""
    return ModelLibrary().tuned_throughput(name)
