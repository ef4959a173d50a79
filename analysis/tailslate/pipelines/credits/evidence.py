"""Weighs each sighting: how much does this frame, taken alone, speak for credits?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tailslate.pipelines.credits.sighting import MANY_LINES, Depth, Sighting, in_margin
from tailslate.pipelines.credits.wording import Wording, wording
from tailslate.pipelines.lettering import Box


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
    bare: bool
    odds: float = 0
    """The logarithm of the odds on credits."""
    role: bool = False
    wordy: bool = False
    """Whether it says something that a credit would not."""
    spoken: bool = False
    """Whether that is a subtitle."""
    card: bool = False
    """Whether there is no scene behind the lettering, only flat ground or a backdrop."""
    boxes: Sequence[Box] = ()
    text: str = ""
    unread: bool = False
    """Whether its lettering was taken on trust, for lying between credits."""


# What each sign adds to the log odds. They are judged, not fitted: a role or SigLIP's word
# is about enough alone; layout alone is not; a sentence or a screen outweighs any one of them.
_PRIOR = -2.0
_ROLE = 2.5
_NAME = 0.75
_BARE = 1.0
_STACKED = 0.5
_MANY_LINES = 0.5
_MARGIN = -1.0
_PHRASE = -1.5
_SENTENCE = -4.0
_LOOKS_LIKE_CREDITS = 3.0
_LOOKS_LIKE_A_SCREEN = -4.0

# In a script that cannot be read, a line this many times as wide as high is taken for prose.
_LONGEST_NAME = 14

# Lettering that sits in one place in this share of the pictures is a logo, a clock or a score.
_FURNITURE_SHARE = 0.6
_FURNITURE_SAMPLES = 5


def weigh(sightings: Mapping[int, Sighting]) -> list[Evidence]:
    """The evidence of each frame that was more than glanced at, in time order."""
    sightings = {time: seen for time, seen in sightings.items() if seen.depth != Depth.GLANCE}
    pictures = [s.boxes or [] for s in sightings.values() if s.depth == Depth.SURVEY and not s.bare]
    furniture = _furniture(pictures)
    return [_weigh(time, sighting, furniture) for time, sighting in sightings.items()]


def _furniture(pictures: Sequence[Sequence[Box]]) -> list[Box]:
    needed = max(_FURNITURE_SAMPLES, _FURNITURE_SHARE * len(pictures))
    candidates = [box for boxes in pictures[:: len(pictures) // 4 + 1] for box in boxes]
    return [box for box in candidates if sum(_among(box, boxes) for boxes in pictures) >= needed]


def _among(box: Box, others: Sequence[Box]) -> bool:
    return any(box.overlap(other) > 0.8 for other in others)


def _weigh(time: int, seen: Sighting, furniture: Sequence[Box]) -> Evidence:
    if seen.boxes is None:
        return Evidence(
            time,
            Shows.LETTERING if seen.inked else Shows.NOTHING,
            True,
            card=True,
            unread=seen.inked,
        )

    boxes = [box for box in seen.boxes if not _among(box, furniture)]
    lines = [line for line in seen.lines if line.box in boxes]
    said = [wording(line.text) for line in lines]
    foreign = [line.length for line in lines if not line.text and len(boxes) > 1]
    if len(boxes) < MANY_LINES and max(foreign, default=0) > _LONGEST_NAME:
        said.append(Wording.SENTENCE)
    role = Wording.ROLE in said
    sentence = Wording.SENTENCE in said and not role
    phrase = Wording.PHRASE in said and not role and len(boxes) < MANY_LINES
    central = [box for box in boxes if not in_margin(box)]

    odds = (
        _PRIOR
        + _ROLE * role
        + _NAME * min(2, said.count(Wording.NAME) + len(foreign) / 2)
        + _BARE * seen.bare
        + _STACKED * (len(central) >= 2)
        + _MANY_LINES * (len(central) >= MANY_LINES)
        + _MARGIN * (bool(boxes) and not central and not seen.bare)
        + (_SENTENCE if sentence else _PHRASE * phrase)
    )
    looks = seen.appearance
    if looks:
        odds += _LOOKS_LIKE_CREDITS * looks.credits + _LOOKS_LIKE_A_SCREEN * looks.screen

    if odds > 0:
        shows = Shows.LETTERING
    elif looks and looks.logo > 0.5:
        shows = Shows.LOGO
    elif looks and (looks.screen > 0.8 or (looks.scene > 0.5 and not seen.void)):
        shows = Shows.PICTURE
    elif central or (boxes and seen.void):
        shows = Shows.LETTERING
    else:
        shows = Shows.NOTHING if seen.void else Shows.PICTURE
    return Evidence(
        time,
        shows,
        seen.bare,
        odds,
        role=role,
        wordy=sentence or phrase,
        spoken=sentence and len(boxes) <= 2 and not central,
        card=seen.bare or (looks is not None and looks.scene < 0.2),
        boxes=boxes,
        text=" ".join(line.text for line in lines),
        unread=bool(seen.boxes) and not seen.lines,
    )
