"""The fitted weights. `python -m benchmarks.credits.fit` remakes weights.npz."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

FILE = Path(__file__).with_name("weights.npz")

Vector = NDArray[np.float64]


class Weights(NamedTuple):
    """Each is a linear model, with its intercept last."""

    lettering: Vector
    """From `Features` to the log odds on credits."""
    full: Vector
    """The same, from `Features` and then the score for credits from `heads`."""
    heads: Vector
    """From SigLIP's embedding to a score for credits, and one for a scene."""
    confidence: Vector
    """From a block's `certainty` to the log odds that it is right."""


def linear(weights: Vector, values: ArrayLike) -> Vector:
    scores: Vector = np.asarray(values, np.float64) @ weights[:-1] + weights[-1]
    return scores


@cache
def shipped() -> Weights:
    with np.load(FILE) as arrays:
        return Weights(*(arrays[name].astype(np.float64) for name in Weights._fields))
