"""Labels, and the embeddings of the phrases that stand for them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tailslate import Models
from tailslate.engine.inference import SharedModels

Embeddings = NDArray[np.float16]

SHIPPED = Path(__file__).with_name("vocabulary.npy")


@cache
def vocabulary() -> dict[str, str]:
    """The built-in labels, with their phrases."""
    lines = SHIPPED.with_suffix(".txt").read_text("utf-8").splitlines()
    entries = (line.partition(": ") for line in lines if line and not line.startswith("#"))
    return {label: phrase or f"a photo of a {label}" for label, _, phrase in entries}


@cache
def shipped() -> dict[str, Embeddings]:
    """The embedding of each built-in label."""
    return dict(zip(vocabulary(), np.load(SHIPPED), strict=True))


async def embeddings(labels: Sequence[str], models: Models) -> Embeddings:
    """A row for each label. Only the user's own phrases need the text encoder."""
    rows = shipped()
    if new := [label for label in labels if label not in rows]:
        assert isinstance(models, SharedModels)  # The text encoder is no part of the contract.
        embedded = await models.embed_texts([f"a photo of {label}" for label in new])
        rows = rows | dict(zip(new, embedded.astype(np.float16), strict=True))
    return np.stack([rows[label] for label in labels])
