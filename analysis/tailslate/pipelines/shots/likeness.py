"""How two small pictures differ, in ways that movement and lighting do not explain."""

import math
from itertools import product

import cv2
import numpy as np

from tailslate import Pixels

# A 60x36 picture is matched in 5x3 blocks, each of which may have moved by a quarter of the width.
_BLOCK = 12
_REACH = 15

# Added to a picture's contrast, in levels, so that noise on a flat wall is no great change.
_NOISE = 5

# A picture is also tried under the other's lighting. More gain than this would only show noise.
_MOST_GAIN = 20
# Below this novelty nothing is decided, so it is not worth a second try.
_SAME = 0.3


def contrast(picture: Pixels) -> float:
    """The standard deviation of a picture's levels."""
    return float(sum(cv2.meanStdDev(picture)[1].flat)) / 3


def distance(one: Pixels, other: Pixels) -> float:
    """The plain difference, over the contrast. It is cheap, and about the most `novelty` can be."""
    difference = cv2.norm(one, other, cv2.NORM_L2) / math.sqrt(one.size)
    return difference / ((contrast(one) + contrast(other)) / 2 + _NOISE)


def novelty(one: Pixels, other: Pixels) -> float:
    """How much of a picture cannot be found in another: about 0.1 in a shot, 0.9 across a cut."""
    dull, vivid = sorted([one, other], key=contrast)
    low, high = contrast(dull), contrast(vivid)
    found = _unmatched(dull, vivid) / ((low + high) / 2 + _NOISE)
    if found > _SAME:
        gain = min(high / (low + 0.1), _MOST_GAIN)
        relit = ((dull - dull.mean()) * gain + vivid.mean()).clip(0, 255).astype(np.uint8)
        found = min(found, _unmatched(relit, vivid) / (high + _NOISE))
    return found


def recolouring(one: Pixels, other: Pixels) -> float:
    """The share of a picture that is of colours which the other lacks, wherever they are."""
    old, new = (cv2.calcHist([p], [0, 1, 2], None, [8] * 3, [0, 256] * 3) for p in (one, other))
    return cv2.norm(old, new, cv2.NORM_L1) / 2 / (one.size // 3)


def detail(picture: Pixels) -> float:
    """The energy of a picture's edges. Movement keeps it; mixing two pictures halves it."""
    across = cv2.norm(picture[:, 1:], picture[:, :-1], cv2.NORM_L2SQR)
    return (across + cv2.norm(picture[1:], picture[:-1], cv2.NORM_L2SQR)) / picture.size


def _unmatched(old: Pixels, new: Pixels) -> float:
    """The mean over blocks of the root-mean-square error at a block's best match in grey."""
    old_grey, new_grey = (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (old, new))
    errors = []
    for top, left in product(range(0, new.shape[0], _BLOCK), range(0, new.shape[1], _BLOCK)):
        y, x = max(0, top - _REACH // 3), max(0, left - _REACH)
        around = old_grey[y : top + _BLOCK + _REACH // 3, x : left + _BLOCK + _REACH]
        block = np.s_[top : top + _BLOCK, left : left + _BLOCK]
        _, _, (dx, dy), _ = cv2.minMaxLoc(cv2.matchTemplate(around, new_grey[block], cv2.TM_SQDIFF))
        errors.append(cv2.norm(old[y + dy :, x + dx :][:_BLOCK, :_BLOCK], new[block]))
    return sum(errors) / len(errors) / math.sqrt(3 * _BLOCK**2)
