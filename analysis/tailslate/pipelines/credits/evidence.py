"""The evidence of each frame. The timeline and the search know a video only through this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from tailslate import Span, Video
from tailslate.pipelines.credits.features import Sample, describe
from tailslate.pipelines.credits.observation import DetailLevel, Observation
from tailslate.pipelines.credits.weights import Vector, Weights, linear

Speech = tuple[float, ...]
"""The share of speech in each second of a window of sound."""

SOUND_WINDOW_S = 4


class Shows(Enum):
    NOTHING = auto()
    PICTURE = auto()
    """A picture with no lettering."""
    CARD = auto()
    """Lettering on flat ground, or on a backdrop that is no scene."""
    OVERLAY = auto()
    """Lettering over a scene."""


class Link(Enum):
    """What a frame has in common with the one before it."""

    NONE = auto()
    GROUND = auto()
    LETTERING = auto()


@dataclass(frozen=True)
class Evidence:
    time: int
    shows: Shows
    flat: bool
    link: Link
    seconds: float
    """How much of the video it stands for: up to halfway to each neighbour."""
    around: Span
    """The part of that which is close enough to be like this frame."""
    speech_s: float
    """For how long people talk there, as far as it was listened to."""
    odds: float
    """The log odds that its lettering is credits."""
    weight_s: float
    """For how many seconds those odds count."""
    lacks: DetailLevel | None
    """The look that would tell more about its lettering."""

    @property
    def empty(self) -> bool:
        """Whether there is nothing to see or hear, so that skipping it loses nothing."""
        return self.shows == Shows.NOTHING and self.speech_s < _TALKING_SHARE * self.seconds

    @property
    def lettered(self) -> bool:
        return self.shows in (Shows.CARD, Shows.OVERLAY)


# People who talk fill more of the time than this. A stray word in a song does not.
_TALKING_SHARE = 0.3
# Lettering between two frames of credits is not read. It gets these odds.
_UNREAD_ODDS = 2.0
# Below these odds, SigLIP would not change the answer.
_HOPELESS_ODDS = -3.0
_FEWEST_LETTERS = 10
# Frames of one card or roll this close together share one embedding.
_SAME_APPEARANCE_S = 8
# A frame's lettering is not assumed to last longer than this, however far off its neighbours are.
_LONGEST_SAMPLE_S = 4
# A card that stands for longer than this is no more likely to be a credit.
_LONGEST_CARD_S = 6
# Within a shot, the grey levels of two frames differ by less than this once they are sorted.
_SAME_GROUND_LEVELS = 6


def samples(video: Video, history: Sequence[tuple[int, Observation]]) -> dict[int, Sample]:
    """The frames that were more than glanced at, each with all that was observed of it."""
    merged: dict[int, Observation] = {}
    for time, seen in history:
        if seen.detail == DetailLevel.SURVEY or (
            seen.detail == DetailLevel.INSIDE and time not in merged
        ):
            merged[time] = seen
    for time, seen in history:
        if seen.embedding and time in merged:
            merged[time] = merged[time].model_copy(update={"embedding": seen.embedding})
    times = sorted(merged)
    return dict(zip(times, describe({video.seconds(t): merged[t] for t in times}), strict=True))


def embedding(sample: Sample) -> Vector | None:
    """The sample's own, or that of a frame nearby with the same lettering."""
    known = [each for each in sample.run if each.seen.embedding]
    nearest = min(known, key=lambda each: abs(each.at_s - sample.at_s), default=None)
    if nearest and (abs(nearest.at_s - sample.at_s) <= _SAME_APPEARANCE_S or sample.stands):
        return np.asarray(nearest.seen.vector, np.float64)
    return None


def weigh(
    video: Video, found: Mapping[int, Sample], speech: Mapping[int, Speech], weights: Weights
) -> list[Evidence]:
    halfway = [video.span.start, *((a + b) // 2 for a, b in pairwise(found)), video.span.end]
    evidence, before, reach = [], None, video.ticks(_LONGEST_SAMPLE_S / 2)
    for (time, sample), (start, end) in zip(found.items(), pairwise(halfway), strict=False):
        shows, odds, lacks = _judge(sample, weights)
        seconds = video.seconds(end - start)
        around = Span(start, end).clip(Span(time - reach, time + reach))
        weight_s = min(seconds, _LONGEST_SAMPLE_S)
        if sample.run and sample.stands:
            weight_s /= max(1, (sample.run[-1].at_s - sample.run[0].at_s) / _LONGEST_CARD_S)
        evidence.append(
            Evidence(
                time=time,
                shows=shows,
                flat=sample.seen.flat,
                link=_link(before, sample),
                seconds=seconds,
                around=around,
                speech_s=_speech_s(video, speech, around),
                odds=odds,
                weight_s=weight_s,
                lacks=lacks,
            )
        )
        before = sample
    return evidence


def _speech_s(video: Video, speech: Mapping[int, Speech], span: Span) -> float:
    window, total = video.ticks(SOUND_WINDOW_S), 0.0
    for start in range(span.start // window * window, span.end, window):
        shares = speech.get(start, ())
        for index, share in enumerate(shares):
            second = Span(*(start + window * edge // len(shares) for edge in (index, index + 1)))
            total += share * video.seconds(second.clip(span).length)
    return total


def _judge(sample: Sample, weights: Weights) -> tuple[Shows, float, DetailLevel | None]:
    seen = sample.seen
    shows = Shows.CARD if seen.flat else Shows.OVERLAY
    if (seen.boxes is None and seen.inked) or (sample.lettering.boxes and not seen.lines):
        return shows, _UNREAD_ODDS, DetailLevel.SURVEY
    if not sample.features:
        return Shows.NOTHING if seen.empty else Shows.PICTURE, 0, None
    odds = float(linear(weights.lettering, sample.features))
    if (vector := embedding(sample)) is None:
        # SigLIP also tells a notice on a backdrop, which credits may hold, from one over a scene.
        lacks = DetailLevel.APPEARANCE if odds > _HOPELESS_ODDS or not seen.flat else None
    else:
        credits, scene = linear(weights.heads, vector)
        odds, lacks = float(linear(weights.full, [*sample.features, credits])), None
        if scene < 0 and not sample.features.marginal:  # A subtitle's picture is always a scene.
            shows = Shows.CARD
    legible = sum(map(len, sample.lettering.texts)) >= _FEWEST_LETTERS
    if shows == Shows.OVERLAY and odds < 0 and sample.stands and not legible:
        shows = Shows.PICTURE  # The detector also finds lines in fences and foliage.
    return shows, odds, lacks


def _link(before: Sample | None, sample: Sample) -> Link:
    if sample.speed is not None:
        return Link.LETTERING
    if before is None or before.seen.empty or sample.seen.empty:
        return Link.NONE
    change = np.abs(np.sort(before.seen.greys) - np.sort(sample.seen.greys)).mean()
    return Link.GROUND if change < _SAME_GROUND_LEVELS else Link.NONE
