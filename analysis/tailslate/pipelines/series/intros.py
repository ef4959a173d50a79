"""Picks each episode's intro from the stretches that it shares with others."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tailslate.pipelines.series.alignment import Shared
from tailslate.pipelines.series.episode import Stretch

LATEST_START_S = 21 * 60
LONGEST_S = 180

# Anything shorter may be a logo, a stock shot or one clip of a recap.
_SHORTEST_S = 8
# But what is known as another episode's intro may be cut down to this.
_SHORTEST_CUT_DOWN_S = 4
# An ending is followed by little. An intro is followed by this long, or this share of the episode.
_FOLLOWED_BY_S, _FOLLOWED_BY_SHARE = 240, 0.3
# What is known as another episode's intro needs only this much after it.
_KNOWN_FOLLOWED_BY_S = 20
# Pieces that are this near each other are one intro.
_JOIN_S = 0.5
# A piece belongs to an intro that covers this share of it.
_WITHIN_SHARE = 0.8

Sharing = Sequence[Mapping[int, Sequence[Shared]]]
"""For each episode, the stretches that it shares with each of its neighbours."""


class Intro(NamedTuple):
    stretch: Stretch
    witnesses: int
    """How many other episodes have it."""


def find_intros(durations_s: Sequence[float], sharing: Sharing) -> list[Intro | None]:
    def near_start(episode: int, stretch: Stretch) -> bool:
        after_s = min(_FOLLOWED_BY_S, _FOLLOWED_BY_SHARE * durations_s[episode])
        return _may_be_intro(stretch, durations_s[episode], after_s)

    def opens(episode: int, here: Stretch, other: int, there: Stretch) -> bool:
        """Whether it is near this episode's start, and might follow a cold open in the other."""
        if not near_start(episode, here):
            return False
        if other == episode - 1:  # An episode may begin with the last scene of the one before.
            return near_start(other, there)
        return _may_be_intro(there, durations_s[other], _KNOWN_FOLLOWED_BY_S)

    def proposal(episode: int) -> Intro | None:
        pieces = [
            (other, here)
            for other, stretches in sharing[episode].items()
            for here, there in stretches
            if here.length_s >= _SHORTEST_S
            and (opens(episode, here, other, there) or opens(other, there, episode, here))
        ]
        return _best(pieces, durations_s[episode])

    def confirmed(episode: int, proposals: Sequence[Intro | None]) -> Intro | None:
        """Only what the other episode takes for its intro too, so a flashback is not one."""
        pieces = [
            (other, here)
            for other, stretches in sharing[episode].items()
            for here, there in stretches
            if (theirs := proposals[other])
            and theirs.stretch.overlap_s(there) > _WITHIN_SHARE * there.length_s
            and _may_be_intro(here, durations_s[episode], _KNOWN_FOLLOWED_BY_S)
        ]
        best = _best(pieces, durations_s[episode])
        return best if best and best.stretch.length_s >= _SHORTEST_CUT_DOWN_S else None

    numbers = range(len(sharing))
    proposed = [proposal(episode) for episode in numbers]
    # Twice, since an episode that lacks the intro may propose a flashback, and mislead its source.
    upheld = [
        intro if intro and own and intro.stretch.overlap_s(own.stretch) else None
        for episode, own in enumerate(proposed)
        for intro in [confirmed(episode, proposed)]
    ]
    return [confirmed(episode, upheld) for episode in numbers]


def _may_be_intro(stretch: Stretch, duration_s: float, followed_by_s: float) -> bool:
    early = stretch.start_s <= LATEST_START_S and stretch.end_s <= duration_s - followed_by_s
    return early and stretch.length_s <= LONGEST_S


def _best(pieces: Sequence[tuple[int, Stretch]], duration_s: float) -> Intro | None:
    """Join the pieces that touch, and take the most shared time. An early stretch counts more."""
    groups: list[tuple[Stretch, list[tuple[int, Stretch]]]] = []
    for other, piece in sorted(pieces, key=lambda each: each[1]):
        if groups and piece.start_s <= groups[-1][0].end_s + _JOIN_S:
            whole, members = groups.pop()
            joined = Stretch(whole.start_s, max(whole.end_s, piece.end_s))
            groups.append((joined, [*members, (other, piece)]))
        else:
            groups.append((piece, [(other, piece)]))
    if not groups:
        return None
    whole, members = max(
        groups,
        key=lambda group: sum(p.length_s for _, p in group[1]) * (duration_s - group[0].start_s),
    )
    return Intro(whole, len({other for other, _ in members}))
