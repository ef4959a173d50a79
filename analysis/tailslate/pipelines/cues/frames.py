"""What `cues` observes in a frame: black, bars or picture, and any cut or text."""

from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np

from tailslate import Batch, Models, Pixels
from tailslate.lettering.lines import detection_size, find_lines, read_lines

# Large enough that one thin line of lettering stands out from black.
SIZE = (160, 96)
CONTEXT = 3

READ_EVERY_S = 1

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

# Each line costs an inference, and the largest few are enough to recognise a slate or credits.
_MAX_LINES_READ = 6
_MIN_CONFIDENCE = 0.8


class FrameKind(StrEnum):
    BLACK = "black"
    BARS = "color_bars"
    PICTURE = "picture"


class FrameNote(NamedTuple):
    kind: FrameKind
    cut: bool = False
    lines: tuple[str, ...] = ()


class BlackRule(NamedTuple):
    """A user's own test for black: this share of the pixels has at most this luma, from 0 to 1."""

    level: float
    share: float


async def observe_frames(
    batch: Batch, models: Models, rule: BlackRule | None
) -> list[FrameNote | None]:
    """A note for each frame whose kind changes. With `crops`, also for cuts and text."""
    frames = [*batch.before, *batch.pixels]
    kinds = [_kind(frame, rule) for frame in frames]
    notes: list[FrameNote | None] = []
    for index, time in enumerate(batch.times):
        at = len(batch.before) + index
        note = FrameNote(kinds[at])
        if batch.look.crops and note.kind == FrameKind.PICTURE:
            cut = _is_cut(frames[max(0, at - CONTEXT) : at + 1])
            due = time % batch.video.ticks(READ_EVERY_S) < batch.video.frame_ticks
            note = FrameNote(note.kind, cut, await _read_text(batch, index, models) if due else ())
        unchanged = at > 0 and batch.look.context and note == FrameNote(kinds[at - 1])
        notes.append(None if unchanged else note)
    return notes


def _kind(frame: Pixels, rule: BlackRule | None) -> FrameKind:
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


def _is_cut(frames: list[Pixels]) -> bool:
    """Whether the last of these frames follows a cut."""

    def changed_share(at: int) -> float:
        difference = cv2.absdiff(frames[at - 1], frames[at])
        return np.count_nonzero(difference > _CUT_LEVELS) / difference.size

    last = len(frames) - 1
    if last == 0 or (share := changed_share(last)) < _CUT_SHARE:
        return False
    return all(share > _CUT_RATIO * changed_share(at) for at in range(1, last))


async def _read_text(batch: Batch, index: int, models: Models) -> tuple[str, ...]:
    whole = batch.crop(index, 0, 0, 1, 1)
    small = cv2.resize(whole, detection_size(batch.video), interpolation=cv2.INTER_AREA)
    [boxes] = await find_lines(np.array([small], np.uint8), models)
    largest = sorted(boxes, key=lambda box: -box.width * box.height)[:_MAX_LINES_READ]
    readings = await read_lines([batch.crop(index, *box) for box in largest], models)
    return tuple(text for text, score in readings if score >= _MIN_CONFIDENCE and len(text) > 1)
