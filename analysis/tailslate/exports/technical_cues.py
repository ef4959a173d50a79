"""Markers as Amazon Rekognition's technical cues, whose meanings differ from ours.

Its `BlackFrames` are silent as well as black, and its `Content` leaves out every other cue.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, TypeAdapter, ValidationError

from tailslate.exports.markers import frames, without_replaced
from tailslate.result import Marker, Result
from tailslate.timecode import frame_at

_CUE_TYPES = {
    "black": "BlackFrames",
    "color_bars": "ColorBars",
    "slate": "Slate",
    "opening_credits": "OpeningCredits",
    "intro": "OpeningCredits",
    "end_credits": "EndCredits",
    "content": "Content",
    "extra_scene": "Content",
    "recap": "Content",
    "preview": "Content",
}

# The edges of credits are known to about a second, so this much beside them is not content.
_SLIVER_S = 1

_Mask = NDArray[np.bool_]
_Seconds = Annotated[float, Field(ge=0, le=1e9)]
_SPANS_S = TypeAdapter(list[tuple[_Seconds, _Seconds]])


class Cue(NamedTuple):
    type: str
    frames: range
    confidence: float


class _Timeline:
    """The video, cut at the edges of some spans. A mask has a value for each piece."""

    def __init__(self, spans: Iterable[range]) -> None:
        self._edges = np.unique([0, *(edge for span in spans for edge in (span.start, span.stop))])
        self.size = len(self._edges) - 1

    def pieces(self, span: range) -> slice:
        return slice(*np.searchsorted(self._edges, (span.start, span.stop)))

    def mask(self, spans: Iterable[range]) -> _Mask:
        mask = np.zeros(self.size, bool)
        for span in spans:
            mask[self.pieces(span)] = True
        return mask

    def spans(self, mask: _Mask) -> list[range]:
        changes = self._edges[np.diff(mask, prepend=False, append=False)]
        return [range(start, stop) for start, stop in changes.reshape(-1, 2).tolist()]


def technical_cues(result: Result) -> list[Cue]:
    """The cues in time order. Those of one type neither overlap nor touch."""
    rate = Fraction(result.video.frame_rate)
    markers = [m for m in without_replaced(result).markers if m.type in _CUE_TYPES]
    found = [Cue(_CUE_TYPES[m.type], _frames(m, markers, rate), m.confidence) for m in markers]
    silent = list(_silent(result, rate))
    timeline = _Timeline([*silent, *(cue.frames for cue in found)])
    confidences = {kind: np.full(timeline.size, -1.0) for kind in _CUE_TYPES.values()}
    for cue in found:
        values = confidences[cue.type][timeline.pieces(cue.frames)]
        np.maximum(values, cue.confidence, out=values)

    masks = {kind: values >= 0 for kind, values in confidences.items()}
    black, content = masks["BlackFrames"], masks.pop("Content")
    masks["BlackFrames"] = black & timeline.mask(silent)
    spans = {kind: timeline.spans(mask) for kind, mask in masks.items()}

    # Black with sound is content too, but only as part of some picture.
    rest = (content | black) & ~np.any(list(masks.values()), axis=0)
    credits = [*spans["OpeningCredits"], *spans["EndCredits"]]
    spans["Content"] = [
        span
        for span in timeline.spans(rest)
        if not black[timeline.pieces(span)].all()
        and (len(span) > _SLIVER_S * rate or not _touches(span, credits))
    ]
    cues = [
        Cue(kind, span, float(confidences[kind][timeline.pieces(span)].max()))
        for kind in spans
        for span in spans[kind]
    ]
    return sorted(cues, key=lambda cue: (cue.frames.start, cue.frames.stop))


def _frames(marker: Marker, markers: list[Marker], rate: Fraction) -> range:
    """`content` stops at final credits, or a reader would take a closing logo for a scene."""
    span = frames(marker, rate)
    for credits in markers if marker.type == "content" else ():
        if credits.type == "end_credits" and credits.attributes.get("final") is True:
            span = range(span.start, min(span.stop, frames(credits, rate).stop))
    return span


def _silent(result: Result, rate: Fraction) -> Iterator[range]:
    header = result.video.header
    silences = [marker for marker in result.markers if marker.type == "silence"]
    blacks = [marker for marker in result.markers if marker.type == "black"]
    # With no header and no word of silence, it may be from a release that did not listen.
    listened = silences or any("silent_s" in black.attributes for black in blacks)
    if not (header.sound_tracks if header else listened):
        yield range(frame_at(result.video.duration_s, rate))
    yield from (frames(marker, rate) for marker in silences)
    for black in blacks:
        with suppress(ValidationError):  # A correction may set any attributes.
            for start_s, end_s in _SPANS_S.validate_python(black.attributes.get("silent_s")):
                yield range(frame_at(start_s, rate), frame_at(end_s, rate))


def _touches(span: range, others: Iterable[range]) -> bool:
    return any(span.start == other.stop or span.stop == other.start for other in others)
