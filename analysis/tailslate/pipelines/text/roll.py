"""Pairs each name in the credits with its role, by their layout."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import mean

from tailslate.lettering.lines import Box
from tailslate.lettering.wording import Wording, wording
from tailslate.pipelines.text.tracks import LineTrack

# The widest gap, in line heights, between a name and the role above it, or the name above it.
_MAX_GAP_BELOW_ROLE = 1.5
_MAX_GAP_BELOW_NAME = 0.8

Boxes = Mapping[LineTrack, Box]


def credits(tracks: Sequence[LineTrack]) -> Iterator[tuple[LineTrack, LineTrack]]:
    """Pairs of a role and a name that is to its right, below it, or below another of its names."""
    texts = {track: track.reading.text for track in tracks}
    kinds = {track: wording(text) for track, text in texts.items()}
    shown: dict[int, dict[LineTrack, Box]] = defaultdict(dict)
    for track in tracks:
        for time, line in track.unclipped.items():
            shown[time][track] = line.box

    role_of: dict[LineTrack, LineTrack] = {}
    for _, boxes in sorted(shown.items()):
        known = {track for track in boxes if kinds[track] == Wording.ROLE}
        roles = _roles_by_case(known, {track: texts[track].isupper() for track in boxes})
        lefts = {track: left for track, box in boxes.items() if (left := _left_of(box, boxes))}
        if roles.intersection(lefts.values()):  # Then the whole left column is roles.
            roles |= set(lefts.values()) - role_of.keys()
        for track, box in sorted(boxes.items(), key=lambda item: item[1].top):
            not_a_name = kinds[track] in {Wording.SENTENCE, Wording.PHRASE}
            if not_a_name or track in roles or track in role_of.values():
                continue
            if lefts.get(track) in roles:  # It may have come into view later than the name.
                role_of[track] = lefts[track]
            elif track not in role_of and (above := _above(box, boxes)):
                space = (box.top - boxes[above].bottom) / box.height
                if above in roles and space < _MAX_GAP_BELOW_ROLE:
                    role_of[track] = above
                elif above in role_of and space < _MAX_GAP_BELOW_NAME:
                    role_of[track] = role_of[above]
    return ((role, name) for name, role in role_of.items())


def _roles_by_case(known: set[LineTrack], capitals: Mapping[LineTrack, bool]) -> set[LineTrack]:
    """The roles on screen. If only roles or only names are in capitals, the case decides."""
    others = capitals.keys() - known
    if not (known and others):
        return known
    case = mean(capitals[track] for track in known) > 0.5
    if mean(capitals[track] == case for track in others) >= 0.5:
        return known
    return {track for track in capitals if capitals[track] == case}


def _left_of(box: Box, boxes: Boxes) -> LineTrack | None:
    middle = (box.top + box.bottom) / 2
    row = [
        track
        for track, other in boxes.items()
        if other.top < middle < other.bottom and other.left < box.left
    ]
    return max(row, key=lambda track: boxes[track].left, default=None)


def _above(box: Box, boxes: Boxes) -> LineTrack | None:
    column = [
        track
        for track, other in boxes.items()
        if other.left < box.right
        and box.left < other.right
        and other.top + other.height / 2 < box.top
    ]
    return max(column, key=lambda track: boxes[track].top, default=None)
