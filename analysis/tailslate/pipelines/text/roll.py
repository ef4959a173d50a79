"""Reads lines of credits into pairs of a role and a name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tailslate.pipelines.credits.wording import Wording, wording
from tailslate.pipelines.lettering import Box
from tailslate.pipelines.text.tracks import Track

# A name belongs to the line above it if the space between is less than this many lines' heights.
_MOST_LINES_APART = 1.5


class Credit(NamedTuple):
    role: Track
    name: Track


def credits(tracks: Sequence[Track]) -> Iterator[Credit]:
    """Each name that stands beside or below a role, or below a name that does.

    A name is judged when it first shows whole: in a roll, its role is then on the screen too.
    """
    kinds = {track: wording(track.reading.text) for track in tracks}
    shown: dict[int, dict[Track, Box]] = defaultdict(dict)
    for track in tracks:
        for time, line in track.whole.items():
            shown[time][track] = line.box

    roles: dict[Track, Track] = {}
    for _, boxes in sorted(shown.items()):
        rows = {track: _left_of(box, boxes) for track, box in boxes.items()}
        # Where known roles head a column, the rest of it are roles too, or the parts in a cast.
        table = any(left and kinds[left] == Wording.ROLE for left in rows.values())
        for track, box in sorted(boxes.items(), key=lambda item: item[1].top):
            if track in roles or kinds[track] not in {Wording.NAME, Wording.UNKNOWN}:
                continue
            if (
                (left := rows[track])
                and left not in roles
                and (table or kinds[left] == Wording.ROLE)
            ):
                roles[track] = left
            elif track not in rows.values() and (above := _above(box, boxes)):
                if kinds[above] == Wording.ROLE:
                    roles[track] = above
                elif above in roles:
                    roles[track] = roles[above]
    return (Credit(role, name) for name, role in roles.items())


def _left_of(box: Box, boxes: dict[Track, Box]) -> Track | None:
    middle = (box.top + box.bottom) / 2
    row = [
        t
        for t, other in boxes.items()
        if other.top < middle < other.bottom and other.left < box.left
    ]
    return max(row, key=lambda track: boxes[track].left, default=None)


def _above(box: Box, boxes: dict[Track, Box]) -> Track | None:
    column = [
        track
        for track, other in boxes.items()
        if other.left < box.right
        and box.left < other.right
        and other.top + other.height / 2 < box.top
        and box.top - other.bottom < _MOST_LINES_APART * box.height
    ]
    return max(column, key=lambda track: boxes[track].top, default=None)
