"""What `credits` measures in a frame. Nothing here depends on the fitted weights."""

from base64 import b64decode, b64encode
from enum import StrEnum
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import AliasChoices, BaseModel, Field

from tailslate import Batch, Models, Pixels
from tailslate.lettering.lines import Box, find_lines, read_lines


class DetailLevel(StrEnum):
    """Which models a look runs. It is the look's `purpose`."""

    GLANCE = "glance"
    """None. The pixels alone place a boundary on its cut."""
    INSIDE = "inside"
    """Only enough to tell that the credits on both sides of this frame go on."""
    SURVEY = "survey"
    """Text detection and recognition."""
    APPEARANCE = "appearance"
    """SigLIP, for a frame that was surveyed and is still in doubt."""


class Line(NamedTuple):
    """A line that was read."""

    box: Box
    text: str
    """Empty where it is illegible."""
    aspect: float
    """Its width over its height: about half its letters, in any script."""


class Observation(BaseModel, frozen=True):
    # Jobs that an earlier release began have stored this field as `depth`.
    detail: DetailLevel = Field(validation_alias=AliasChoices("detail", "depth"))
    thumbnail: str
    """8 by 6 grey levels, in hexadecimal."""
    solid: float
    """The share of the picture that is neither flat ground nor thin strokes on it."""
    inked: bool
    """Whether there are strokes of high contrast."""
    boxes: tuple[Box, ...] | None = None
    """Every line of text, or None where the detector did not run."""
    lines: tuple[Line, ...] = ()
    embedding: str | None = None
    """SigLIP's, as base64 of float16."""

    @property
    def greys(self) -> NDArray[np.int16]:
        return np.frombuffer(bytes.fromhex(self.thumbnail), np.uint8).astype(np.int16)

    @property
    def vector(self) -> NDArray[np.float16] | None:
        return np.frombuffer(b64decode(self.embedding), "<f2") if self.embedding else None

    @property
    def flat(self) -> bool:
        """Whether any lettering stands on flat ground, and not over a picture."""
        return self.solid < _FLAT_SHARE

    @property
    def empty(self) -> bool:
        """Whether the frame shows nothing, lettering apart."""
        return self.solid < _EMPTY_SHARE


# Emblems and heavy type on a card are solid too, and take up to a tenth of it.
_FLAT_SHARE = 0.1
# A candle in a dark room is larger than this.
_EMPTY_SHARE = 0.002
# Compression noise stays within the first, and the faintest credits pass the second.
_NOISE_LEVELS = 4
_INK_LEVELS = 24
_MID_GREY = 128

# No card in a story has this many lines, so between credits they need not be read.
MANY_LINES = 6
# Reading a line costs a third of what finding them all does. Three tell prose from credits.
_LINES_READ = 3
# Below this confidence the recogniser is guessing, mostly at a script that it does not know.
_LEGIBLE = 0.8

SIGLIP_SIZE = (224, 224)


def in_margin(box: Box) -> bool:
    """Whether a line is where subtitles, captions, tickers and channel logos go."""
    return box.top > 2 / 3 or box.bottom < 0.14


async def observe(batch: Batch, models: Models) -> list[Observation]:
    detail = DetailLevel(batch.look.purpose)
    seen = [_measure(frame, detail) for frame in batch.pixels]
    if detail == DetailLevel.APPEARANCE:
        answer = await models.infer("visual_recognition", pixels=batch.pixels)
        return [
            each.model_copy(update={"embedding": b64encode(row.astype("<f2")).decode()})
            for each, row in zip(seen, answer["embedding"], strict=True)
        ]

    wanted = [index for index, each in enumerate(seen) if _needs_detector(each)]
    for index, found in zip(wanted, await find_lines(batch.pixels[wanted], models), strict=True):
        # Lines run across or, in East Asia, down. The detector takes leaves for single letters.
        boxes = tuple(box for box in found if not 0.3 < _aspect(batch, box) < 1.6)
        skip = detail == DetailLevel.INSIDE and len(boxes) >= MANY_LINES
        chosen = [] if skip else _to_read(boxes)
        readings = await read_lines([batch.crop(index, *box) for box in chosen], models)
        lines = tuple(
            Line(box, text if confidence >= _LEGIBLE else "", _aspect(batch, box))
            for box, (text, confidence) in zip(chosen, readings, strict=True)
        )
        seen[index] = seen[index].model_copy(update={"boxes": boxes, "lines": lines})
    return seen


def _measure(frame: Pixels, detail: DetailLevel) -> Observation:
    grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
    thumbnail = cv2.resize(grey, (8, 6), interpolation=cv2.INTER_AREA).tobytes().hex()
    grey = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    height, width = grey.shape
    middle = np.s_[height // 7 : -height // 7, width // 7 : -width // 7]  # Clear of black bars.
    # Opening wipes light strokes from dark ground, and closing, dark strokes from light ground.
    wipe = cv2.MORPH_OPEN if np.median(grey[middle]) < _MID_GREY else cv2.MORPH_CLOSE
    ground = cv2.morphologyEx(grey, wipe, np.ones((7, 7), np.uint8))
    solid = np.abs(ground[middle] - np.median(ground[middle])) > _NOISE_LEVELS
    return Observation(
        detail=detail,
        thumbnail=thumbnail,
        solid=round(float(solid.mean()), 4),
        inked=np.count_nonzero(cv2.absdiff(grey, ground) > _INK_LEVELS) >= 8,
    )


def _needs_detector(seen: Observation) -> bool:
    if seen.detail == DetailLevel.GLANCE or (seen.detail == DetailLevel.INSIDE and seen.empty):
        return False
    return seen.inked or not seen.empty


def _aspect(batch: Batch, box: Box) -> float:
    return round(box.width * batch.video.width / (box.height * batch.video.height), 1)


def _to_read(boxes: tuple[Box, ...]) -> list[Box]:
    """The longest line, which shows prose, and the first ones, where a card has its role.

    Lines in the margins come last.
    """
    central = sum(not in_margin(box) for box in boxes)
    first = sorted(boxes, key=in_margin)[: max(_LINES_READ, central)]
    longest = sorted(first, key=lambda box: box.width)[-1:]
    return list(dict.fromkeys([*longest, *first]))[:_LINES_READ]
