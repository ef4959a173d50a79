"""Decides over the whole timeline which stretches are end credits, and which are scenes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from math import exp

from tailslate import Video
from tailslate.pipelines.credits.evidence import Evidence, Shows

# How long credits may pause. Cards over a picture leave it clear for seconds; elsewhere a picture
# between two cards is a scene, unless it is too short to be one.
_PAUSE_ON_NOTHING_S = 20
_PAUSE_OVER_PICTURE_S = 8
_PAUSE_S = 2.5

# A line takes this long to fade in, or to roll in far enough to be read.
_ENTRY_S = 2.5

# Evidence is log odds times seconds. A block needs two good cards' worth, and more the more story
# follows it, since that is where a title or a caption would be.
_ENOUGH = 10
_MORE_PER_SECOND_AFTER = 0.1
_PAUSE_COST = -1.0
# A frame speaks for no longer than a card lasts, however far off the next one looked at is.
_CARD_S = 4

_SHORTEST_SCENE_S = 1


@dataclass(frozen=True)
class Stretch:
    """The frames from `first` to `last`, by their places in the evidence."""

    first: int
    last: int
    confidence: float


class Timeline:
    def __init__(self, video: Video, frames: Sequence[Evidence]) -> None:
        self.frames = frames
        self._start_s, self._end_s = map(video.seconds, video.span)
        self._at = [video.seconds(frame.time) for frame in frames]
        halfway = [self._start_s, *((a + b) / 2 for a, b in pairwise(self._at)), self._end_s]
        self._lasts = [later - earlier for earlier, later in pairwise(halfway)]
        self.blocks = self._blocks()
        self.scenes = list(self._scenes())

    def _blocks(self) -> list[Stretch]:
        """Work back from the end, for a block counts only if little story is left after it."""
        blocks: list[Stretch] = []
        story_after_s, until = 0.0, len(self.frames)
        for chain in reversed(self._chains()):
            first, last = self._trimmed(chain), chain[-1]
            after_s = story_after_s + self._story_s(last + 1, until)
            enough = _ENOUGH + _MORE_PER_SECOND_AFTER * (after_s - story_after_s)
            opening = after_s > self._at[first] - self._start_s
            confidence = self._confidence(first, last, enough)
            if confidence and not opening:
                first, last = self._widened(first, last, until)
                blocks.insert(0, Stretch(first, last, confidence))
                story_after_s, until = after_s, first
        return blocks

    def _chains(self) -> list[list[int]]:
        """The frames that speak for credits, grouped where nothing like a scene parts them."""
        chains: list[list[int]] = []
        held: int | None = None  # The last lettering that the present chain reaches.
        for place, frame in enumerate(self.frames):
            if frame.shows not in (Shows.LETTERING, Shows.LOGO):
                continue
            joins = held is not None and self._only_a_pause(held, place)
            if frame.odds > 0:
                if not joins:
                    chains.append([])
                chains[-1].append(place)
                held = place
            elif joins:
                held = place
        return chains

    def _only_a_pause(self, before: int, after: int) -> bool:
        between = self.frames[before + 1 : after]
        pause_s = self._at[after] - self._at[before]
        if all(frame.shows == Shows.NOTHING for frame in between):
            return pause_s <= _PAUSE_ON_NOTHING_S or not between
        over_picture = not (self.frames[before].bare or self.frames[after].bare)
        if over_picture and not any(frame.spoken for frame in between):
            return pause_s <= _PAUSE_OVER_PICTURE_S
        return pause_s <= _PAUSE_S

    def _trimmed(self, chain: Sequence[int]) -> int:
        """Where the chain starts, once any opening that speaks against credits is dropped."""
        first = chain[0]
        totals = [0, *accumulate(map(self._evidence, range(first, chain[-1])))]
        return min(chain, key=lambda place: totals[place - first])

    def _evidence(self, place: int) -> float:
        frame = self.frames[place]
        odds = {Shows.NOTHING: 0, Shows.PICTURE: _PAUSE_COST}.get(frame.shows, frame.odds)
        return odds * min(_CARD_S, self._lasts[place])

    def _confidence(self, first: int, last: int, enough: float) -> float:
        """How sure it is that these frames are credits; 0 where that is not sure enough."""
        places = [place for place in range(first, last + 1) if self.frames[place].odds > 0]
        frames = [self.frames[place] for place in places]
        evidence = sum(map(self._evidence, places))
        roles = _cards([frame for frame in frames if frame.role])
        # A sign, a caption or a title may name a role or a person, but does not go on doing so.
        on_bare_ground = any(frame.bare and frame.role for frame in frames)
        if evidence < enough or not (on_bare_ground or _cards(frames) >= 3):
            return 0
        opening = max(self.frames[place].odds for place in places if self._near(first, place))
        return _probability(evidence / enough + min(roles, 3) - 1) * _probability(opening + 1)

    def _near(self, one: int, other: int) -> bool:
        return abs(self._at[one] - self._at[other]) <= _ENTRY_S

    def _widened(self, first: int, last: int, until: int) -> tuple[int, int]:
        """Take in lines on their way in and out, and the notices and logos that close credits."""
        opening, closing = first, last
        while first and self._same_run(first - 1, opening):
            first -= 1
        for place in range(last + 1, until):
            frame = self.frames[place]
            closes = frame.card and frame.shows in (Shows.LETTERING, Shows.LOGO)
            if closes and self._only_a_pause(last, place):
                last = closing = place
            elif place == last + 1 and self._same_run(place, closing):
                last = place
        return first, last

    def _same_run(self, place: int, credit: int) -> bool:
        """Whether a frame has a credit's own lettering, or some that is on its way in or out."""
        frame, known = self.frames[place], self.frames[credit]
        if not frame.boxes or frame.bare != known.bare:
            return False
        if all(any(box.overlap(other) > 0.7 for other in known.boxes) for box in frame.boxes):
            return True
        return self._near(place, credit) and not frame.wordy

    def _story_s(self, start: int, end: int) -> float:
        return sum(self._lasts[place] for place in range(start, end) if self._story(place))

    def _story(self, place: int) -> bool:
        return self.frames[place].shows in (Shows.PICTURE, Shows.LETTERING)

    def _scenes(self) -> Iterator[Stretch]:
        """Whatever shows between and after the blocks, but for logos."""
        ends = [*(block.first for block in self.blocks[1:]), len(self.frames)]
        for block, end in zip(self.blocks, ends, strict=False):
            places = [place for place in range(block.last + 1, end) if self._story(place)]
            if (story_s := self._story_s(block.last + 1, end)) >= _SHORTEST_SCENE_S:
                pictures_s = sum(self._lasts[p] for p in places if not self.frames[p].bare)
                sureness = _probability(story_s / 2) * (1 + pictures_s / story_s) / 2
                yield Stretch(places[0], places[-1], block.confidence * sureness)


def _cards(frames: Sequence[Evidence]) -> int:
    """How many different things these frames say. What cannot be read counts as different."""
    texts = [frame.text for frame in frames]
    return len(texts[:1]) + sum(
        not (a or b) or SequenceMatcher(None, a, b).ratio() < 0.7 for a, b in pairwise(texts)
    )


def _probability(odds: float) -> float:
    return 1 / (1 + exp(-odds))
