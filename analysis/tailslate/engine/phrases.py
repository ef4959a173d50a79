"""Gives a pipeline the embeddings of its phrases, since `conclude` can run no model."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from tailslate.contract import Pipeline
from tailslate.engine.registry import Pipelines
from tailslate_models.library import ModelLibrary


@runtime_checkable
class ComparesTexts(Protocol):
    """`labels` is one. The text encoder is no part of the public contract."""

    def texts_to_embed(self) -> Sequence[str]: ...

    def with_texts(self, embeddings: Mapping[str, NDArray[np.float32]]) -> Pipeline[Any]: ...


def embed_phrases(pipelines: Pipelines, library: ModelLibrary) -> Pipelines:
    """The pipelines, ready to conclude. This blocks, and may download the text encoder."""
    ready = dict(pipelines)
    for name, pipeline in pipelines.items():
        if isinstance(pipeline, ComparesTexts) and (texts := pipeline.texts_to_embed()):
            from tailslate_models.siglip import embed_texts

            rows = embed_texts(texts, cache_dir=library.cache_dir, models_dir=library.models_dir)
            ready[name] = pipeline.with_texts(dict(zip(texts, rows, strict=True)))
    return ready
