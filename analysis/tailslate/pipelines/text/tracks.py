"""Follows lines of text from one sampled frame to the next, as they stand or scroll."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from tailslate.lettering.lines import Box

# Two readings that agree this far may be of one line.
_ALIKE = 0.75
# A line is kept over this many samples in which it is missed.
_MOST_MISSES = 1
# A box this near the top or the bottom, as a share of the picture, may hold only part of its line.
_EDGE = 0.004
# A line that is read only once must be read this surely, and have this many characters.
# The detector takes leaves and windows for lettering, but seldom the same twice.
_SURE_ONCE = 0.9
_SHORTEST_ONCE = 3
_SURE = 0.8


class Line(NamedTuple):
    box: Box
    text: str
    confidence: float

    @property
    def clipped(self) -> bool:
        return self.box.top < _EDGE or self.box.bottom > 1 - _EDGE


@dataclass(eq=False)
class Track:
    """One appearance of a line."""

    sightings: dict[int, Line]

    @property
    def whole(self) -> dict[int, Line]:
        """The sightings of all of the line, if there are any."""
        return {t: line for t, line in self.sightings.items() if not line.clipped} or self.sightings

    @property
    def reading(self) -> Line:
        """The first sighting of the text that has the most confidence behind it."""
        votes: dict[str, float] = defaultdict(float)
        for line in self.whole.values():
            votes[line.text] += line.confidence
        return max(self.whole.values(), key=lambda line: votes[line.text])


def follow(frames: Mapping[int, Sequence[Line]], every: int) -> list[Track]:
    """The lines that were seen in frames `every` ticks apart, in order of appearance."""
    tracks: list[Track] = []
    live: list[_Live] = []
    for time, lines in frames.items():
        cell = time // every
        live = [each for each in live if cell - each.cell <= _MOST_MISSES + 1]
        matched = _match(live, lines, cell)
        for place, line in enumerate(lines):
            if each := matched.get(place):
                each.track.sightings[time] = line
                each.cell, each.box = cell, line.box
                each.best = max(
                    each.best, line, key=lambda seen: (not seen.clipped, seen.confidence)
                )
            else:
                tracks.append(Track({time: line}))
                live.append(_Live(tracks[-1], cell, line.box, line))
    return _without_pieces([part for track in tracks for part in _divide(track) if _credible(part)])


@dataclass(eq=False)
class _Live:
    track: Track
    cell: int
    box: Box
    best: Line


class _Link(NamedTuple):
    """A line taken for one seen earlier."""

    earlier: _Live
    place: int
    rise: float
    """How far up it would have moved for each sample, as a share of the picture."""
    likeness: float


def _match(live: Sequence[_Live], lines: Sequence[Line], cell: int) -> dict[int, _Live]:
    """Which earlier line each line is, by its place.

    A roll repeats its words, so the text cannot decide. Its lines move as one, so of the links
    that the text allows, those are taken first that agree with the most others on the movement.
    """
    links = [
        _Link(
            each, place, _rise(each.box, line.box) / (cell - each.cell), _likeness(each.best, line)
        )
        for each in live
        for place, line in enumerate(lines)
        if each.box.left < line.box.right and line.box.left < each.box.right
    ]
    alike = [link for link in links if link.likeness >= _ALIKE]

    def agree(link: _Link, rise: float) -> bool:
        return abs(link.rise - rise) <= lines[link.place].box.height / 2

    matched: dict[int, _Live] = {}
    scrolls = False
    while alike:
        best = _best_supported(alike, lines)
        together = [link for link in alike if agree(link, best.rise)]
        rise = median(link.rise for link in together)
        if not agree(best, 0):
            if scrolls:  # A picture has one roll. This is a word that left and another that came.
                alike = [link for link in alike if link not in together]
                continue
            scrolls = True
            # In a roll the place alone tells a line that is cut off, and so misread.
            together += [link for link in links if agree(link, rise) and _cut_off(link, lines)]
        for link in sorted(together, key=lambda link: -link.likeness):
            if link.place not in matched and link.earlier not in matched.values():
                matched[link.place] = link.earlier
        alike = [
            link
            for link in alike
            if link.place not in matched and link.earlier not in matched.values()
        ]
    return matched


def _best_supported(links: Sequence[_Link], lines: Sequence[Line]) -> _Link:
    """The link that the most others agree with. Between equals, the one that moves least."""
    links = sorted(links, key=lambda link: link.rise)
    rises = [link.rise for link in links]
    totals = [0, *accumulate(link.likeness for link in links)]

    def support(link: _Link) -> float:
        slack = lines[link.place].box.height / 2
        low, high = bisect_left(rises, link.rise - slack), bisect_right(rises, link.rise + slack)
        return round(totals[high] - totals[low], 3)

    return max(links, key=lambda link: (support(link), -abs(link.rise)))


def _cut_off(link: _Link, lines: Sequence[Line]) -> bool:
    return link.earlier.best.clipped or lines[link.place].clipped


def _rise(earlier: Box, later: Box) -> float:
    """By the edges that the picture's own do not cut off."""
    if earlier.bottom > 1 - _EDGE:
        return earlier.top - later.top
    if later.top < _EDGE:
        return earlier.bottom - later.bottom
    return (earlier.top + earlier.bottom - later.top - later.bottom) / 2


def _likeness(one: Line, other: Line) -> float:
    matcher = SequenceMatcher(None, _letters(one), _letters(other))
    return matcher.ratio() if matcher.quick_ratio() >= _ALIKE else 0


def _letters(line: Line) -> str:
    return "".join(filter(str.isalnum, line.text.casefold()))


def _divide(track: Track) -> Iterator[Track]:
    """Part a standing line where it steadily says something new, as "Part 1" becomes "Part 2"."""
    times, lines = list(track.sightings), list(track.sightings.values())
    texts = [_letters(line) for line in lines]
    last = {text: place for place, text in enumerate(texts)}
    starts, reach = [0], 0
    for at in range(1, len(lines) - 1):
        reach = max(reach, last[texts[at - 1]])
        steady = at >= 2 and texts[at - 2] == texts[at - 1] and texts[at] == texts[at + 1]
        stands = abs(_rise(lines[at - 1].box, lines[at].box)) < lines[at].box.height / 2
        if steady and stands and reach < at:
            starts.append(at)
    for start, end in pairwise([*starts, len(lines)]):
        yield Track(dict(zip(times[start:end], lines[start:end], strict=True)))


def _without_pieces(tracks: list[Track]) -> list[Track]:
    """The detector now and then breaks a long line, or a figure passes in front of it."""
    by_end = sorted(tracks, key=lambda track: max(track.sightings))
    ends = [max(track.sightings) for track in by_end]
    longest = max((max(track.sightings) - min(track.sightings) for track in tracks), default=0)

    def is_piece(track: Track) -> bool:
        first, last = min(track.sightings), max(track.sightings)
        around = by_end[bisect_left(ends, last) : bisect_right(ends, first + longest)]
        return any(min(line.sightings) <= first and _holds(line, track) for line in around)

    return [track for track in tracks if not is_piece(track)]


def _holds(whole: Track, piece: Track) -> bool:
    """Whether a line would be at a shorter one's place when that first shows, and has its text."""
    time, (box, _, _) = next(iter(piece.sightings.items()))
    edges = zip(*(line.box for line in whole.sightings.values()), strict=True)
    left, top, right, bottom = (np.interp(time, list(whole.sightings), edge) for edge in edges)
    if not (top < (box.top + box.bottom) / 2 < bottom and left < box.right and box.left < right):
        return False
    part, letters = _letters(piece.reading), _letters(whole.reading)
    blocks = SequenceMatcher(None, part, letters, autojunk=False).get_matching_blocks()
    return len(part) < len(letters) and sum(block.size for block in blocks) >= _ALIKE * len(part)


def _credible(track: Track) -> bool:
    line = track.reading
    if sum(other.text == line.text for other in track.sightings.values()) > 1:
        return line.confidence >= _SURE and (
            len(_letters(line)) > 1 or line.confidence >= _SURE_ONCE
        )
    return (
        line.confidence >= _SURE_ONCE and len(_letters(line)) >= _SHORTEST_ONCE and not line.clipped
    )
