"""Whether two frames show the same lettering: by its words where they were read, else its place."""

from difflib import SequenceMatcher

from tailslate.pipelines.credits.evidence import Evidence

# Two readings of one line differ in a letter or two.
_SAME_TEXT = 0.75
_SAME_PLACE = 0.85
# Fewer letters than this are a misreading as often as not.
_LETTERS = 6


def alike(one: Evidence, other: Evidence) -> bool:
    """Whether most of one frame's lines are in the other."""
    if _legible(one) and _legible(other):
        return _share_read(one, other) > 0.5
    return _share_placed(one, other) > 0.5


def continues(frame: Evidence, credit: Evidence) -> bool:
    """Whether a frame shows a credit's whole card, or lines of it that have rolled elsewhere.

    Some of its lines in the same place would not do: a channel's logo is such a line.
    """
    if not frame.boxes or frame.bare != credit.bare:
        return False
    placed = _share_placed(frame, credit)
    if not (_legible(frame) and _legible(credit)):
        return placed == 1 and len(frame.boxes) == len(credit.boxes)
    rolled = placed == 0
    return _share_read(frame, credit) > 0.5 and (rolled or len(frame.boxes) == len(credit.boxes))


def _legible(frame: Evidence) -> bool:
    return sum(map(len, frame.texts)) >= _LETTERS


def _share_read(one: Evidence, other: Evidence) -> float:
    found = [
        any(
            text in known or SequenceMatcher(None, text, known).ratio() > _SAME_TEXT
            for known in other.texts
        )
        for text in one.texts
    ]
    return sum(found) / len(found)


def _share_placed(one: Evidence, other: Evidence) -> float:
    found = [any(box.overlap(known) > _SAME_PLACE for known in other.boxes) for box in one.boxes]
    return sum(found) / max(1, len(found))
