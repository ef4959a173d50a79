"""Reads lines of credits into pairs of a role and a name."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import mean
from typing import NamedTuple

from tailslate.lettering.lines import Box
from tailslate.lettering.wording import Wording, wording
from tailslate.pipelines.text.tracks import Track

# The most space between a name and the role above it, and between two names of one list, in
# heights of a line.
_BELOW_ROLE = 1.5
_BELOW_NAME = 0.8

Boxes = Mapping[Track, Box]


class Credit(NamedTuple):
    role: Track
    name: Track


def credits(tracks: Sequence[Track]) -> Iterator[Credit]:
    """Each name that stands right of a role or below one, or below a name that does."""
    texts = {track: track.reading.text for track in tracks}
    kinds = {track: wording(text) for track, text in texts.items()}
    shown: dict[int, dict[Track, Box]] = defaultdict(dict)
    for track in tracks:
        for time, line in track.whole.items():
            shown[time][track] = line.box

    role_of: dict[Track, Track] = {}
    for _, boxes in sorted(shown.items()):
        known = {track for track in boxes if kinds[track] == Wording.ROLE}
        roles = _by_case(known, {track: texts[track].isupper() for track in boxes})
        lefts = {track: left for track, box in boxes.items() if (left := _left_of(box, boxes))}
        if roles.intersection(lefts.values()):  # The rest of their column are roles, or parts.
            roles |= set(lefts.values()) - role_of.keys()
        for track, box in sorted(boxes.items(), key=lambda item: item[1].top):
            nameless = kinds[track] in {Wording.SENTENCE, Wording.PHRASE}
            if nameless or track in roles or track in role_of or track in role_of.values():
                continue
            if lefts.get(track) in roles:
                role_of[track] = lefts[track]
            elif above := _above(box, boxes):
                space = (box.top - boxes[above].bottom) / box.height
                if above in roles and space < _BELOW_ROLE:
                    role_of[track] = above
                elif above in role_of and space < _BELOW_NAME:
                    role_of[track] = role_of[above]
    return (Credit(role, name) for name, role in role_of.items())


def _by_case(known: set[Track], capitals: Mapping[Track, bool]) -> set[Track]:
    """The roles on the screen. Where either they or the names are in capitals, that tells best."""
    others = capitals.keys() - known
    if not (known and others):
        return known
    case = mean(capitals[track] for track in known) > 0.5
    if mean(capitals[track] == case for track in others) >= 0.5:
        return known
    return {track for track in capitals if capitals[track] == case}


def _left_of(box: Box, boxes: Boxes) -> Track | None:
    middle = (box.top + box.bottom) / 2
    row = [
        track
        for track, other in boxes.items()
        if other.top < middle < other.bottom and other.left < box.left
    ]
    return max(row, key=lambda track: boxes[track].left, default=None)


def _above(box: Box, boxes: Boxes) -> Track | None:
    column = [
        track
        for track, other in boxes.items()
        if other.left < box.right
        and box.left < other.right
        and other.top + other.height / 2 < box.top
    ]
    return max(column, key=lambda track: boxes[track].top, default=None)
