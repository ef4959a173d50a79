"""Frames and what is laid over them. All is in the encoder's YUV 4:2:0, to spare conversions."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

Frame = list[np.ndarray]
"""The planes Y, U and V. Frames are shared, so nothing changes one in place."""

Picture = Callable[[float], Frame]
"""The frame at so many seconds into a clip."""

BLACK = (16, 128, 128)


@dataclass(frozen=True)
class Clip:
    """A stretch of a title, with its true type."""

    type: str
    seconds: float
    picture: Picture


def planes(i420: np.ndarray) -> Frame:
    height, width = i420.shape[0] * 2 // 3, i420.shape[1]
    return [i420[:height], *i420[height:].reshape(2, height // 2, width // 2)]


def frame_of(image: Image.Image) -> Frame:
    return planes(cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2YUV_I420))


def still(image: Image.Image) -> Picture:
    frame = frame_of(image)
    return lambda t: frame


def dimmed(frame: Frame, level: float) -> Frame:
    if level >= 1:
        return frame
    return [
        cv2.convertScaleAbs(plane, alpha=level, beta=black * (1 - level))
        for plane, black in zip(frame, BLACK, strict=True)
    ]


def window(frame: Frame, x: int, y: int, width: int, height: int) -> Frame:
    return [
        plane[y // n : y // n + height // n, x // n : x // n + width // n]
        for plane, n in zip(frame, (1, 2, 2), strict=True)
    ]


def inset(frame: Frame, small: Frame, x: int, y: int, scale: float) -> Frame:
    """`frame` with `small` shrunk into it."""
    frame = [plane.copy() for plane in frame]
    height, width = (int(side * scale) // 2 * 2 for side in small[0].shape)
    for hole, plane in zip(window(frame, x, y, width, height), small, strict=True):
        hole[:] = cv2.resize(plane, hole.shape[::-1])
    return frame


def ramp(t: float, seconds: float, fade_s: float) -> float:
    """The opacity of something that fades in at 0 and is gone at `seconds`."""
    if not 0 <= t < seconds:
        return 0
    return min(1, t / fade_s, (seconds - t) / fade_s) if fade_s else 1


class Overlay:
    """An RGBA image, cut down to its ink."""

    def __init__(self, image: Image.Image) -> None:
        left, top, right, bottom = image.getbbox() or (0, 0, 2, 2)
        self.x, self.y = left // 2 * 2, top // 2 * 2
        image = image.crop((self.x, self.y, right + right % 2, bottom + bottom % 2))
        self.width, self.height = image.size
        alpha = image.getchannel("A")
        alphas = [np.asarray(alpha), *[np.asarray(alpha.reduce(2))] * 2]
        flat = Image.new("RGB", image.size)
        flat.paste(image, mask=alpha)
        self._clear = [255 - a for a in alphas]
        # Drawn on black and less black's share, the ink is premultiplied and can just be added.
        self._ink = [
            np.clip(plane - clear * np.float32(black / 255) + 0.5, 0, 255).astype(np.uint8)
            for plane, clear, black in zip(frame_of(flat), self._clear, BLACK, strict=True)
        ]

    def over(self, frame: Frame, opacity: float = 1, dx: float = 0, dy: float = 0) -> Frame:
        if opacity <= 0:
            return frame
        result = [plane.copy() for plane in frame]
        for plane, ink, clear, n in zip(result, self._ink, self._clear, (1, 2, 2), strict=True):
            x, y = round(self.x + dx) // n, round(self.y + dy) // n
            left, right = max(x, 0), min(x + ink.shape[1], plane.shape[1])
            top, bottom = max(y, 0), min(y + ink.shape[0], plane.shape[0])
            if left >= right or top >= bottom:
                continue
            seen = np.s_[top - y : bottom - y, left - x : right - x]
            under = plane[top:bottom, left:right]
            inked = cv2.add(cv2.multiply(under, clear[seen], scale=1 / 255), ink[seen])
            if opacity < 1:
                inked = cv2.addWeighted(inked, opacity, under, 1 - opacity, 0)
            under[:] = inked
        return result


def in_turn(ground: Picture, pages: list[Overlay], each_s: float, fade_s: float = 0) -> Picture:
    """Each page for `each_s`, and then round again."""

    def picture(t: float) -> Frame:
        index, within = divmod(t, each_s)
        return pages[int(index) % len(pages)].over(ground(t), ramp(within, each_s, fade_s))

    return picture
