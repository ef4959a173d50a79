"""What `cues` observes in a frame: black, bars or picture, and any cut."""

from enum import StrEnum
from itertools import groupby, pairwise, starmap
from typing import NamedTuple

import cv2
import numpy as np

from tailslate import Batch, Pixels

# Large enough that one thin line of lettering stands out from black.
SIZE = (160, 96)
CONTEXT = 3
FIND_CUTS = "cuts"
"""The purpose of the look that also finds cuts, which needs `CONTEXT`."""

# A black frame is no brighter than this level, which allows for analogue set-up or a wrongly tagged
# range. A dark scene can be as dim, but its grey levels spread more widely.
_BLACK_LEVEL = 32
_BLACK_SPREAD = 8
_BT709_LUMA = np.array([[0.2126, 0.7152, 0.0722]])

# The colours that all standard bars show from left to right, as bits of red, green and blue:
# yellow, cyan, green, magenta, red, blue.
_BARS = bytes([0b110, 0b011, 0b010, 0b101, 0b100, 0b001])
_MIN_BAR_WIDTH = SIZE[0] // 16
_BAR_RIPPLE = 12  # How many levels a bar may vary by, from top to bottom.

# At a cut, this share of the pixel values changes by this many levels. The share is low because two
# title cards differ little. It must also be this many times the share in the preceding frames.
_CUT_SHARE = 0.01
_CUT_LEVELS = 32
_CUT_RATIO = 4


class FrameKind(StrEnum):
    BLACK = "black"
    BARS = "color_bars"
    PICTURE = "picture"


class FrameNote(NamedTuple):
    kind: FrameKind
    cut: bool = False
    lines: tuple[str, ...] = ()
    """A note with lines comes from reading, and says nothing else."""


class BlackRule(NamedTuple):
    """A user's own test for black: this share of the pixels has at most this luma, from 0 to 1."""

    level: float
    share: float


def observe_frames(batch: Batch, rule: BlackRule | None) -> list[FrameNote | None]:
    """A note for each frame whose kind changes. For `FIND_CUTS`, also for each cut."""
    frames = [*batch.before, *batch.pixels]
    kinds = [kind_of(frame, rule) for frame in frames]
    with_cuts = batch.look.purpose == FIND_CUTS
    changes = list(starmap(_changed_share, pairwise(frames))) if with_cuts else []
    notes: list[FrameNote | None] = []
    for at in range(len(batch.before), len(frames)):
        cut = kinds[at] == FrameKind.PICTURE and _is_cut(changes[max(0, at - CONTEXT) : at])
        unchanged = at > 0 and batch.look.context and not cut and kinds[at] == kinds[at - 1]
        notes.append(None if unchanged else FrameNote(kinds[at], cut))
    return notes


def kind_of(frame: Pixels, rule: BlackRule | None) -> FrameKind:
    darkest, brightest = int(frame.min()), int(frame.max())
    if rule:
        luma = cv2.transform(frame, _BT709_LUMA)
        if np.count_nonzero(luma <= rule.level * 255) >= rule.share * luma.size:
            return FrameKind.BLACK
    elif brightest <= _BLACK_LEVEL:
        spread = np.ptp(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY))
        return FrameKind.BLACK if spread <= _BLACK_SPREAD else FrameKind.PICTURE
    # Sample near the top, where every test pattern has only bars and station logos are rare.
    band = frame[len(frame) // 6 : len(frame) // 4]
    if np.ptp(band, axis=0).mean() > _BAR_RIPPLE:
        return FrameKind.PICTURE
    colours = (band[0] > (darkest + brightest) // 3) @ np.array([0b100, 0b010, 0b001])
    runs = groupby(colours.tolist())
    bars = bytes(colour for colour, run in runs if len(list(run)) >= _MIN_BAR_WIDTH)
    return FrameKind.BARS if _BARS in bars else FrameKind.PICTURE


def _changed_share(before: Pixels, after: Pixels) -> float:
    return np.count_nonzero(cv2.absdiff(before, after) > _CUT_LEVELS) / after.size


def _is_cut(changes: list[float]) -> bool:
    """Whether the last of these changes from frame to frame is a cut."""
    *earlier, last = changes or [0]
    return last >= _CUT_SHARE and last > _CUT_RATIO * max(earlier, default=0)
