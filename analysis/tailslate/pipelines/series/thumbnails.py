"""Thumbnails of frames, and two measures of how alike two of them are.

A thumbnail shows a band across the middle of the frame. That leaves out letterbox bars, channel
logos and most subtitles, which differ between copies of the same footage.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from tailslate import Pixels, Video

Thumbnails = NDArray[np.uint8]
"""`[frames, THUMBNAIL_BYTES]`: the grey levels, then a coarser grid of colours."""
Vectors = NDArray[np.float32]
"""One unit vector for each frame, so that a dot product is a similarity of at most 1."""

_BAND = (96, 40)
_GREY, _COLOUR = (24, 10), (6, 2)
_GREY_BYTES = _GREY[0] * _GREY[1]
THUMBNAIL_BYTES = _GREY_BYTES + 3 * _COLOUR[0] * _COLOUR[1]

SAME = 0.8
"""Frames whose `detail` is this similar show the same moment, or a picture that stands still."""
ALIKE = 0.5
"""Frames whose `detail` is this similar are probably of one shot, if their colours agree too."""
_ALIKE_LEVELS = 20
# Where the colours agree this well, less similar detail will do.
_ALIKE_IN_COLOUR, _ALIKE_IN_COLOUR_LEVELS = 0.3, 8

# A frame whose grey levels vary less than this shows nothing, and so is evidence of nothing.
_BLANK_GREY_LEVELS = 2.5

# A cut changes the picture by this many grey levels, and this many times the frame before did.
_CUT_GREY_LEVELS, _CUT_RATIO = 5, 2.5


def frame_size(video: Video) -> tuple[int, int]:
    """The size to look at: the band's width, and an even height that keeps the picture's shape."""
    width, band_height = _BAND
    return width, max(band_height, 2 * round(width * video.height / video.width / 2))


def thumbnails_of(frames: Pixels) -> Thumbnails:
    top = (frames.shape[1] - _BAND[1]) // 2
    column = frames[:, top : top + _BAND[1]].reshape(-1, _BAND[0], 3)  # One resize for them all.

    def shrunk(image: NDArray[np.uint8], size: tuple[int, int]) -> NDArray[np.uint8]:
        small = cv2.resize(image, (size[0], size[1] * len(frames)), interpolation=cv2.INTER_AREA)
        return np.asarray(small, np.uint8).reshape(len(frames), -1)

    grey = np.asarray(cv2.cvtColor(column, cv2.COLOR_RGB2GRAY), np.uint8)
    return np.hstack([shrunk(grey, _GREY), shrunk(column, _COLOUR)])


def follows_cut(consecutive: Thumbnails) -> NDArray[np.bool_]:
    """For each frame, whether a cut comes just before it. The first two lack the context to say."""
    changes = np.abs(np.diff(consecutive.astype(np.int16), axis=0)).mean(axis=1)
    cuts = (changes[1:] > _CUT_GREY_LEVELS) & (changes[1:] > _CUT_RATIO * changes[:-1])
    return np.concatenate([np.zeros(min(2, len(consecutive)), bool), cuts])


def is_blank(thumbnails: Thumbnails) -> NDArray[np.bool_]:
    return np.asarray(thumbnails[:, :_GREY_BYTES].std(axis=1) < _BLANK_GREY_LEVELS)


def detail(thumbnails: Thumbnails) -> Vectors:
    """Edges, whatever the brightness and contrast. Alike only where little has moved."""
    grey = thumbnails[:, :_GREY_BYTES].astype(np.float32).reshape(-1, _GREY[1], _GREY[0])
    across = (grey[:, 1:-1, 2:] - grey[:, 1:-1, :-2])[:, :, ::2]
    down = (grey[:, 2:, 1:-1] - grey[:, :-2, 1:-1])[:, :, ::2]
    steps = np.stack([across, down], axis=1)
    # Straight edges such as bars and horizons are in too many pictures to tell them apart.
    steps[:, 0] -= steps[:, 0].mean(axis=1, keepdims=True) / 2
    steps[:, 1] -= steps[:, 1].mean(axis=2, keepdims=True)
    steps = steps.reshape(len(grey), -1)
    steps /= np.sqrt(np.abs(steps) + 4)  # So that a few strong edges do not outweigh the rest.
    return _unit(steps) * ~is_blank(thumbnails)[:, None]


def colour_distance(one: Thumbnails, other: Thumbnails) -> NDArray[np.float64]:
    """The mean difference in levels between coarse colours. It stays small throughout a shot."""
    difference = one[..., _GREY_BYTES:].astype(np.int16) - other[..., _GREY_BYTES:]
    return np.asarray(np.abs(difference).mean(axis=-1))


def are_alike(similarity: NDArray[np.float32], distance: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether frames seem to be of one shot, by their `detail` and `colour_distance`."""
    by_colour = (similarity >= _ALIKE_IN_COLOUR) & (distance <= _ALIKE_IN_COLOUR_LEVELS)
    return np.asarray(by_colour | ((similarity >= ALIKE) & (distance <= _ALIKE_LEVELS)))


def _unit(rows: NDArray[np.float32]) -> Vectors:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6), np.float32)
