"""How two small pictures differ, in ways that movement and lighting do not explain."""

import math

import cv2
import numpy as np

from tailslate import Pixels

# A 60x36 picture is matched in 5x3 blocks, each of which may have moved by a sixth of the width.
_BLOCK = 12
_REACH = 10

# Added to a picture's contrast, in levels, so that noise on a flat wall is no great change.
_NOISE = 5

# With less contrast than this, in levels, a picture is too flat to tell how it would look lit.
_FLAT = 2


def contrast(picture: Pixels) -> float:
    """The standard deviation of a picture's levels."""
    return float(cv2.meanStdDev(picture)[1].mean())


def distance(one: Pixels, other: Pixels) -> float:
    """The plain difference, over the contrast. It is cheap, and about the most `novelty` can be."""
    difference = cv2.norm(one, other, cv2.NORM_L2) / math.sqrt(one.size)
    return difference / ((contrast(one) + contrast(other)) / 2 + _NOISE)


def novelty(one: Pixels, other: Pixels) -> float:
    """How much of a picture cannot be found in another: about 0.1 in a shot, 0.9 across a cut."""
    dull, vivid = sorted([one, other], key=contrast)
    low, high = contrast(dull), contrast(vivid)
    as_lit = _unmatched(dull, vivid) / ((low + high) / 2 + _NOISE)
    if low < _FLAT:
        return as_lit
    relit = ((dull - dull.mean()) * high / low + vivid.mean()).clip(0, 255).astype(np.uint8)
    return min(as_lit, _unmatched(relit, vivid) / (high + _NOISE))


def detail(picture: Pixels) -> float:
    """The energy of a picture's edges. Movement keeps it; mixing two pictures halves it."""
    across = cv2.norm(picture[:, 1:], picture[:, :-1], cv2.NORM_L2SQR)
    return (across + cv2.norm(picture[1:], picture[:-1], cv2.NORM_L2SQR)) / picture.size


def _unmatched(old: Pixels, new: Pixels) -> float:
    """The mean over blocks of the root-mean-square error at a block's best match."""
    errors = []
    for top in range(0, new.shape[0], _BLOCK):
        rows = slice(max(0, top - _REACH // 2), top + _BLOCK + _REACH // 2)
        for left in range(0, new.shape[1], _BLOCK):
            around = old[rows, max(0, left - _REACH) : left + _BLOCK + _REACH]
            block = new[top : top + _BLOCK, left : left + _BLOCK]
            errors.append(cv2.matchTemplate(around, block, cv2.TM_SQDIFF).min() / block.size)
    return float(np.sqrt(np.maximum(errors, 0)).mean())
