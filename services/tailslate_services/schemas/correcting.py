"""Applying corrections to any analysis of their video. docs/corrections.md states the rules."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import frexp
from operator import attrgetter

from pydantic import JsonValue

from tailslate.engine.registry import type_of
from tailslate.markers import can_be_final
from tailslate.result import Marker, Result, VideoSummary
from tailslate.timecode import timecode
from tailslate_services.schemas.corrections import Correction, Mark
from tailslate_services.schemas.tiling import Tile, retile

# A correction may leave out an identifying attribute to mean any value, except for these.
# Stored corrections rely on both: the first release compared these two, and no others.
_ALWAYS_COMPARED = {"text", "label"}

_start_s = attrgetter("start_s")


def apply(result: Result, corrections: Sequence[Correction], pipelines: Collection[str]) -> Result:
    """The result as people have corrected it, for the pipelines that its job ran."""
    by_type = defaultdict[tuple[str, str], list[Correction]](list)
    for each in corrections:
        if each.pipeline in pipelines:
            by_type[each.pipeline, each.type].append(each)
    if not by_type:
        return result
    found = defaultdict[tuple[str, str], list[Marker]](list)
    for marker in result.markers:
        found[marker.pipeline, marker.type].append(marker)
    for key, own in by_type.items():
        found[key] = _correct_type(found[key], own, result.video)
    markers = [marker for each in found.values() for marker in each]
    markers.sort(key=lambda m: (m.start_s, m.end_s, m.pipeline, m.type))
    return result.model_copy(update={"markers": _clear_stale_finals(markers)})


def _correct_type(
    found: list[Marker], corrections: list[Correction], video: VideoSummary
) -> list[Marker]:
    """Apply the corrections of one pipeline and type to the markers of that pipeline and type."""
    made = [
        (each, _corrected_marker(each, each.corrected, video))
        for each in corrections
        if each.corrected and each.corrected.start_s < video.duration_s
    ]
    kept = _Detections(found).not_replaced_by(corrections) if found else []
    if not (found and type_of(found[0]).tiles):
        return kept + [marker for _, marker in made]
    placed = [
        Tile(
            marker,
            marker.start_s,
            marker.end_s,
            start_is_set=not each.detected or each.detected.start_s != marker.start_s,
            end_is_set=not each.detected or each.detected.end_s != marker.end_s,
        )
        for each, marker in made
    ]
    tiles = retile(kept, placed, min(m.start_s for m in found), max(m.end_s for m in found))
    return [_moved(tile.marker, tile.start_s, tile.end_s, video) for tile in tiles]


class _TimeIndex:
    """Finds the markers that overlap a span by binary search.

    Markers are grouped by length, so that a long one does not widen the search among short ones.
    """

    def __init__(self, markers: list[Marker]) -> None:
        self._by_max_length_s = defaultdict[float, list[Marker]](list)
        for marker in sorted(markers, key=_start_s):
            _, exponent = frexp(_length_s(marker))
            self._by_max_length_s[2.0**exponent].append(marker)

    def overlapping(self, mark: Mark) -> Iterator[Marker]:
        for max_length_s, markers in self._by_max_length_s.items():
            first = bisect_left(markers, mark.start_s - max_length_s, key=_start_s)
            candidates = markers[first : bisect_left(markers, mark.end_s, key=_start_s)]
            yield from (m for m in candidates if m.end_s > mark.start_s)


class _Detections:
    """The detected markers of one pipeline and type, and which of them corrections replace."""

    def __init__(self, markers: list[Marker]) -> None:
        self._markers, self._kind = markers, type_of(markers[0])
        self._indexes: dict[tuple[str, ...], dict[Hashable, _TimeIndex]] = {}
        self._replaced: set[int] = set()
        """By `id`, since two markers may be equal."""

    def not_replaced_by(self, corrections: list[Correction]) -> list[Marker]:
        # Exact matches go first, so that no match by overlap takes another correction's marker.
        named = [self._replace(self._named_by(each.detected)) for each in corrections]
        for each, markers in zip(corrections, named, strict=True):
            if not markers:
                self._replace(self._matched_by_overlap(each))
            elif each.corrected and not self._kind.tiles:
                self._replace(self._joined_to(markers[0], each.corrected))
        return [m for m in self._markers if id(m) not in self._replaced]

    def _replace(self, markers: list[Marker]) -> list[Marker]:
        self._replaced.update(map(id, markers))
        return markers

    def _named_by(self, old: Mark | None) -> list[Marker]:
        """The marker with exactly these times. Several, if the mark does not say which it is."""
        if old is None:
            return []
        near = self._overlapping(old, self._stated_keys(old))
        exact = [m for m in near if _span(m) == _span(old)]
        if not self._singles_out(old, exact):
            return exact
        exact.sort(key=lambda m: (-_equal_attributes(old, m), id(m) in self._replaced))
        return exact[:1]

    def _joined_to(self, named: Marker, new: Mark) -> list[Marker]:
        """Earlier or later parts of the same thing, over which a marker has been stretched."""
        return [
            m
            for m in self._remaining(new, self._kind.identified_by)
            if _overlap_s(new, m) > _length_s(m) / 2
            and _overlap_s(named, m) <= 0
            and (not self._kind.identified_by or m.attributes == named.attributes)
        ]

    def _matched_by_overlap(self, correction: Correction) -> list[Marker]:
        """What this analysis has in place of the marker: it may be moved, split or joined."""
        old, new = correction.detected, correction.corrected
        matches = []
        if old:
            near = self._remaining(old, self._stated_keys(old))
            matches += [m for m in near if _overlap_s(old, m) > _length_s(m) / 2]
        if new and not self._kind.tiles:  # A tile that it overlaps is trimmed instead.
            near = self._remaining(new, self._kind.identified_by)
            length_s = _length_s(new)
            matches += [m for m in near if _overlap_s(new, m) > min(length_s, _length_s(m)) / 2]
        mark = old or new
        if mark and self._singles_out(mark, matches):
            return _one_at_a_time(matches, mark)
        return matches

    def _singles_out(self, mark: Mark, markers: list[Marker]) -> bool:
        """Whether the mark gives every identifying attribute that these markers have."""
        left_out = [key for key in self._kind.identified_by if key not in mark.attributes]
        return not any(key in m.attributes for key in left_out for m in markers)

    def _stated_keys(self, mark: Mark) -> tuple[str, ...]:
        keys = self._kind.identified_by
        return tuple(key for key in keys if key in mark.attributes or key in _ALWAYS_COMPARED)

    def _overlapping(self, mark: Mark, keys: tuple[str, ...]) -> Iterator[Marker]:
        """The markers that overlap the mark and equal it in these attributes."""
        if keys not in self._indexes:
            groups = defaultdict[Hashable, list[Marker]](list)
            for marker in self._markers:
                groups[_identity(marker.attributes, keys)].append(marker)
            self._indexes[keys] = {key: _TimeIndex(group) for key, group in groups.items()}
        if index := self._indexes[keys].get(_identity(mark.attributes, keys)):
            yield from index.overlapping(mark)

    def _remaining(self, mark: Mark, keys: tuple[str, ...]) -> list[Marker]:
        return [m for m in self._overlapping(mark, keys) if id(m) not in self._replaced]


def _one_at_a_time(matches: list[Marker], mark: Mark) -> list[Marker]:
    """Of markers that show at once, the most like the mark. The parts of a split never overlap."""

    def unlikeness(m: Marker) -> tuple[int, float]:
        distance_s = abs(m.start_s - mark.start_s) + abs(m.end_s - mark.end_s)
        return -_equal_attributes(mark, m), distance_s

    chosen: list[Marker] = []
    for marker in sorted(matches, key=unlikeness):
        place = bisect_left(chosen, marker.end_s, key=_start_s)
        if not place or chosen[place - 1].end_s <= marker.start_s:
            chosen.insert(place, marker)
    return chosen


def _identity(attributes: Mapping[str, JsonValue], keys: tuple[str, ...]) -> Hashable:
    values = (attributes.get(key) for key in keys)
    return tuple(json.dumps(v, sort_keys=True) if isinstance(v, list | dict) else v for v in values)


def _equal_attributes(mark: Mark, marker: Marker) -> int:
    return sum(marker.attributes.get(key) == value for key, value in mark.attributes.items())


def _span(mark: Mark | Marker) -> tuple[float, float]:
    return mark.start_s, mark.end_s


def _length_s(mark: Mark | Marker) -> float:
    return mark.end_s - mark.start_s


def _overlap_s(one: Mark | Marker, other: Marker) -> float:
    return min(one.end_s, other.end_s) - max(one.start_s, other.start_s)


def _corrected_marker(correction: Correction, mark: Mark, video: VideoSummary) -> Marker:
    end_s = min(mark.end_s, video.duration_s)
    return Marker(
        pipeline=correction.pipeline,
        type=correction.type,
        start_s=mark.start_s,
        end_s=end_s,
        start_timecode=_timecode(mark.start_s, video),
        end_timecode=_timecode(end_s, video),
        confidence=1,
        attributes=mark.attributes | {"corrected": True},
    )


def _moved(marker: Marker, start_s: float, end_s: float, video: VideoSummary) -> Marker:
    changes: dict[str, object] = {}
    if start_s != marker.start_s:
        changes |= {"start_s": start_s, "start_timecode": _timecode(start_s, video)}
    if end_s != marker.end_s:
        changes |= {"end_s": end_s, "end_timecode": _timecode(end_s, video)}
    return marker.model_copy(update=changes) if changes else marker


def _timecode(seconds: float, video: VideoSummary) -> str:
    rate = Fraction(video.frame_rate)
    return timecode(round(seconds * rate), rate)


def _clear_stale_finals(markers: list[Marker]) -> list[Marker]:
    """Clear `final` on credits that are no longer last, or a player would skip an added scene."""
    ends = (m.end_s for m in markers if type_of(m).closing or type_of(m).skip == "never")
    last_end_s = max(ends, default=0)
    return [
        m.model_copy(update={"attributes": m.attributes | {"final": False}})
        if can_be_final(type_of(m)) and m.end_s < last_end_s
        else m
        for m in markers
    ]
