"""Text detection, by the `text` pipeline: each sampled frame's lines, and then their words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from tailslate.exports.markers import words
from tailslate.exports.rekognition import MODEL_VERSION, Json
from tailslate.lettering.lines import Box
from tailslate.pipelines.text import Text
from tailslate.result import Marker, Result
from tailslate_services.api.rekognition.detection import Detection, sample_times_ms
from tailslate_services.api.rekognition.paging import Groups
from tailslate_services.api.rekognition.shapes import (
    BoundingBox,
    Get,
    StartTextDetection,
    TextFilters,
)
from tailslate_services.api.rekognition.tags import filter_tags, filters_of
from tailslate_services.schemas.jobs import Job, JobOptions


class _Place(BaseModel, allow_inf_nan=False):
    at_s: float
    box: Box


class _Places(BaseModel, allow_inf_nan=False):
    """A marker's attributes. A line that a person added has no box, and gets the whole picture."""

    box: Box = Box(0, 0, 1, 1)
    path: list[_Place] = []


class _Words(NamedTuple):
    text: str
    box: Box
    confidence: float
    """In per cent."""


class TextDetection(Detection[StartTextDetection, Get]):
    start_shape, get_shape = StartTextDetection, Get
    pipelines = ("text",)
    entries_field = "TextDetections"

    def job_options(self, request: StartTextDetection) -> JobOptions:
        tags = filter_tags(request.filters)
        return JobOptions(pipelines=["text"], options={"text": {"paths": True}}, tags=tags)

    def job_fields(self, job: Job, request: Get) -> Json:
        return {"TextModelVersion": MODEL_VERSION}

    def entries(self, job: Job, result: Result, request: Get) -> Groups:
        every_s = Text.model_validate(job.options.get("text", {})).every_s
        filters = filters_of(TextFilters, job.tags)
        frames = defaultdict[int, list[Marker]](list)
        for marker in (marker for marker in result.markers if marker.type == "text"):
            for time_ms in sample_times_ms(marker, every_s, result.video):
                frames[time_ms].append(marker)
        return [partial(_frame, at, frames[at], every_s, filters) for at in sorted(frames)]


def _frame(time_ms: int, markers: list[Marker], every_s: float, filters: TextFilters) -> list[Json]:
    """A line is made of those of its words that pass the filters."""
    # The sampled frame may begin a little after `time_ms`.
    lines = [_line(marker, time_ms / 1000 + every_s / 2) for marker in markers]
    lines.sort(key=lambda line: (line.box.top, line.box.left))
    passing = ([word for word in _split(line) if _passes(word, filters)] for line in lines)
    kept = list(filter(None, passing))
    found = [_detection(_joined(line)) | {"Type": "LINE"} for line in kept]
    found += [
        _detection(word) | {"Type": "WORD", "ParentId": parent}
        for parent, line in enumerate(kept)
        for word in line
    ]
    return [
        {"Timestamp": time_ms, "TextDetection": each | {"Id": number}}
        for number, each in enumerate(found)
    ]


def _line(marker: Marker, at_s: float) -> _Words:
    places = _Places()
    with suppress(ValidationError):  # A correction may set any attributes.
        places = _Places.model_validate(marker.attributes)
    box = next((each.box for each in reversed(places.path) if each.at_s <= at_s), places.box)
    return _Words(words(marker), box, round(marker.confidence * 100, 1))


def _split(line: _Words) -> Iterator[_Words]:
    """The recogniser reads whole lines, so a word's box is estimated from its characters."""
    for word in re.finditer(r"\S+", line.text):
        left, right = (line.box.left + line.box.width * at / len(line.text) for at in word.span())
        yield _Words(word[0], line.box._replace(left=left, right=right), line.confidence)


def _joined(line: list[_Words]) -> _Words:
    box = line[0].box._replace(right=line[-1].box.right)
    return _Words(" ".join(word.text for word in line), box, line[0].confidence)


def _passes(word: _Words, filters: TextFilters) -> bool:
    least, regions = filters.word_filter, filters.regions_of_interest
    return (
        word.confidence >= least.min_confidence
        and word.box.width >= least.min_bounding_box_width
        and word.box.height >= least.min_bounding_box_height
        and (not regions or any(_mostly_in(word.box, each.bounding_box) for each in regions))
    )


def _mostly_in(box: Box, region: BoundingBox) -> bool:
    width = min(box.right, region.left + region.width) - max(box.left, region.left)
    height = min(box.bottom, region.top + region.height) - max(box.top, region.top)
    return max(0, width) * max(0, height) > box.width * box.height / 2


def _detection(found: _Words) -> Json:
    left, top, right, bottom = (round(edge, 4) for edge in found.box)
    size = {"Width": round(right - left, 4), "Height": round(bottom - top, 4)}
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return {
        "DetectedText": found.text,
        "Confidence": found.confidence,
        "Geometry": {
            "BoundingBox": size | {"Left": left, "Top": top},
            "Polygon": [{"X": x, "Y": y} for x, y in corners],
        },
    }
