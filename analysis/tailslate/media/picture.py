"""From a decoded frame to RGB pixels of the size that a pipeline asked for."""

import re
from functools import cache
from typing import Any

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from numpy.typing import NDArray

from tailslate.contract import Pixels
from tailslate.video import Orientation

cv2.setNumThreads(0)  # Each core scans its own segment, so more threads would waste CPU.

_PLANAR_YUV = re.compile(r"yuv(j)?a?4[0-4][0-4]p(?:(\d+)le)?")
_FULL_RANGE = 2  # AVCOL_RANGE_JPEG

# The weights of red and blue in luma, by FFmpeg's number for the colour space.
_BT601, _BT709, _BT2020 = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)
_WEIGHTS = {1: _BT709, 5: _BT601, 6: _BT601, 9: _BT2020, 10: _BT2020}


def to_pixels(frame: av.VideoFrame, orientation: Orientation, size: tuple[int, int]) -> Pixels:
    """The frame, turned as it is displayed, and stretched to a width and height."""
    stored = (size[1], size[0]) if orientation.transpose else size
    # Shrinking first leaves few pixels to convert, which makes this faster than swscale.
    return compose(frame, [_resize(plane, stored) for plane in planes_of(frame)], orientation)


def planes_of(frame: av.VideoFrame) -> list[NDArray[Any]]:
    """The images to resize: the Y, U and V planes, or one RGB image."""
    if yuv := _PLANAR_YUV.fullmatch(frame.format.name):
        return [_samples(plane, int(yuv[2] or 8)) for plane in frame.planes[:3]]
    return [frame.to_ndarray(format="rgb24")]


def compose(frame: av.VideoFrame, planes: list[NDArray[Any]], orientation: Orientation) -> Pixels:
    """The displayed picture, from a frame's planes once they are all of one size."""
    if yuv := _PLANAR_YUV.fullmatch(frame.format.name):
        depth = int(yuv[2] or 8)
        # Players take an untagged video for BT.709 from 720 lines up.
        weights = _WEIGHTS.get(frame.colorspace, _BT709 if frame.height >= 720 else _BT601)
        full = bool(yuv[1]) or frame.color_range == _FULL_RANGE
        rgb = cv2.transform(cv2.merge(planes), _to_rgb(weights, depth, full))
        if depth > 8:
            rgb = np.minimum(rgb, 255)
    else:
        (rgb,) = planes

    if orientation.transpose:
        rgb = rgb.swapaxes(0, 1)
    rgb = rgb[:: -1 if orientation.flip_y else 1, :: -1 if orientation.flip_x else 1]
    return np.ascontiguousarray(rgb, dtype=np.uint8)


def _samples(plane: VideoPlane, depth: int) -> NDArray[Any]:
    flat: NDArray[Any] = np.frombuffer(memoryview(plane), np.uint8 if depth == 8 else np.uint16)
    return flat.reshape(plane.height, -1)[:, : plane.width]


def _resize(image: NDArray[Any], size: tuple[int, int]) -> NDArray[Any]:
    """Halve, which OpenCV does fast and without aliasing, then interpolate the rest of the way."""
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        height, width = image.shape[0] // 2, image.shape[1] // 2
        even = image[: 2 * height, : 2 * width]
        image = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
    shrinks_much = image.shape[1] > 2 * size[0] or image.shape[0] > 2 * size[1]
    method = cv2.INTER_AREA if shrinks_much else cv2.INTER_LINEAR
    return cv2.resize(image, size, interpolation=method)


@cache
def _to_rgb(weights: tuple[float, float], depth: int, full_range: bool) -> NDArray[np.float64]:
    """The affine map from Y, U and V samples to 8-bit RGB."""
    red, blue = weights
    green = 1 - red - blue
    mix = np.array(
        [
            [1, 0, 2 * (1 - red)],
            [1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green],
            [1, 2 * (1 - blue), 0],
        ]
    )
    step = 2 ** (depth - 8)
    zero = np.array([0 if full_range else 16, 128, 128]) * step
    swing = np.full(3, 2**depth - 1) if full_range else np.array([219, 224, 224]) * step
    linear = mix * 255 / swing
    return np.column_stack([linear, -linear @ zero])
