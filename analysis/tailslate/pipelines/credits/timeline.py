"""Decides over the whole timeline which stretches are end credits, and which are scenes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile

from tailslate import Video
from tailslate.lettering.wording import Wording
from tailslate.pipelines.credits.evidence import Evidence, Shows, probability
from tailslate.pipelines.credits.likeness import alike, continues
from tailslate.pipelines.credits.sighting import MANY_LINES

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

# Films seldom open with a roll, so a short one may have this much more after it than before.
_AFTER_A_ROLL = 2

FADE_S = 0.8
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
            opening = self._opening(seeds, story_after_s + scene_s)
            confidence = self._confidence(seeds, _ENOUGH + _MORE_PER_SECOND_AFTER * scene_s)
            if confidence and not opening:
                block = Stretch(self._entry(seeds[0]), self._exit(seeds[-1], until), confidence)
                if blocks and block.last + 1 == until:
                    block = Stretch(block.first, blocks.pop(0).last, confidence)
                blocks.insert(0, block)
                story_after_s, until = story_after_s + scene_s, block.first
        return blocks

    def _opening(self, seeds: Sequence[int], story_after_s: float) -> bool:
        """Whether these are opening credits, with more of the story after them than before."""
        roll = any(len(self.frames[place].boxes) > MANY_LINES for place in seeds)
        before_s = self._at[seeds[0]] - self._start_s
        return story_after_s > before_s * (_AFTER_A_ROLL if roll else 1)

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
        chain = self._without_captions(chain)
        doubtful = list(takewhile(lambda place: not self.frames[place].sure, chain))
        if self._cards(doubtful) < _SEVERAL_CARDS:
            chain = chain[len(doubtful) :]
        if not chain:
            return []
        places = range(chain[0], chain[-1])
        totals = [0, *accumulate(self._evidence(place, _CAUTION) for place in places)]
        first = min(chain, key=lambda place: totals[place - chain[0]])
        return chain[chain.index(first) :]

    def _without_captions(self, chain: list[int]) -> list[int]:
        """Speakers' names are set low over the picture, as some credits are.

        Such lines open a block only if they go on in that style, or there are no other credits.
        """
        captions = list(takewhile(lambda place: self.frames[place].caption, chain))
        rest = chain[len(captions) :]
        if rest and not self.frames[rest[0]].card and self.frames[rest[0]].role:
            return chain
        roles = self._cards([place for place in captions if self.frames[place].role])
        return chain if roles >= _SEVERAL_CARDS > self._cards(rest) else rest

    def _evidence(self, place: int, caution: float = 0) -> float:
        frame = self.frames[place]
        if frame.shows == Shows.NOTHING or frame.unread:
            return 0
        odds = (
            _PAUSE_COST if frame.shows == Shows.PICTURE else frame.odds - caution * (not frame.role)
        )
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
        return probability(whole) * probability(opening + 1)

    def _cards(self, places: Sequence[int]) -> int:
        """How many different things these frames show."""
        cards: list[Evidence] = []
        for place in places:
            if not cards or not alike(self.frames[place], cards[-1]):
                cards.append(self.frames[place])
        return len(cards)

    def _entry(self, first: int) -> int:
        """Go back over lines on their way in, and over a card of bare names in the same style."""
        opening = known = first
        for place in reversed(range(first)):
            frame = self.frames[place]
            names = Wording.NAME in frame.said and 1 < len(frame.boxes) < MANY_LINES
            same_style = (
                names
                and frame.bare
                and self.frames[opening].bare
                and not frame.wordy
                and frame.odds > -1
            )
            adjoins = place == first - 1
            if (adjoins and continues(frame, self.frames[known])) or (
                same_style and self._at[opening] - self._at[place] <= _CARD_S
            ):
                first = known = place
            elif adjoins and self._passing(place, known):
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
            adjoins = place == last + 1
            if (adjoins and continues(frame, self.frames[known])) or (
                closes and self._only_a_pause(last, place)
            ):
                last = known = place
            elif adjoins and self._passing(place, known):
                last = place
        return last

    def _passing(self, place: int, credit: int) -> bool:
        """Whether a frame may hold the first or last of a credit's lines, too little to judge."""
        frame, known = self.frames[place], self.frames[credit]
        some = bool(frame.boxes) and frame.all_lines <= known.all_lines + 1
        # Over a picture, one box that cannot be read is more likely a fence.
        lettered = frame.bare or any(len(text) > 3 for text in frame.texts) or len(frame.boxes) > 1
        fits = frame.bare == known.bare and not frame.wordy
        return some and lettered and fits and self._near(place, credit)

    def _near(self, one: int, other: int) -> bool:
        return abs(self._at[one] - self._at[other]) <= _ENTRY_S

    def _story_s(self, start: int, end: int) -> float:
        return sum(self._lasts[place] for place in range(start, end) if self._story(place))

    def _story(self, place: int) -> bool:
        return self.frames[place].shows in (Shows.PICTURE, Shows.LETTERING)

    def _after_fade(self, start: int, end: int) -> int:
        """The last card's backdrop may outlast its lettering on the way to black."""
        fading = takewhile(lambda p: self._at[p] - self._at[start] <= FADE_S, range(start, end))
        return next((p for p in fading if self.frames[p].shows == Shows.NOTHING), start)

    def _scenes(self) -> Iterator[Stretch]:
        """Whatever shows between and after the blocks, but for logos."""
        ends = [*(block.first for block in self.blocks[1:]), len(self.frames)]
        for block, end in zip(self.blocks, ends, strict=False):
            start = self._after_fade(block.last + 1, end)
            places = [place for place in range(start, end) if self._story(place)]
            if (story_s := self._story_s(start, end)) >= _SHORTEST_SCENE_S:
                pictures_s = sum(self._lasts[p] for p in places if not self.frames[p].card)
                sureness = probability(story_s / 2) * (1 + pictures_s / story_s) / 2
                yield Stretch(places[0], places[-1], block.confidence * sureness)
