"""Finds lines of text in frames, and reads them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tailslate import Models, Pixels, Video

# PaddleOCR's own post-processing: the scores at which a pixel and a line count as text. The
# detector marks only the core of a line, so each box is then enlarged by the unclip ratio.
_PIXEL_THRESHOLD = 0.3 * 255
_LINE_THRESHOLD = 0.5 * 255
_UNCLIP_RATIO = 1.6

# The recogniser takes lines this high. Few widths are used, so that requests batch in Triton.
_LINE_HEIGHT = 48
_WIDTH_STEP = 160
_MAX_WIDTH = 1600
# The recogniser normalises this grey to zero, which is the padding that it was trained with.
_PADDING = 128


class Box(NamedTuple):
    """Edges, as fractions of the picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def overlap(self, other: "Box") -> float:
        """Intersection over union."""
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        shared = max(0, width) * max(0, height)
        return shared / (self.width * self.height + other.width * other.height - shared)

    def is_within(self, other: "Box") -> bool:
        """Whether this box's middle row crosses another box."""
        middle = (self.top + self.bottom) / 2
        across = other.left < self.right and self.left < other.right
        return across and other.top < middle < other.bottom


class Reading(NamedTuple):
    text: str
    confidence: float


def detection_size(video: Video) -> tuple[int, int]:
    """A frame size at which the detector finds 16-pixel lines of a 1080p picture."""
    return (640, 384) if video.width >= video.height else (384, 640)


async def find_lines(pixels: Pixels, models: Models) -> list[list[Box]]:
    """Each frame's lines of text, from top to bottom. Needs `text_detection`."""
    if not len(pixels):
        return []
    answer = await models.infer("text_detection", pixels=pixels)
    return [to_boxes(text_map) for text_map in answer["text_map"]]


async def read_lines(crops: Sequence[Pixels], models: Models) -> list[Reading]:
    """What each crop of one line says. Needs `text_recognition`."""
    strips = [to_strip(crop) for crop in crops]
    by_width = defaultdict(list)
    for index, strip in enumerate(strips):
        by_width[strip.shape[1]].append(index)
    readings = {}
    for indices in by_width.values():
        pixels = np.stack([strips[index] for index in indices])
        answer = await models.infer("text_recognition", pixels=pixels)
        for index, *steps in zip(indices, answer["characters"], answer["confidence"], strict=True):
            readings[index] = _decode_ctc(*steps)
    return [readings[index] for index in range(len(strips))]


def to_boxes(text_map: NDArray[np.uint8]) -> list[Box]:
    """The lines in the detector's output for one frame, from top to bottom."""
    rows, columns = text_map.shape
    mask = (text_map > _PIXEL_THRESHOLD).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    totals = np.bincount(labels.ravel(), weights=text_map.ravel())
    boxes = []
    for (x, y, width, height, area), total in zip(stats[1:].tolist(), totals[1:], strict=True):
        if max(width, height) < 3 or total / area < _LINE_THRESHOLD:
            continue
        grow = _UNCLIP_RATIO * area / (2 * (width + height))
        edges = (
            max(0, x - grow) / columns,
            max(0, y - grow) / rows,
            min(columns, x + width + grow) / columns,
            min(rows, y + height + grow) / rows,
        )
        boxes.append(Box(*(round(edge, 3) for edge in edges)))
    return sorted(boxes, key=lambda box: (box.top, box.left))


def to_strip(crop: Pixels, strip_width: int | None = None) -> Pixels:
    """The recogniser's input for one line: the crop, scaled to its height and padded on the right.

    With `strip_width`, the strip is padded or cut to that width. The text keeps its scale.
    """
    if not crop.size:
        return np.full((_LINE_HEIGHT, strip_width or _WIDTH_STEP, 3), _PADDING, np.uint8)
    width = min(_MAX_WIDTH, max(1, round(crop.shape[1] * _LINE_HEIGHT / crop.shape[0])))
    method = cv2.INTER_AREA if crop.shape[0] > _LINE_HEIGHT else cv2.INTER_LINEAR
    strip_width = strip_width or -(-width // _WIDTH_STEP) * _WIDTH_STEP
    strip = np.full((_LINE_HEIGHT, strip_width, 3), _PADDING, np.uint8)
    line = cv2.resize(crop, (width, _LINE_HEIGHT), interpolation=method)
    strip[:, :width] = line[:, :strip_width]
    return strip


def _decode_ctc(characters: NDArray[np.int32], confidence: NDArray[np.uint8]) -> Reading:
    """CTC decoding: drop repeats, then blanks."""
    kept = (characters != 0) & (np.diff(characters, prepend=0) != 0)
    text = "".join(map(chr, characters[kept])).strip()
    return Reading(text, round(float(confidence[kept].mean()) / 255, 2) if text else 0)
