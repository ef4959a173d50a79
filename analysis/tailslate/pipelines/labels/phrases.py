"""Labels, and the embeddings of the phrases that stand for them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

Embeddings = NDArray[np.float16]

SHIPPED = Path(__file__).with_name("vocabulary.npy")

# Users' phrases, at 1.5 kB each. The text encoder needs 400 MB, so one thread runs it at a time.
_embedded: dict[str, Embeddings] = {}
_MAX_CACHED = 10_000
_encoder_lock = Lock()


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
    """A row for each label. A new label blocks while it is embedded, perhaps for a download."""
    shipped = _shipped()
    if all(label in shipped for label in labels):
        return np.stack([shipped[label] for label in labels])
    with _encoder_lock:
        if len(_embedded) > _MAX_CACHED:
            _embedded.clear()
        if new := [label for label in labels if label not in shipped and label not in _embedded]:
            _embedded.update(zip(new, embed([f"a photo of {label}" for label in new]), strict=True))
        return np.stack(
            [shipped[label] if label in shipped else _embedded[label] for label in labels]
        )


def embed(phrases: Sequence[str]) -> Embeddings:
    from tailslate_models.siglip import embed_texts

    return embed_texts(phrases).astype(np.float16)
