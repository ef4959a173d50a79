"""Measures of how two small pictures differ, beyond what movement and lighting explain."""

import math
from itertools import product

import cv2
import numpy as np

from tailslate import Pixels

# A 60x36 picture is matched in 5x3 blocks, each of which may have moved by a quarter of the width.
_BLOCK_PX = 12
_SEARCH_PX = 15

# Added to a picture's contrast, in levels, so that noise on a flat wall does not count as change.
_NOISE_LEVELS = 5

# The duller picture is also compared after matching its lighting. More gain only amplifies noise.
_MAX_GAIN = 20
# A novelty below this affects no decision, so that second comparison is skipped.
_RELIGHT_ABOVE = 0.3


def contrast(picture: Pixels) -> float:
    """The standard deviation of a picture's levels."""
    return float(sum(cv2.meanStdDev(picture)[1].flat)) / 3


def distance(one: Pixels, other: Pixels) -> float:
    """The RMS difference divided by the contrast. A cheap, rough upper bound on `novelty`."""
    difference = cv2.norm(one, other, cv2.NORM_L2) / math.sqrt(one.size)
    return difference / ((contrast(one) + contrast(other)) / 2 + _NOISE_LEVELS)


def novelty(one: Pixels, other: Pixels) -> float:
    """How much of a picture cannot be found in another: about 0.1 in a shot, 0.9 across a cut."""
    dull, vivid = sorted([one, other], key=contrast)
    low, high = contrast(dull), contrast(vivid)
    found = _match_error(dull, vivid) / ((low + high) / 2 + _NOISE_LEVELS)
    if found > _RELIGHT_ABOVE:
        gain = min(high / (low + 0.1), _MAX_GAIN)
        relit = ((dull - dull.mean()) * gain + vivid.mean()).clip(0, 255).astype(np.uint8)
        found = min(found, _match_error(relit, vivid) / (high + _NOISE_LEVELS))
    return found


def recolouring(one: Pixels, other: Pixels) -> float:
    """The share of a picture whose colours the other lacks, by their histograms."""
    old, new = (cv2.calcHist([p], [0, 1, 2], None, [8] * 3, [0, 256] * 3) for p in (one, other))
    return cv2.norm(old, new, cv2.NORM_L1) / 2 / (one.size // 3)


def detail(picture: Pixels) -> float:
    """The energy of a picture's edges. Movement keeps it; mixing two pictures halves it."""
    across = cv2.norm(picture[:, 1:], picture[:, :-1], cv2.NORM_L2SQR)
    return (across + cv2.norm(picture[1:], picture[:-1], cv2.NORM_L2SQR)) / picture.size


def correlation(one: Pixels, other: Pixels) -> float:
    """1 for the same picture in any light, and about 0 for unrelated ones."""
    greys = [cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (one, other)]
    return float(cv2.matchTemplate(greys[0], greys[1], cv2.TM_CCOEFF_NORMED)[0, 0])


def blend_match(first: Pixels, middle: Pixels, last: Pixels, share: float) -> float:
    """1 if the middle picture blends the others with this share of the last; 0.5 if it is one."""
    blend = cv2.addWeighted(first, 1 - share, last, share, 0)
    return 1 - cv2.norm(middle, blend) / max(1, cv2.norm(first, last))


def coarse(picture: Pixels) -> Pixels:
    """The mean colour of each block, which movement changes little."""
    scale = 1 / _BLOCK_PX
    return np.asarray(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))


def _match_error(old: Pixels, new: Pixels) -> float:
    """Block matching: find each block's best match in grey, and average their RMS errors."""
    old_grey, new_grey = (cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (old, new))
    errors = []
    for top, left in product(range(0, new.shape[0], _BLOCK_PX), range(0, new.shape[1], _BLOCK_PX)):
        y, x = max(0, top - _SEARCH_PX // 3), max(0, left - _SEARCH_PX)
        around = old_grey[y : top + _BLOCK_PX + _SEARCH_PX // 3, x : left + _BLOCK_PX + _SEARCH_PX]
        block = np.s_[top : top + _BLOCK_PX, left : left + _BLOCK_PX]
        _, _, (dx, dy), _ = cv2.minMaxLoc(cv2.matchTemplate(around, new_grey[block], cv2.TM_SQDIFF))
        errors.append(cv2.norm(old[y + dy :, x + dx :][:_BLOCK_PX, :_BLOCK_PX], new[block]))
    return sum(errors) / len(errors) / math.sqrt(3 * _BLOCK_PX**2)
