"""Reads DASH manifests (ISO/IEC 23009-1)."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, partial
from itertools import count, takewhile, zip_longest
from typing import Any
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from mpegdash.nodes import MPEGDASH
from pydantic import TypeAdapter

from tailslate.errors import VideoError
from tailslate.media.adaptive.addresses import resolve
from tailslate.media.adaptive.manifest import (
    MAX_SEGMENTS,
    MediaSegment,
    Resource,
    Variant,
    drm_error,
    limited,
    live_error,
)

_DRM_BY_SCHEME = {
    "urn:uuid:edef8ba9-79d6-4ace-a3c8-27dcd51d21ed": "Widevine",
    "urn:uuid:9a04f079-9840-4286-ab92-e65be0885f95": "PlayReady",
    "urn:uuid:94ce86fb-07ff-4f43-adb8-93d2fa968ca2": "FairPlay",
    "urn:uuid:e2719d58-a985-b3c9-781a-b030af78d30e": "ClearKey",
}
# These bound the work that a small manifest can ask for. The last is over all representations.
_MAX_REPRESENTATIONS = 2000
_MAX_TEMPLATE_CHARACTERS, _MAX_ID_CHARACTERS = 4096, 256
_MAX_DESCRIPTORS = 16
_MAX_LISTED = 4 * MAX_SEGMENTS
# Packagers round the total duration down, so the last period may run on this long.
_OVERRUN_S = 0.25
_DURATION = TypeAdapter(timedelta)


def periods(text: str, url: str) -> list[list[Variant]]:
    """The variants of each period that has any."""
    with _as_invalid():
        mpd = _parse(text)
        if mpd.type == "dynamic":
            raise live_error('its manifest has type="dynamic"')
        return [found for period in _representations(mpd, url) if (found := _variants(period))]


def references(text: str, url: str) -> set[str]:
    """Every media segment that this manifest names."""
    with _as_invalid():
        found = (each for period in _representations(_parse(text), url) for each in period)
        segments = (segment for each in found for segment in limited(each.segments()))
        return {part.url for segment in segments for part in (segment.data, segment.init) if part}


@dataclass(frozen=True)
class _Representation:
    """A representation, with what it inherits from the elements around it."""

    mpd_url: str
    levels: tuple[Any, Any, Any, Any]
    """The representation, its adaptation set, its period and the MPD."""
    run: int
    start_s: float
    end_s: float
    is_last: bool
    listed: Iterator[int]
    """Counts the segments that the whole manifest has listed so far."""

    def attribute(self, name: str) -> Any:
        return _first(self.levels[:2], name)

    @property
    def kind(self) -> str:
        return str(self.attribute("content_type") or self.attribute("mime_type")).partition("/")[0]

    @property
    def precedence(self) -> int:
        """The main track comes first, and a commentary or audio description last."""
        roles = {role.value for role in (self.attribute("roles") or [])[:_MAX_DESCRIPTORS]}
        return ("main" in roles) - 2 * bool(roles & {"commentary", "description"})

    @property
    def is_trick_play(self) -> bool:
        essential = (self.attribute("essential_properties") or [])[:_MAX_DESCRIPTORS]
        return any("trickmode" in (each.scheme_id_uri or "") for each in essential)

    def playable_segments(self) -> list[MediaSegment]:
        if protections := self.attribute("content_protections"):
            names = {_DRM_BY_SCHEME.get(str(each.scheme_id_uri).lower()) for each in protections}
            raise drm_error(", ".join(sorted(filter(None, names))) or "Common Encryption")
        with _as_invalid():
            return limited(self.segments())

    def segments(self) -> Iterator[MediaSegment]:
        base = self.mpd_url
        for level in reversed(self.levels):
            if level.base_urls:
                base = resolve(base, level.base_urls[0].base_url_value or "")
        templates, lists = self._inherited("segment_templates"), self._inherited("segment_lists")
        nodes = templates or lists or self._inherited("segment_bases")
        scale = _first(nodes, "timescale") or 1
        offset = _first(nodes, "presentation_time_offset") or 0
        shift_s = self.start_s - offset / scale
        end_s = self.end_s
        if self.is_last and (timelines := _first(nodes, "segment_timelines")):
            # FFmpeg counts the duration from the first segment, even if that starts late.
            end_s += max(0, (timelines[0].Ss[0].t or 0) - offset) / scale
        cut_s = end_s + _OVERRUN_S * self.is_last
        segment = partial(MediaSegment, run=self.run, shift_s=shift_s, cut_s=cut_s)

        init = None
        if pattern := _first(templates, "initialization"):
            init = Resource(resolve(base, self._fill(pattern)))
        elif elements := _first(nodes, "initializations"):
            init = _resource(base, elements[0].source_url, elements[0].range)
        if not (templates or lists):  # One file, in which FFmpeg seeks by the file's own index.
            apart = init if init and init.url != base else None
            yield segment(Resource(base), apart, self.start_s, end_s, indexed=True)
            return

        first_number, last_number = _first(nodes, "start_number"), _first(nodes, "end_number")
        entries = _first(lists, "segment_urls") or []
        end = offset + (end_s - self.start_s) * scale
        for index, (time, length) in enumerate(_timeline(nodes, offset, end)):
            number = index + (1 if first_number is None else first_number)
            if number > (last_number or number) or (not templates and index == len(entries)):
                return
            if next(self.listed) > _MAX_LISTED:
                raise VideoError(
                    f"the manifest has more than {_MAX_LISTED:,} media segments in all"
                )
            if templates:
                media = self._fill(_first(templates, "media"), Number=number, Time=time)
                data = Resource(resolve(base, media))
            else:
                data = _resource(base, entries[index].media, entries[index].media_range)
            first_s, last_s = (
                max(self.start_s, t / scale + shift_s) for t in (time, time + length)
            )
            yield segment(data, init, first_s, min(last_s, end_s))

    def _inherited(self, name: str) -> list[Any]:
        return [nodes[0] for level in self.levels[:3] if (nodes := getattr(level, name))]

    def _fill(self, template: str, **numbers: int) -> str:
        own = self.levels[0]
        if len(template) > _MAX_TEMPLATE_CHARACTERS or len(own.id or "") > _MAX_ID_CHARACTERS:
            raise ValueError("a template or an id is too long")
        values = {"": "$", "RepresentationID": own.id, "Bandwidth": own.bandwidth, **numbers}
        field = r"\$(\w*)(?:%0?(\d{0,2})d)?\$"
        return re.sub(field, lambda m: str(values[m[1]]).zfill(int(m[2] or 0)), template)


def _parse(text: str) -> Any:
    if "<!DOCTYPE" in text:  # Its entities could expand without limit.
        raise VideoError("not a DASH manifest: it has a DOCTYPE")
    root = minidom.parseString(text.lstrip()).documentElement
    if root is None or root.localName != "MPD":
        raise VideoError("not a video but an XML document, and no DASH manifest")
    if len(root.getElementsByTagNameNS("*", "Representation")) > _MAX_REPRESENTATIONS:
        raise VideoError(f"the manifest has more than {_MAX_REPRESENTATIONS:,} representations")
    for element in root.getElementsByTagName("*"):
        if element.hasAttributeNS("http://www.w3.org/1999/xlink", "href"):
            raise VideoError("the manifest includes others by XLink, which is not supported")
        # Packagers write names where the standard, and so the parser, wants numbers.
        if element.localName != "Representation" and element.hasAttribute("id"):
            element.removeAttribute("id")
    mpd = MPEGDASH()
    mpd.parse(root)
    return mpd


def _representations(mpd: Any, url: str) -> Iterator[list[_Representation]]:
    """Those of each period. The player's clock shows zero where the first period starts."""
    zero_s, start_s = _seconds(mpd.periods[0].start or "PT0S"), 0.0
    listed = count(1)
    for run, (period, following) in enumerate(zip_longest(mpd.periods, mpd.periods[1:])):
        if following and following.start:
            end_s = _seconds(following.start) - zero_s
        elif period.duration:
            end_s = start_s + _seconds(period.duration)
        else:
            total = mpd.media_presentation_duration
            end_s = _seconds(total) if total else math.inf
        if end_s < start_s:
            raise ValueError("the periods are out of order")
        place = (run, start_s, end_s, following is None)
        yield [
            _Representation(url, (representation, adaptation, period, mpd), *place, listed)
            for adaptation in period.adaptation_sets or ()
            for representation in adaptation.representations or ()
            if end_s > start_s
        ]
        start_s = end_s


def _variants(period: list[_Representation]) -> list[Variant]:
    def main(kind: str) -> list[_Representation]:
        found = [each for each in period if each.kind == kind and not each.is_trick_play]
        first = max((each.precedence for each in found), default=0)
        return [each for each in found if each.precedence == first]

    def size(picture: _Representation) -> tuple[int, int] | None:
        width, height = picture.attribute("width"), picture.attribute("height")
        return (width, height) if width and height else None

    sounds = main("audio")
    return [
        Variant(
            name=str(each.levels[0].id)[:100],
            size=size(each),
            bandwidth=each.attribute("bandwidth"),
            picture=cache(each.playable_segments),
            sound=sounds[0].playable_segments if sounds else list,
        )
        for each in main("video")
    ]


def _timeline(nodes: list[Any], start: int, end: float) -> Iterator[tuple[int, float]]:
    """The time and length of each segment that starts before `end`, in the manifest's ticks."""

    def repeated(time: int, length: int, until: float) -> Iterator[tuple[int, float]]:
        if length <= 0:
            raise ValueError("a segment has no length")
        return ((t, length) for t in takewhile(lambda t: t < until, count(time, length)))

    if timelines := _first(nodes, "segment_timelines"):
        entries, time = timelines[0].Ss or [], 0
        for entry, following in zip_longest(entries, entries[1:]):
            if (time := time if entry.t is None else entry.t) >= end:
                return
            if (entry.r or 0) >= 0:
                until = time + entry.d * ((entry.r or 0) + 1)
            else:  # It repeats up to the next entry, or to the end of the period.
                until = end if following is None else following.t
            yield from repeated(time, entry.d, min(until, end))
            time = until
    elif length := _first(nodes, "duration"):
        yield from repeated(start, length, end)
    else:
        yield start, end - start


def _first(nodes: Any, name: str) -> Any:
    return next((value for n in nodes if (value := getattr(n, name, None)) is not None), None)


def _resource(base: str, reference: str | None, byte_range: str | None) -> Resource:
    url = resolve(base, reference or "")
    if not byte_range:
        return Resource(url)
    first, last = byte_range.split("-")
    return Resource(url, int(first), max(0, int(last) + 1 - int(first)) if last else None)


def _seconds(duration: str) -> float:
    return _DURATION.validate_python(duration).total_seconds()


@contextmanager
def _as_invalid() -> Iterator[None]:
    try:
        yield
    except ExpatError as error:
        raise VideoError(f"not a valid DASH manifest: {error}") from None
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise VideoError(
            "not a valid DASH manifest: an element or attribute is missing, or has a bad value"
        ) from None
