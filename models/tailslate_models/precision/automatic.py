"""FP16 graphs that a GPU replica makes by itself, so that a first install uses tensor cores."""

from functools import lru_cache
from pathlib import Path

from tailslate_models.builtin.catalog import CATALOG
from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.store.folder import ModelStore


def suits_fp16(model: Model) -> bool:
    """Whether it is the catalog's own version of an image model.

    In any later version, the user has chosen the precision. And synthetic samples, which are all
    that a replica has to check on, say little about a model that we do not know.
    """
    entry = CATALOG.get(model.id.name)
    return entry is not None and entry.version == model.id.version and model.inputs[0].is_image


@lru_cache(maxsize=16)
def cached_fp16(model: Model, cache_dir: Path) -> Model:
    """The model in FP16, unchecked. Its graph goes in the cache, and not in the model store."""
    import onnx

    from tailslate_models.precision.conversion import as_conversion
    from tailslate_models.precision.fp16 import to_fp16

    try:
        graph = to_fp16(onnx.load(model.path)).SerializeToString(deterministic=True)
    except Exception as error:  # Whatever the converter raises, the model can be served in FP32.
        raise ModelError(f"cannot convert it: {error}") from error
    return as_conversion(model, "fp16", ModelStore(cache_dir / "fp16").write(graph, ".onnx"))
