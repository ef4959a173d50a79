"""Separates the lines of a large title, which the detector finds as one when they are set close."""

from itertools import pairwise

import cv2
import numpy as np

from tailslate import Pixels
from tailslate.lettering.lines import Box

# The rows between two lines have at most this share of the ink of the lines' fullest rows.
# It is not zero, because descenders and ornaments cross them.
_MAX_GAP_INK = 0.35
# A line is at least this share of the box's height. Thinner bands are rules, dots or accents.
_MIN_LINE_HEIGHT = 0.1
# Each line's box grows by this share of its height, for its ascenders and descenders.
_MARGIN = 0.15


def stacked_lines(box: Box, crop: Pixels) -> list[Box]:
    """The lines in a box, by the ink in each row of its crop. Empty unless there are several."""
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)
    _, light = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    # The box has a margin, so its sides show the background.
    ink = (light != round(float(light[:, [0, -1]].mean()))).mean(axis=1)
    inked = ink > _MAX_GAP_INK * ink.max()
    edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)) / len(ink)
    lines = []
    for top, bottom in list(pairwise(edges.tolist()))[::2]:
        if bottom - top >= _MIN_LINE_HEIGHT:
            margin = _MARGIN * (bottom - top)
            shares = max(0, top - margin), min(1, bottom + margin)
            upper, lower = (round(box.top + share * box.height, 3) for share in shares)
            lines.append(box._replace(top=upper, bottom=lower))
    return lines if len(lines) > 1 else []
