"""What `cues` notes of a frame."""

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

# Black is flat, in levels. It may be lifted, as by analogue set-up or a wrongly tagged range.
# A dark scene is as low, but has more spread.
_BLACK_LEVEL = 32
_BLACK_SPREAD = 8

# The colours that all standard bars show from left to right, as bits of red, green and blue:
# yellow, cyan, green, magenta, red, blue.
_BARS = bytes([0b110, 0b011, 0b010, 0b101, 0b100, 0b001])
_NARROWEST_BAR = SIZE[0] // 16
_BAR_RIPPLE = 12  # Levels, down a bar.

# At a cut, this share of the samples moves by this many levels: little, as one card of lettering
# differs little from the next. It is also this many times the share in the frames before.
_CUT_SHARE = 0.01
_CUT_LEVELS = 32
_CUT_RATIO = 4

# The largest few lines tell a slate or a card of credits, and each costs an inference.
_LINES_READ = 6
_LEGIBLE = 0.8


class Kind(StrEnum):
    BLACK = "black"
    BARS = "color_bars"
    PICTURE = "picture"


class Note(NamedTuple):
    kind: Kind
    cut: bool = False
    lines: tuple[str, ...] = ()


async def note(batch: Batch, models: Models) -> list[Note | None]:
    """A note wherever the kind changes; with `crops`, at cuts and lettering too."""
    frames = [*batch.before, *batch.pixels]
    kinds = [_kind(frame) for frame in frames]
    notes: list[Note | None] = []
    for index, time in enumerate(batch.times):
        at = len(batch.before) + index
        made = Note(kinds[at])
        if batch.look.crops and made.kind == Kind.PICTURE:
            cut = _is_cut(frames[max(0, at - CONTEXT) : at + 1])
            due = time % batch.video.ticks(READ_EVERY_S) < batch.video.frame_ticks
            made = Note(made.kind, cut, await _read(batch, index, models) if due else ())
        same = at > 0 and batch.look.context and made == Note(kinds[at - 1])
        notes.append(None if same else made)
    return notes


def _kind(frame: Pixels) -> Kind:
    darkest, brightest = int(frame.min()), int(frame.max())
    if brightest <= _BLACK_LEVEL:
        spread = np.ptp(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY))
        return Kind.BLACK if spread <= _BLACK_SPREAD else Kind.PICTURE
    # Near the top, where no pattern has anything else, and idents seldom go.
    band = frame[len(frame) // 6 : len(frame) // 4]
    if np.ptp(band, axis=0).mean() > _BAR_RIPPLE:
        return Kind.PICTURE
    colours = (band[0] > (darkest + brightest) // 3) @ np.array([0b100, 0b010, 0b001])
    runs = groupby(colours.tolist())
    bars = bytes(colour for colour, run in runs if len(list(run)) >= _NARROWEST_BAR)
    return Kind.BARS if _BARS in bars else Kind.PICTURE


def _is_cut(frames: list[Pixels]) -> bool:
    """Whether the last of these frames follows a cut."""

    def moved(at: int) -> float:
        difference = cv2.absdiff(frames[at - 1], frames[at])
        return np.count_nonzero(difference > _CUT_LEVELS) / difference.size

    last = len(frames) - 1
    if last == 0 or (share := moved(last)) < _CUT_SHARE:
        return False
    return all(share > _CUT_RATIO * moved(at) for at in range(1, last))


async def _read(batch: Batch, index: int, models: Models) -> tuple[str, ...]:
    whole = batch.crop(index, 0, 0, 1, 1)
    small = cv2.resize(whole, detection_size(batch.video), interpolation=cv2.INTER_AREA)
    [boxes] = await find_lines(np.array([small], np.uint8), models)
    largest = sorted(boxes, key=lambda box: -box.width * box.height)[:_LINES_READ]
    readings = await read_lines([batch.crop(index, *box) for box in largest], models)
    return tuple(text for text, confidence in readings if confidence >= _LEGIBLE and len(text) > 1)
