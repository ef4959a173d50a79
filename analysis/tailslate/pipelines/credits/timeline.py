"""Decides over the whole timeline which stretches are end credits, and which are scenes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise, takewhile
from math import exp

from tailslate import Video
from tailslate.pipelines.credits.evidence import Evidence, Shows
from tailslate.pipelines.credits.wording import Wording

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
# Skipping story is the worse error, so a block's opening must do this much better than even.
_CAUTION = 0.5
# A frame speaks for no longer than a card lasts, however far off the next one looked at is.
_CARD_S = 4
# A sign, a caption or a title may name a role or a person, but does not go on doing so.
_SEVERAL_CARDS = 3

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
        self._start_s, end_s = map(video.seconds, video.span)
        self._at = [video.seconds(frame.time) for frame in frames]
        halfway = [self._start_s, *((a + b) / 2 for a, b in pairwise(self._at)), end_s]
        self._lasts = [later - earlier for earlier, later in pairwise(halfway)]
        self.blocks = self._blocks()
        self.scenes = list(self._scenes())

    def _blocks(self) -> list[Stretch]:
        """Work back from the end, for a block counts only if little story is left after it."""
        blocks: list[Stretch] = []
        story_after_s, until = 0.0, len(self.frames)
        for chain in reversed(self._chains()):
            seeds = self._trimmed([place for place in chain if place < until])
            if not seeds:
                continue
            scene_s = self._story_s(seeds[-1] + 1, until)
            opening = story_after_s + scene_s > self._at[seeds[0]] - self._start_s
            confidence = self._confidence(seeds, _ENOUGH + _MORE_PER_SECOND_AFTER * scene_s)
            if confidence and not opening:
                block = Stretch(self._entry(seeds[0]), self._exit(seeds[-1], until), confidence)
                if blocks and block.last + 1 == until:
                    block = Stretch(block.first, blocks.pop(0).last, confidence)
                blocks.insert(0, block)
                story_after_s, until = story_after_s + scene_s, block.first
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
            if joins or frame.odds > 0:
                held = place
        return chains

    def _only_a_pause(self, before: int, after: int) -> bool:
        between = self.frames[before + 1 : after]
        pause_s = self._at[after] - self._at[before]
        if all(frame.shows == Shows.NOTHING for frame in between):
            return pause_s <= _PAUSE_ON_NOTHING_S or not between
        over_picture = not (self.frames[before].bare or self.frames[after].bare)
        if over_picture and not any(frame.caption and frame.wordy for frame in between):
            return pause_s <= _PAUSE_OVER_PICTURE_S
        return pause_s <= _PAUSE_S

    def _trimmed(self, chain: list[int]) -> list[int]:
        """The chain without any opening that may be story."""
        captions = list(takewhile(lambda place: self.frames[place].caption, chain))
        if self._cards([place for place in captions if self.frames[place].role]) < _SEVERAL_CARDS:
            chain = chain[len(captions) :]
        if not chain:
            return []
        places = range(chain[0], chain[-1])
        totals = [0, *accumulate(self._evidence(place, _CAUTION) for place in places)]
        first = min(chain, key=lambda place: totals[place - chain[0]])
        return chain[chain.index(first) :]

    def _evidence(self, place: int, caution: float = 0) -> float:
        frame = self.frames[place]
        if frame.shows == Shows.NOTHING or frame.unread:
            return 0
        odds = _PAUSE_COST if frame.shows == Shows.PICTURE else frame.odds - caution
        return odds * min(_CARD_S, self._lasts[place])

    def _confidence(self, seeds: Sequence[int], enough: float) -> float:
        """How sure it is that credits start with these frames; 0 where that is not sure enough."""
        evidence = sum(map(self._evidence, seeds))
        roles = [place for place in seeds if self.frames[place].role]
        plain = any(self.frames[place].bare for place in roles)
        if evidence < enough or not (plain or self._cards(seeds) >= _SEVERAL_CARDS):
            return 0
        opening = max(self.frames[place].odds for place in seeds if self._near(seeds[0], place))
        whole = evidence / enough + min(self._cards(roles), _SEVERAL_CARDS) - 1
        return _probability(whole) * _probability(opening + 1)

    def _cards(self, places: Sequence[int]) -> int:
        """How many different things these frames show."""
        frames = [self.frames[place] for place in places]
        return len(frames[:1]) + sum(not _repeats(b, a) for a, b in pairwise(frames))

    def _entry(self, first: int) -> int:
        """Go back over lines on their way in, and over cards of bare names in the same style."""
        known = first
        for place in reversed(range(first)):
            frame = self.frames[place]
            names = Wording.NAME in frame.said and len(frame.boxes) > 1 and frame.odds > -1
            alike = names and frame.bare and self.frames[known].bare and not frame.wordy
            if alike and self._at[first] - self._at[place] <= _CARD_S:
                first = known = place
            elif place == first - 1 and self._same_run(place, known):
                first = place
            elif frame.shows != Shows.NOTHING:
                break
        return first

    def _exit(self, last: int, until: int) -> int:
        """Go on over lines on their way out, and over the notices and logos that close credits."""
        known = last
        for place in range(last + 1, until):
            frame = self.frames[place]
            closes = frame.card and frame.shows in (Shows.LETTERING, Shows.LOGO)
            if closes and self._only_a_pause(last, place):
                last = known = place
            elif place == last + 1 and self._same_run(place, known):
                last = place
        return last

    def _same_run(self, place: int, credit: int) -> bool:
        """Whether a frame has a credit's own lettering, or some that is on its way in or out."""
        frame, known = self.frames[place], self.frames[credit]
        if not frame.boxes or frame.bare != known.bare:
            return False
        passing = self._near(place, credit) and not frame.wordy and frame.odds > -3
        return passing or _repeats(frame, known)

    def _near(self, one: int, other: int) -> bool:
        return abs(self._at[one] - self._at[other]) <= _ENTRY_S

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
                pictures_s = sum(self._lasts[p] for p in places if not self.frames[p].card)
                sureness = _probability(story_s / 2) * (1 + pictures_s / story_s) / 2
                yield Stretch(places[0], places[-1], block.confidence * sureness)


def _repeats(frame: Evidence, known: Evidence) -> bool:
    """Whether a frame shows nothing but lines of another: by their words, or else their places."""
    if min(len("".join(each.texts)) for each in (frame, known)) > 5:
        return all(
            any(SequenceMatcher(None, text, other).ratio() > 0.7 for other in known.texts)
            for text in frame.texts
        )
    return all(any(box.overlap(other) > 0.85 for other in known.boxes) for box in frame.boxes)


def _probability(odds: float) -> float:
    return 1 / (1 + exp(-odds))
