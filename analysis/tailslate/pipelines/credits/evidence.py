"""Weighs each sighting: how much does this frame, taken alone, speak for credits?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations
from math import exp

from tailslate.lettering.lines import Box
from tailslate.lettering.wording import Wording, wording
from tailslate.pipelines.credits.appearance import Appearance
from tailslate.pipelines.credits.sighting import MANY_LINES, Depth, Line, Sighting, in_margin


class Shows(Enum):
    NOTHING = auto()
    PICTURE = auto()
    """With no lettering, or only subtitles, captions and logos. A slide or a screen is one too."""
    LETTERING = auto()
    LOGO = auto()


@dataclass(frozen=True)
class Evidence:
    time: int
    shows: Shows
    odds: float
    """The logarithm of the odds on credits."""
    bare: bool
    card: bool
    """Whether there is no scene behind the lettering, only flat ground or a backdrop."""
    unread: bool
    """Whether its lettering was taken on trust, for lying between credits."""
    boxes: Sequence[Box] = ()
    all_lines: int = 0
    """How many it has with those that `boxes` leaves out as furniture."""
    texts: Sequence[str] = ()
    said: frozenset[Wording] = frozenset()

    @property
    def role(self) -> bool:
        return Wording.ROLE in self.said

    @property
    def sure(self) -> bool:
        """Whether credits may start on this frame's word alone."""
        return self.odds >= (_SURE_WITH_A_ROLE if self.role else _SURE)

    @property
    def wordy(self) -> bool:
        """Whether it says something that a credit would not."""
        return not self.role and bool(self.said & {Wording.SENTENCE, Wording.PHRASE})

    @property
    def caption(self) -> bool:
        """Whether its lettering is low over a picture, as subtitles and speakers' names are."""
        return not self.card and 0 < len(self.boxes) <= 3 and all(b.top > 0.6 for b in self.boxes)


# What each sign adds to the log odds. A role or SigLIP's word is about enough alone; layout alone
# is not; a sentence or a screen outweighs any one of them.
_PRIOR = -2.25
_ROLE = 2.75
_NAME = 0.75
_BARE = 0.75
_CARD = 0.5
_STACKED = 0.5
_MANY_LINES = 0.5
_NO_LINES = -1.5
_PHRASE = -1.5
_SENTENCE = -4.0
_LOOKS_LIKE = Appearance(credits=3.0, scene=0.0, title=-1.0, screen=-6.0, logo=-2.0)

# A name plate or a front page can come close to these.
_SURE = 2.5
_SURE_WITH_A_ROLE = 1

# In a script that cannot be read, a line this many times as wide as high is taken for prose.
_LONGEST_NAME = 14

# Lettering that sits in one place in this share of the pictures is a logo, a clock or a score.
_FURNITURE_SHARE = 0.6
_FURNITURE_SAMPLES = 5


def probability(odds: float) -> float:
    return 1 / (1 + exp(-odds))


def weigh(sightings: Mapping[int, Sighting]) -> list[Evidence]:
    """The evidence of each frame that was more than glanced at, in time order."""
    sightings = {time: seen for time, seen in sightings.items() if seen.depth != Depth.GLANCE}
    furniture = _furniture([seen.boxes or [] for seen in sightings.values() if not seen.bare])
    return [_weigh(time, sighting, furniture) for time, sighting in sightings.items()]


def _furniture(pictures: Sequence[Sequence[Box]]) -> list[Box]:
    needed = max(_FURNITURE_SAMPLES, _FURNITURE_SHARE * len(pictures))
    candidates = [box for boxes in pictures[:: len(pictures) // 4 + 1] for box in boxes]
    return [box for box in candidates if sum(_among(box, boxes) for boxes in pictures) >= needed]


def _among(box: Box, others: Sequence[Box]) -> bool:
    return any(box.overlap(other) > 0.8 for other in others)


def _weigh(time: int, seen: Sighting, furniture: Sequence[Box]) -> Evidence:
    if seen.boxes is None:
        shows = Shows.LETTERING if seen.inked else Shows.NOTHING
        return Evidence(time, shows, odds=0, bare=True, card=True, unread=seen.inked)

    boxes = [box for box in seen.boxes if not _among(box, furniture)]
    central = sum(not in_margin(box) for box in boxes)
    stacked = _stacked(boxes)
    lines = [line for line in seen.lines if line.box in boxes]
    said = [_says(line, stacked) for line in lines]
    if len(boxes) >= MANY_LINES and said.count(Wording.SENTENCE) < 2:
        # A roll has its notices and its odd job titles. A page of prose has little else.
        said = [kind for kind in said if kind not in (Wording.SENTENCE, Wording.PHRASE)]

    looks = seen.appearance
    card = seen.bare or (looks is not None and looks.scene < 0.2)
    odds = (
        _PRIOR
        + _wording_odds(said)
        + _BARE * seen.bare
        + _CARD * card
        + _STACKED * (stacked and central >= 2)
        + _MANY_LINES * (central >= MANY_LINES)
        + _NO_LINES * (not boxes)
    )
    if looks:
        odds += sum(weight * share for weight, share in zip(_LOOKS_LIKE, looks, strict=True))
    return Evidence(
        time,
        Shows.LETTERING if odds > 0 else _shows(seen, boxes, card),
        odds,
        seen.bare,
        card=card,
        unread=bool(seen.boxes) and not seen.lines,
        boxes=boxes,
        all_lines=len(seen.boxes),
        texts=[line.text for line in lines if line.text],
        said=frozenset(said),
    )


def _stacked(boxes: Sequence[Box]) -> bool:
    """Whether two lines are set together, as a role and a name are, and stray boxes are not."""
    return any(
        max(a.top, b.top) - min(a.bottom, b.bottom) < 2 * min(a.height, b.height)
        and max(a.left, b.left) - min(a.right, b.right) < 0.15
        and max(a.height, b.height) < 3 * min(a.height, b.height)
        for a, b in combinations(boxes, 2)
    )


def _says(line: Line, stacked: bool) -> Wording:
    """Stacked lines that cannot be read are in a foreign script, and are judged by their shape."""
    kind = wording(line.text)
    misread = kind == Wording.UNKNOWN and not (line.text and line.text.isascii())
    if not (misread and stacked):
        return kind
    return Wording.SENTENCE if line.length > _LONGEST_NAME else Wording.NAME


def _wording_odds(said: Sequence[Wording]) -> float:
    names = _NAME * min(2, said.count(Wording.NAME))
    if Wording.ROLE in said:
        return names + _ROLE
    return names + (_SENTENCE if Wording.SENTENCE in said else _PHRASE * (Wording.PHRASE in said))


def _shows(seen: Sighting, boxes: Sequence[Box], card: bool) -> Shows:
    """What a frame shows that does not speak for credits."""
    if looks := seen.appearance:
        if looks.logo > 0.5:
            return Shows.LOGO
        if looks.screen > 0.8 or (looks.scene > 0.5 and not seen.void):
            return Shows.PICTURE
    backdrop = seen.void or (card and not seen.bare)
    stray = len(boxes) == 1 and not (card or any(line.text for line in seen.lines))
    if not stray and any(backdrop or not in_margin(box) for box in boxes):
        return Shows.LETTERING
    return Shows.NOTHING if seen.void else Shows.PICTURE
