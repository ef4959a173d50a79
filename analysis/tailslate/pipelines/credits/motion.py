"""How the lettering of one frame relates to that of the next. This holds in any language."""

from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from tailslate.lettering.lines import Box

# How far the detector's box for one line wanders between frames, as a share of the picture.
_JITTER = 0.015
# Two readings of one line share at least this much of the shorter, which has a few letters.
_SAME_TEXT = 0.7
_FEWEST_LETTERS = 5
# A name may come twice in a roll, so a match of words alone counts for less than a whole line.
_WORDS_ALONE = 0.8
# Cards in one style have their tops, or their middles, within this share of the height.
_SAME_LEVEL = 0.15


class Lettering(NamedTuple):
    boxes: tuple[Box, ...]
    texts: tuple[str, ...]
    """One for each box. Empty where it was not read."""


@lru_cache(4096)  # Each round of the search compares nearly the same pairs of frames.
def rise(before: Lettering, after: Lettering) -> float | None:
    """How far the same lines have moved up, as a share of the height: 0 if they stand.

    None if the frames show different lettering. Lines are paired by their words, or else by their
    left and right edges, and most of those that are in both frames must agree on one shift.
    """
    pairs = [
        (index, (a.top + a.bottom - b.top - b.bottom) / 2, bool(read), _same_outline(a, b))
        for index, (a, a_text) in enumerate(zip(*before, strict=True))
        for b, b_text in zip(*after, strict=True)
        if (read := _same_words(a_text, b_text)) or (read is None and _same_outline(a, b))
    ]
    best, best_share = None, 0.5
    for shift in sorted({moved for _, moved, *_ in pairs if moved > -_JITTER}, key=abs):
        votes: dict[int, float] = {}
        for index, moved, read, outline in pairs:
            # In perspective a line shrinks and slows as it rises, but its words still identify it.
            if abs(moved - shift) < _JITTER + (read and not outline) * shift / 2:
                votes[index] = max(votes.get(index, 0), 1 if outline else _WORDS_ALONE)
        staying = sum(box.top > shift - _JITTER for box in before.boxes)
        arrived = sum(box.bottom < 1 - shift + _JITTER for box in after.boxes)
        # A card may gain lines as it fades in, but two frames that share only a logo differ.
        expected = max(1, min(staying, arrived), max(staying, arrived) / 2)
        if (share := sum(votes.values()) / expected) > best_share:
            best, best_share = shift if shift > _JITTER else 0, share
    return best


def same_style(one: Lettering, other: Lettering) -> bool:
    """Whether two cards are set alike: in type of one size, at one place, aligned one way."""
    left, top, right, bottom = (a - b for a, b in zip(_extent(one), _extent(other), strict=True))
    aligned = min(abs(left), abs(right), abs(left + right) / 2) < 2 * _JITTER
    level = min(abs(top), abs(top + bottom) / 2) < _SAME_LEVEL
    largest = (max(each.boxes, key=lambda box: box.height) for each in (one, other))
    return aligned and level and _similar_height(*largest)


def _extent(lettering: Lettering) -> Box:
    lefts, tops, rights, bottoms = zip(*lettering.boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _same_words(one: str, other: str) -> bool | None:
    """None where either is too little to tell by."""
    if (letters := min(len(one), len(other))) < _FEWEST_LETTERS:
        return None
    shared = SequenceMatcher(None, one, other).get_matching_blocks()
    return sum(block.size for block in shared if block.size > 1) > _SAME_TEXT * letters


def _same_outline(a: Box, b: Box) -> bool:
    if abs(a.left - b.left) > _JITTER or abs(a.right - b.right) > _JITTER:
        return False
    cut_off = a.bottom > 1 - _JITTER or b.top < _JITTER
    return cut_off or _similar_height(a, b)


def _similar_height(a: Box, b: Box) -> bool:
    return max(a.height, b.height) < 1.5 * min(a.height, b.height)
