"""The embeddings of a video's frames, and the bytes in which they are stored."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

WIDTH = 768

FRAME = np.dtype([("start_s", "<f8"), ("end_s", "<f8"), ("embedding", "<f2", WIDTH)])
"""A frame stands for the video from its own time, `start_s`, up to `end_s`."""

Frames = NDArray[Any]
"""An array of `FRAME`, in order of time. `tobytes` gives its stored form."""


def from_bytes(stored: bytes) -> Frames:
    return np.frombuffer(stored, FRAME)


def prompt(phrase: str) -> str:
    """The text whose embedding is compared with frames, to find a phrase in them."""
    return f"a photo of {phrase}"
