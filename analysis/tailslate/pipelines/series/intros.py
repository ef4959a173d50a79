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

    def proposal(episode: int) -> Intro | None:
        pieces = [
            (other, here)
            for other, stretches in sharing[episode].items()
            for here, there in stretches
            if here.length_s >= _SHORTEST_S
            and near_start(episode, here)
            and near_start(other, there)
        ]
        return _best(pieces)

    proposals = [proposal(episode) for episode in range(len(sharing))]

    def confirmed(episode: int) -> Intro | None:
        """Only what the other episode takes for its intro too, so a flashback is not one."""
        pieces = [
            (other, here)
            for other, stretches in sharing[episode].items()
            for here, there in stretches
            if (theirs := proposals[other])
            and theirs.stretch.overlap_s(there) > 0.8 * there.length_s
            and _may_be_intro(here, durations_s[episode], _KNOWN_FOLLOWED_BY_S)
        ]
        best = _best(pieces)
        return best if best and best.stretch.length_s >= _SHORTEST_CUT_DOWN_S else None

    intros = [confirmed(episode) for episode in range(len(sharing))]
    # An episode that lacks the intro may have proposed a flashback, and so misled its source.
    proposals = [
        intro if intro and _agree(intro, own) else None
        for intro, own in zip(intros, proposals, strict=True)
    ]
    return [confirmed(episode) for episode in range(len(sharing))]


def _agree(intro: Intro, proposal: Intro | None) -> bool:
    return proposal is not None and intro.stretch.overlap_s(proposal.stretch) > 0


def _may_be_intro(stretch: Stretch, duration_s: float, followed_by_s: float) -> bool:
    early = stretch.start_s <= LATEST_START_S and stretch.end_s <= duration_s - followed_by_s
    return early and stretch.length_s <= LONGEST_S


def _best(pieces: Sequence[tuple[int, Stretch]]) -> Intro | None:
    """Join the pieces that touch, and take the stretch with the most shared time."""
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
    whole, members = max(groups, key=lambda group: sum(piece.length_s for _, piece in group[1]))
    return Intro(whole, len({other for other, _ in members}))
