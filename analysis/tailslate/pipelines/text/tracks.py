"""Tracks lines of text, still or scrolling, from one sampled frame to the next."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from tailslate.lettering.lines import Box

# Two readings with at least this similarity may be of the same line.
_MIN_SIMILARITY = 0.75
# A track survives this many samples in a row in which its line is missed.
_MAX_MISSES = 1
# But it ends when other words take its place: a line that has less than this share of its letters
# from the track's. A fragment or a misreading has more.
_MAX_SHARE_OF_OTHER_WORDS = 0.5
# A box this near the top or the bottom, as a share of the picture, may hold only part of its line.
_EDGE_MARGIN = 0.004
# The detector mistakes leaves and windows for text, but rarely reads them the same way twice.
# So a line that is read only once needs more confidence, and this many characters.
_MIN_CONFIDENCE_ONCE = 0.9
_MIN_LETTERS_ONCE = 3
_MIN_CONFIDENCE = 0.8


class Line(NamedTuple):
    box: Box
    text: str
    confidence: float

    @property
    def clipped(self) -> bool:
        return self.box.top < _EDGE_MARGIN or self.box.bottom > 1 - _EDGE_MARGIN


class CarriedLine(Line):
    """A line that was not read, since it repeats the sample before."""


@dataclass(eq=False)
class LineTrack:
    """One appearance of a line."""

    sightings: dict[int, Line]

    @property
    def unclipped(self) -> dict[int, Line]:
        """The sightings that the picture's edge does not cut off, or all if there are none."""
        return {t: line for t, line in self.sightings.items() if not line.clipped} or self.sightings

    @property
    def reading(self) -> Line:
        """The first sighting of the text whose confidences add up to the most.

        A carried line counts only if it stands still, where it would have read the same.
        """
        lines = list(self.unclipped.values())
        still = _stands(lines[0].box, lines[-1].box)
        votes: dict[str, float] = defaultdict(float)
        for line in lines:
            votes[line.text] += line.confidence * (still or not isinstance(line, CarriedLine))
        return max(lines, key=lambda line: votes[line.text])


def track_lines(frames: Mapping[int, Sequence[Line]], every: int) -> list[LineTrack]:
    """The lines that were seen in frames `every` ticks apart, in order of appearance."""
    tracks: list[LineTrack] = []
    active: list[_OpenTrack] = []
    for time, lines in frames.items():
        sample = time // every
        active = [each for each in active if sample - each.sample <= _MAX_MISSES + 1]
        matched = _match(active, lines, sample)
        # In a roll, each line takes the place of the one before, so that shows nothing.
        if all(_stands(each.box, lines[index].box) for index, each in matched.items()):
            new = [line for index, line in enumerate(lines) if index not in matched]
            active = [each for each in active if each in matched.values() or not each.replaced(new)]
        for index, line in enumerate(lines):
            if each := matched.get(index):
                each.still = _stands(each.box, line.box)
                each.track.sightings[time] = line
                each.sample, each.box = sample, line.box
                each.best = max(
                    each.best, line, key=lambda seen: (not seen.clipped, seen.confidence)
                )
            else:
                tracks.append(LineTrack({time: line}))
                active.append(_OpenTrack(tracks[-1], sample, line.box, line))
    parts = [part for track in tracks for part in _split_at_new_text(track)]
    return _without_fragments([part for part in parts if _is_credible(part)])


@dataclass(eq=False)
class _OpenTrack:
    """A track that later frames may still extend."""

    track: LineTrack
    sample: int
    box: Box
    best: Line
    still: bool = False
    """Whether its last two sightings were in one place."""

    def may_continue(self, line: Line, sample: int) -> bool:
        """A still line that was missed comes back where it was. Elsewhere, it is a new one."""
        if self.still and sample > self.sample + 1 and not _stands(self.box, line.box):
            return False
        return self.box.left < line.box.right and line.box.left < self.box.right

    def replaced(self, lines: Sequence[Line]) -> bool:
        """Whether one of the lines is clearly other words, in this one's place."""
        return any(
            line.confidence >= _MIN_CONFIDENCE_ONCE
            and line.box.is_within(self.box)
            and _shared_letters(line, self.best) < _MAX_SHARE_OF_OTHER_WORDS * len(_letters(line))
            for line in lines
        )


class _Link(NamedTuple):
    """A possible match of an open track with the new frame's line of index `line`."""

    earlier: _OpenTrack
    line: int
    rise: float
    """How far up it would have moved for each sample, as a share of the picture."""
    similarity: float


def _match(
    active: Sequence[_OpenTrack], lines: Sequence[Line], sample: int
) -> dict[int, _OpenTrack]:
    """The open track that each line continues, by the line's index.

    Scrolling credits repeat words, so the text alone cannot decide. But their lines move together,
    so among links with similar text, those that agree with the most others on the rise come first.
    """
    links = [
        _Link(
            each,
            index,
            _rise(each.box, line.box) / (sample - each.sample),
            _similarity(_letters(each.best), _letters(line)),
        )
        for each in active
        for index, line in enumerate(lines)
        if each.may_continue(line, sample)
    ]
    similar = [link for link in links if link.similarity >= _MIN_SIMILARITY]

    def agree(link: _Link, rise: float) -> bool:
        return abs(link.rise - rise) <= lines[link.line].box.height / 2

    def is_free(link: _Link) -> bool:
        return link.line not in matched and link.earlier not in matched.values()

    matched: dict[int, _OpenTrack] = {}
    scrolls = False
    while similar:
        best = _best_supported(similar, lines)
        together = [link for link in similar if agree(link, best.rise)]
        rise = median(link.rise for link in together)
        if not agree(best, 0):
            if scrolls:  # Only one thing scrolls, so these are repeated words, not movement.
                similar = [link for link in similar if link not in together]
                continue
            scrolls = True
            # A line cut off by the picture's edge is misread, so match it by position alone.
            together += [link for link in links if agree(link, rise) and _cut_off(link, lines)]
        for link in sorted(together, key=lambda link: -link.similarity):
            if is_free(link):
                matched[link.line] = link.earlier
        similar = list(filter(is_free, similar))
    return matched


def _best_supported(links: Sequence[_Link], lines: Sequence[Line]) -> _Link:
    """The link that the most others agree with. A tie goes to the one that moves least."""
    links = sorted(links, key=lambda link: link.rise)
    rises = [link.rise for link in links]
    totals = [0, *accumulate(link.similarity for link in links)]

    def support(link: _Link) -> float:
        slack = lines[link.line].box.height / 2
        low, high = bisect_left(rises, link.rise - slack), bisect_right(rises, link.rise + slack)
        return round(totals[high] - totals[low], 3)

    return max(links, key=lambda link: (support(link), -abs(link.rise)))


def _cut_off(link: _Link, lines: Sequence[Line]) -> bool:
    return link.earlier.best.clipped or lines[link.line].clipped


def _rise(earlier: Box, later: Box) -> float:
    """How far a box moved up, measured at those of its edges that are inside the picture."""
    if earlier.bottom > 1 - _EDGE_MARGIN:
        return earlier.top - later.top
    if later.top < _EDGE_MARGIN:
        return earlier.bottom - later.bottom
    return (earlier.top + earlier.bottom - later.top - later.bottom) / 2


def _stands(earlier: Box, later: Box) -> bool:
    return abs(_rise(earlier, later)) < later.height / 2


def _shared_letters(part: Line, whole: Line) -> int:
    matcher = SequenceMatcher(None, _letters(part), _letters(whole), autojunk=False)
    return sum(block.size for block in matcher.get_matching_blocks())


@lru_cache(8192)  # Lines that are carried along meet again in each frame.
def _similarity(one: str, other: str) -> float:
    matcher = SequenceMatcher(None, one, other)
    return matcher.ratio() if matcher.quick_ratio() >= _MIN_SIMILARITY else 0


@lru_cache(1024)
def _letters(line: Line) -> str:
    return "".join(filter(str.isalnum, line.text.casefold()))


def _split_at_new_text(track: LineTrack) -> Iterator[LineTrack]:
    """Split a still line's track where its text changes for good, as "Part 1" to "Part 2"."""
    read = {t: line for t, line in track.sightings.items() if not isinstance(line, CarriedLine)}
    times, lines = list(read), list(read.values())
    texts = [_letters(line) for line in lines]
    last = {text: index for index, text in enumerate(texts)}
    starts, reach = [min(track.sightings)], 0
    for at in range(1, len(lines) - 1):
        reach = max(reach, last[texts[at - 1]])
        steady = at >= 2 and texts[at - 2] == texts[at - 1] and texts[at] == texts[at + 1]
        if steady and _stands(lines[at - 1].box, lines[at].box) and reach < at:
            starts.append(times[at])
    for start, end in pairwise([*starts, max(track.sightings) + 1]):
        yield LineTrack({t: line for t, line in track.sightings.items() if start <= t < end})


def _without_fragments(tracks: list[LineTrack]) -> list[LineTrack]:
    """Drop fragments, which occur when the detector splits a line or someone walks past it."""
    by_end = sorted(tracks, key=lambda track: max(track.sightings))
    ends = [max(track.sightings) for track in by_end]
    longest = max((max(track.sightings) - min(track.sightings) for track in tracks), default=0)

    def is_fragment(track: LineTrack) -> bool:
        first, last = min(track.sightings), max(track.sightings)
        around = by_end[bisect_left(ends, last) : bisect_right(ends, first + longest)]
        return any(min(line.sightings) <= first and _contains(line, track) for line in around)

    return [track for track in tracks if not is_fragment(track)]


def _contains(whole: LineTrack, fragment: LineTrack) -> bool:
    """Whether `whole` is where `fragment` first appears, at that time, and includes its text."""
    time, (box, _, _) = next(iter(fragment.sightings.items()))
    edges = zip(*(line.box for line in whole.sightings.values()), strict=True)
    place = Box(*(float(np.interp(time, list(whole.sightings), edge)) for edge in edges))
    if not box.is_within(place):
        return False
    part, line = fragment.reading, whole.reading
    letters = len(_letters(part))
    is_shorter = letters < len(_letters(line))
    return is_shorter and _shared_letters(part, line) >= _MIN_SIMILARITY * letters


def _is_credible(track: LineTrack) -> bool:
    line = track.reading
    letters, very_sure = len(_letters(line)), line.confidence >= _MIN_CONFIDENCE_ONCE
    if sum(other.text == line.text for other in track.sightings.values()) > 1:
        return very_sure or (letters > 1 and line.confidence >= _MIN_CONFIDENCE)
    return very_sure and letters >= _MIN_LETTERS_ONCE and not line.clipped
