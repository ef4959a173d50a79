"""The sequence model: a linear chain of four states, decoded with the Viterbi recursions.

All scores are log odds against "story until the end". A path's score is the sum of what each frame
gives its state and what each change of state costs.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

import numpy as np

from tailslate.pipelines.credits.evidence import Evidence, Link, Shows
from tailslate.pipelines.credits.weights import Vector

# Story comes before any credits, and a scene after some. Credits are on flat ground or over a
# picture. They differ in what a picture with no lettering means: a scene, or only a pause.
STORY, ON_FLAT, OVER_PICTURE, SCENE = range(4)
_CREDITS = [ON_FLAT, OVER_PICTURE]

# Skipping story is the worse error, so lettering must beat even odds by this much.
_CAUTION = 0.35
# No frame is surer than this, whatever its features add up to.
MOST_ODDS = 4.0

# Cards below these odds, for longer than this in a row, are an epilogue and not legal notices.
_PROSE_ODDS, _LONGEST_NOTICES_S = -1.0, 20

# Costs for each second.
_NOTHING_IN_CREDITS = 0.15
_PICTURE_IN_FLAT_CREDITS = 6.0
_PAUSE_OVER_PICTURE = 1.2
_WRONG_GROUND = 0.5
_NOTICE_IN_CREDITS = 0.2  # The most that a card costs, since credits hold notices and logos too.
_CARD_IN_SCENE = 1.6
_SCENE = 0.1  # So a block needs more evidence the more story follows it.
_SPEECH_IN_CREDITS = 10.0  # More than any lettering gives.

# Costs for each change of state.
_BEGIN = 4.0  # About two seconds of plain credits.
_CHANGE_GROUND = 4.0
_END_ON_CUT = 1.5
_END_WITHIN_SHOT = 7.0  # A backdrop may outlast its lettering by some seconds.
_SPLIT_LETTERING = 4.0  # A card or a roll is seldom part story and part credits.
# A chapter named for credits takes this off the cost of beginning them there.
_CHAPTER_HINT = 3.0


def margins(frames: Sequence[Evidence], hinted: Collection[int] = ()) -> Vector:
    """For each frame, by how much the best path with credits there beats the best without.

    So the best path of all has credits where the margin is positive. `hinted` are the indices of
    the frames at which a chapter says that credits begin.
    """
    gains = np.array([*map(_gains, frames, _in_long_prose(frames))]).reshape(-1, 4)
    steps = [
        _steps(frames[index - 1] if index else None, frame, index in hinted)
        for index, frame in enumerate(frames)
    ]
    forward, backward = np.zeros_like(gains), np.zeros_like(gains)
    best = np.array([0, -np.inf, -np.inf, -np.inf])
    for index, step in enumerate(steps):
        forward[index] = best = (best[:, None] + step).max(axis=0) + gains[index]
    for index in reversed(range(1, len(frames))):
        backward[index - 1] = (steps[index] + gains[index] + backward[index]).max(axis=1)
    through = forward + backward
    difference: Vector = through[:, _CREDITS].max(axis=1) - through[:, [STORY, SCENE]].max(axis=1)
    return difference


def _in_long_prose(frames: Sequence[Evidence]) -> Iterator[bool]:
    """For each frame, whether it is among cards that go on for too long to be notices."""

    def is_prose(frame: Evidence) -> bool:
        return frame.shows == Shows.CARD and frame.odds < _PROSE_ODDS

    for _, group in groupby(frames, lambda f: is_prose(f) or f.shows == Shows.NOTHING):
        stretch = list(group)
        too_long = sum(f.seconds for f in stretch if is_prose(f)) > _LONGEST_NOTICES_S
        yield from [too_long] * len(stretch)


def _gains(frame: Evidence, in_long_prose: bool) -> Vector:
    gains = np.array([0, 0, 0, -_SCENE * frame.seconds])
    odds = float(np.clip(frame.odds, -MOST_ODDS, MOST_ODDS)) - _CAUTION
    match frame.shows:
        case Shows.NOTHING:
            gains[_CREDITS] = -_NOTHING_IN_CREDITS * frame.seconds
        case Shows.PICTURE:
            gains[ON_FLAT] = -_PICTURE_IN_FLAT_CREDITS * frame.seconds
            gains[OVER_PICTURE] = -_PAUSE_OVER_PICTURE * frame.seconds
        case Shows.CARD if not in_long_prose:
            gains[_CREDITS] = max(odds, -_NOTICE_IN_CREDITS) * frame.weight_s
            gains[SCENE] -= _CARD_IN_SCENE * frame.weight_s
        case Shows.CARD | Shows.OVERLAY:
            gains[_CREDITS] = odds * frame.weight_s
    if frame.lettered:
        gains[OVER_PICTURE if frame.flat else ON_FLAT] -= _WRONG_GROUND * frame.weight_s
    gains[_CREDITS] -= _SPEECH_IN_CREDITS * frame.speech_s
    return gains


def _steps(before: Evidence | None, frame: Evidence, hinted: bool) -> Vector:
    """The scores for going from each state (rows) to each state (columns) at a frame."""
    split = _SPLIT_LETTERING * (frame.link == Link.LETTERING)
    begin = _BEGIN + split - _CHAPTER_HINT * hinted
    blank = frame.shows == Shows.NOTHING or (before is not None and before.shows == Shows.NOTHING)
    on_cut = 0 if blank else _END_ON_CUT
    end_flat, end_over = on_cut + split, on_cut if frame.link == Link.NONE else _END_WITHIN_SHOT
    never = np.inf
    return -np.array([
        [0, begin, begin, never],
        [never, 0, _CHANGE_GROUND, end_flat],
        [never, _CHANGE_GROUND, 0, end_over],
        [never, begin, begin, 0],
    ])  # fmt: skip
