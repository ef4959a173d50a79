"""What `credits` notes of a frame. Each model runs only where cheaper evidence leaves doubt."""

from enum import StrEnum
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from tailslate import Batch, Models, Pixels
from tailslate.lettering.lines import Box, find_lines, read_lines
from tailslate.lettering.wording import Wording, wording
from tailslate.pipelines.credits.appearance import Appearance, appearances


class Depth(StrEnum):
    """How much a look needs to know. It is the look's `purpose`."""

    GLANCE = "glance"
    """Pixels alone, to place a boundary on its cut."""
    INSIDE = "inside"
    """Between two frames of credits: only whether they go on."""
    SURVEY = "survey"
    """All there is to know."""


class Line(NamedTuple):
    box: Box
    text: str
    """Empty where it is illegible."""
    length: float
    """Its width over its height: about half its letters, in any script."""


class Sighting(BaseModel, frozen=True):
    depth: Depth
    thumbnail: str
    """A few grey levels, in hexadecimal."""
    solid: float
    """The share of the picture that is neither flat ground nor thin strokes on it."""
    inked: bool
    """Whether there are strokes of high contrast."""
    boxes: list[Box] | None = None
    """None where no model looked."""
    lines: list[Line] = []
    """The few that were read."""
    appearance: Appearance | None = None

    @property
    def greys(self) -> NDArray[np.int16]:
        return np.frombuffer(bytes.fromhex(self.thumbnail), np.uint8).astype(np.int16)

    @property
    def bare(self) -> bool:
        """Whether any lettering stands on flat ground, and not over a picture."""
        return self.solid < _BARE

    @property
    def void(self) -> bool:
        """Whether the frame shows nothing, lettering apart."""
        return self.solid < _VOID


# Emblems and heavy type on a card are solid too, and take up to a tenth of it.
_BARE = 0.1
# A candle in a dark room is larger than this.
_VOID = 0.002
# Grey levels: compression noise stays within the first; the faintest credits pass the second.
_NOISE = 4
_INK = 24
_LIGHT = 128

# No card in a story has this many lines, so between credits they need not be read.
MANY_LINES = 6
# Each costs a third of what finding them does. Three tell prose from credits.
_LINES_READ = 3
# Below this the recogniser is guessing, mostly at a script that it does not know.
_LEGIBLE = 0.8


def in_margin(box: Box) -> bool:
    """Whether a line is where subtitles, captions, tickers and channel logos go."""
    return box.top > 0.72 or box.bottom < 0.14


async def sight(batch: Batch, models: Models) -> list[Sighting]:
    depth = Depth(batch.look.purpose)
    seen = [_measure(frame, depth) for frame in batch.pixels]

    doubtful = [place for place, sighting in enumerate(seen) if _needs_boxes(sighting)]
    found = await find_lines(batch.pixels[doubtful], models)
    for place, boxes in zip(doubtful, found, strict=True):
        boxes = [box for box in boxes if _line_shaped(_length(batch, box))]
        chosen = [] if depth == Depth.INSIDE and len(boxes) >= MANY_LINES else _to_read(boxes)
        readings = await read_lines([batch.crop(place, *box) for box in chosen], models)
        lines = [
            Line(box, text if confidence >= _LEGIBLE else "", _length(batch, box))
            for box, (text, confidence) in zip(chosen, readings, strict=True)
        ]
        seen[place] = seen[place].model_copy(update={"boxes": boxes, "lines": lines})

    doubtful = [place for place, sighting in enumerate(seen) if _needs_appearance(sighting)]
    judged = await appearances([batch.pixels[place] for place in doubtful], models)
    for place, appearance in zip(doubtful, judged, strict=True):
        seen[place] = seen[place].model_copy(update={"appearance": appearance})
    return seen


def _measure(frame: Pixels, depth: Depth) -> Sighting:
    grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
    thumbnail = cv2.resize(grey, (8, 6), interpolation=cv2.INTER_AREA).tobytes().hex()
    grey = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    height, width = grey.shape
    middle = np.s_[height // 7 : -height // 7, width // 7 : -width // 7]  # Clear of black bars.
    # Opening wipes light strokes from dark ground, and closing, dark strokes from light ground.
    wipe = cv2.MORPH_OPEN if np.median(grey[middle]) < _LIGHT else cv2.MORPH_CLOSE
    ground = cv2.morphologyEx(grey, wipe, np.ones((7, 7), np.uint8))
    solid = np.abs(ground[middle] - np.median(ground[middle])) > _NOISE
    return Sighting(
        depth=depth,
        thumbnail=thumbnail,
        solid=round(float(solid.mean()), 4),
        inked=np.count_nonzero(cv2.absdiff(grey, ground) > _INK) >= 8,
    )


def _needs_boxes(sighting: Sighting) -> bool:
    if sighting.depth == Depth.GLANCE or (sighting.depth == Depth.INSIDE and sighting.void):
        return False
    return sighting.inked or not sighting.void


def _length(batch: Batch, box: Box) -> float:
    return round(box.width * batch.video.width / (box.height * batch.video.height), 1)


def _line_shaped(length: float) -> bool:
    """Lines run across or, in East Asia, down. The detector takes leaves for single letters."""
    return not 0.3 < length < 1.6


def _to_read(boxes: list[Box]) -> list[Box]:
    """The longest line, which shows prose, and the first, where a card has its role.

    Lines in the margins come last.
    """
    boxes = sorted(boxes, key=in_margin)[: max(_LINES_READ, sum(not in_margin(b) for b in boxes))]
    longest = sorted(boxes, key=lambda box: box.width)[-1:]
    return list(dict.fromkeys([*longest, *boxes]))[:_LINES_READ]


def _needs_appearance(sighting: Sighting) -> bool:
    if sighting.boxes is None:
        return False
    said = {wording(line.text) for line in sighting.lines}
    if sighting.depth == Depth.INSIDE and (Wording.ROLE in said or sighting.bare or not said):
        return False
    if not sighting.boxes:  # Lettering too small or soft for the detector still shows as ink.
        return sighting.bare and sighting.inked
    if len(sighting.boxes) <= 2 and all(map(in_margin, sighting.boxes)) and not sighting.bare:
        return False  # Subtitles.
    if len(sighting.boxes) == 1 and said == {Wording.UNKNOWN} and not sighting.bare:
        return False  # A railing, or a word on a wall.
    # A role with a name settles it, except on a full, light page, which may be a slide.
    page = len(sighting.boxes) >= MANY_LINES and np.median(sighting.greys) > _LIGHT
    return bool(page) or not said >= {Wording.ROLE, Wording.NAME}
