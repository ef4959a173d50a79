"""Labels, and the embeddings of the phrases that stand for them."""

import re
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Embeddings = NDArray[np.float16]

SHIPPED = Path(__file__).with_name("vocabulary.npy")


_ARTICLE = re.compile(r"^(?:an?|the) ")


@cache
def _entries() -> dict[str, str]:
    lines = SHIPPED.with_suffix(".txt").read_text("utf-8").splitlines()
    entries = (line.partition(": ") for line in lines if line and not line.startswith("#"))
    return {name: phrase or f"a photo of a {name.lstrip('-')}" for name, _, phrase in entries}


@cache
def built_in() -> dict[str, str]:
    """The labels whose embeddings ship, with their phrases."""
    return {name.lstrip("-"): phrase for name, phrase in _entries().items()}


@cache
def vocabulary() -> dict[str, str]:
    """Those that are looked for by default."""
    return {name: phrase for name, phrase in _entries().items() if not name.startswith("-")}


@cache
def shipped() -> dict[str, Embeddings]:
    """The embedding of each built-in label."""
    return dict(zip(built_in(), np.load(SHIPPED), strict=True))


def label_of(phrase: str) -> str:
    """The built-in label that a phrase such as "A dog" names, or else the phrase itself."""
    bare = _ARTICLE.sub("", phrase.lower())
    return bare if bare in shipped() else phrase
