"""Checks that a newly built text model works, by showing it text that we draw.

A hash proves that a download is whole, but not that our wrapper suits that export of the weights.
"""

from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from tailslate_models.checking import runtime
from tailslate_models.checking.samples import Array
from tailslate_models.errors import ModelError

_TEXT = "Directed by 2041"
# The detector marks only the core of a line, so its box is a few of the map's pixels smaller.
_BOX_TOLERANCE = 10


def finds_text(graph: Path) -> None:
    frame = _lettered(height=192, baseline=100)
    [text_map] = runtime.load(graph)({"pixels": frame[None]})["text_map"]
    drawn = cv2.boundingRect(frame[::2, ::2, 0])
    found = cv2.boundingRect((text_map > 127).astype(np.uint8))
    if not np.allclose(found, drawn, rtol=0, atol=_BOX_TOLERANCE):
        raise ModelError(f"it finds text in the box {found}, and not in {drawn}")


def reads_text(graph: Path) -> None:
    line = _lettered(height=48, baseline=35)
    [characters] = runtime.load(graph)({"pixels": line[None]})["characters"]
    read = "".join(chr(code) for code, _ in groupby(characters) if code).strip()
    if read != _TEXT:
        raise ModelError(f"it reads {_TEXT!r} as {read!r}")


def _lettered(height: int, baseline: int) -> Array:
    picture = np.zeros((height, 320, 3), np.uint8)
    cv2.putText(picture, _TEXT, (16, baseline), cv2.FONT_HERSHEY_SIMPLEX, 1, (255, 255, 255), 2)
    return picture
