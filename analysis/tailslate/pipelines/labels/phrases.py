"""Labels, and the embeddings of the phrases that stand for them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

Embeddings = NDArray[np.float16]

SHIPPED = Path(__file__).with_name("vocabulary.npy")

# 1.5 kB each. The text tower takes 400 MB while it runs, so one thread at a time may load it.
_embedded: dict[str, Embeddings] = {}
_MOST_KEPT = 10_000
_tower = Lock()


@cache
def vocabulary() -> dict[str, str]:
    """The built-in labels, with their phrases."""
    lines = SHIPPED.with_suffix(".txt").read_text("utf-8").splitlines()
    entries = (line.partition(": ") for line in lines if line and not line.startswith("#"))
    return {label: phrase or f"a photo of a {label}" for label, _, phrase in entries}


@cache
def _shipped() -> dict[str, Embeddings]:
    return dict(zip(vocabulary(), np.load(SHIPPED), strict=True))


def embeddings(labels: Sequence[str]) -> Embeddings:
    """A row for each label. One that is new to the process blocks, perhaps for a download."""
    shipped = _shipped()
    if all(label in shipped for label in labels):
        return np.stack([shipped[label] for label in labels])
    with _tower:
        if len(_embedded) > _MOST_KEPT:
            _embedded.clear()
        if new := [label for label in labels if label not in shipped and label not in _embedded]:
            _embedded.update(zip(new, embed([f"a photo of {label}" for label in new]), strict=True))
        return np.stack(
            [shipped[label] if label in shipped else _embedded[label] for label in labels]
        )


def embed(phrases: Sequence[str]) -> Embeddings:
    from tailslate_models.builtin.siglip import embed_texts

    return embed_texts(phrases).astype(np.float16)
