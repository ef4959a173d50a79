"""Tailslate's models: the catalog, their download, and serving them with Triton."""

from tailslate_models.builtin.cache import default_cache_dir
from tailslate_models.builtin.catalog import CATALOG, CatalogEntry
from tailslate_models.errors import ModelError, TritonUnavailableError
from tailslate_models.library import fetch, tuned_throughput
from tailslate_models.model import Model, ModelId, TensorSpec
from tailslate_models.triton.local import LocalTriton
from tailslate_models.triton.repository import write_repository

__all__ = [
    "CATALOG",
    "CatalogEntry",
    "LocalTriton",
    "Model",
    "ModelError",
    "ModelId",
    "TensorSpec",
    "TritonUnavailableError",
    "default_cache_dir",
    "fetch",
    "tuned_throughput",
    "write_repository",
]
