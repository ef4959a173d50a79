"""Scores the `credits` pipeline's markers against ground-truth labels. A title is one video."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, Field, model_validator

from tailslate.result import Marker

TruthType = Literal["end_credits", "extra_scene", "opening_credits", "story", "black", "either"]

# A "skip" button that appears within this many seconds of the first credit looks on time.
_ON_TIME_S = 1.0
# Labels are about this precise, so skipping this much story or less does not count as a fault.
_TOLERANCE_S = 0.5
# The share of a scene, or of a title's credits, that markers must cover for it to count as found.
_MIN_COVERAGE = 0.8
# A scene must also fill this share of its markers, or one marker over the whole video would pass.
_MIN_FILL = 0.5

_STORY = ("story", "extra_scene", "opening_credits")
# Skipping these is neither right nor wrong.
_NEUTRAL = ("black", "either")


class TruthSpan(BaseModel, frozen=True):
    """What a stretch of a video truly is. With no `end_s`, it lasts to the video's end."""

    type: TruthType
    start_s: float = Field(ge=0, allow_inf_nan=False)
    end_s: float = math.inf

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if not self.end_s > self.start_s:
            raise ValueError(f"the end ({self.end_s:g} s) is not after the start")
        return self


class Score(BaseModel, frozen=True):
    """One title's markers against its labels."""

    start_error_s: float | None
    """Positive when late. None if the title has no credits, or none were reported."""
    story_lost_s: float
    credits_s: float
    credits_found_s: float
    reported_s: float
    """The credits reported, less any part that is labelled `black` or `either`."""
    scenes: int
    scenes_kept: int
    false_scenes: int
    """Scenes reported where there is no story: for example, over a studio's logo."""
    confidence: float | None
    """The lowest confidence of any marker. None if there is no marker."""

    @property
    def on_time(self) -> bool:
        return self.start_error_s is not None and abs(self.start_error_s) <= _ON_TIME_S

    @property
    def faults(self) -> list[str]:
        """What makes the title wrong, if anything does."""
        checks = {
            "start": self.credits_s > 0 and not self.on_time,
            "story_lost": self.story_lost_s > _TOLERANCE_S,
            "credits_missed": self.credits_found_s < _MIN_COVERAGE * self.credits_s,
            "scene_missed": self.scenes_kept < self.scenes,
            "false_scene": self.false_scenes > 0,
        }
        return [fault for fault, failed in checks.items() if failed]


class Totals(BaseModel, frozen=True):
    titles: int
    titles_with_credits: int
    starts_within_1s: int
    f1: float | None
    """Over all the titles' seconds. None if no credits were labelled or reported."""
    scenes: int
    scenes_kept: int
    false_scenes: int
    titles_losing_story: int
    titles_wrong: int
    review_below: float
    titles_to_review: int
    """The titles whose confidence is under `review_below`."""
    titles_wrong_in_review: int


class _Interval(NamedTuple):
    start_s: float
    end_s: float


def score(labels: Iterable[TruthSpan], markers: Iterable[Marker], duration_s: float) -> Score:
    """Score one title. Labels must not overlap, and time that has none is story."""
    truth = _fill_with_story(labels, duration_s)
    markers = [marker for marker in markers if marker.type in ("end_credits", "extra_scene")]
    credits, found = _intervals(truth, "end_credits"), _intervals(markers, "end_credits")
    scenes, reported = _intervals(truth, "extra_scene"), _intervals(markers, "extra_scene")
    story = _intervals(truth, *_STORY)
    return Score(
        start_error_s=_start_error_s(truth, min(found).start_s) if credits and found else None,
        story_lost_s=_overlap_s(_skipped(markers), story),
        credits_s=_length_s(credits),
        credits_found_s=_overlap_s(found, credits),
        reported_s=round(_length_s(found) - _overlap_s(found, _intervals(truth, *_NEUTRAL)), 3),
        scenes=len(scenes),
        scenes_kept=sum(_is_kept(scene, reported) for scene in scenes),
        false_scenes=sum(not _overlap_s([scene], story) for scene in reported),
        confidence=min((marker.confidence for marker in markers), default=None),
    )


def total(scores: Sequence[Score], review_below: float) -> Totals:
    seconds = sum(s.credits_s + s.reported_s for s in scores)
    doubtful = [s for s in scores if s.confidence is not None and s.confidence < review_below]
    return Totals(
        titles=len(scores),
        titles_with_credits=sum(s.credits_s > 0 for s in scores),
        starts_within_1s=sum(s.on_time for s in scores),
        f1=round(2 * sum(s.credits_found_s for s in scores) / seconds, 4) if seconds else None,
        scenes=sum(s.scenes for s in scores),
        scenes_kept=sum(s.scenes_kept for s in scores),
        false_scenes=sum(s.false_scenes for s in scores),
        titles_losing_story=sum("story_lost" in s.faults for s in scores),
        titles_wrong=sum(bool(s.faults) for s in scores),
        review_below=review_below,
        titles_to_review=len(doubtful),
        titles_wrong_in_review=sum(bool(s.faults) for s in doubtful),
    )


def _fill_with_story(labels: Iterable[TruthSpan], duration_s: float) -> list[TruthSpan]:
    """The labels in order, cut to the video's length, with story in every gap."""
    timeline, reached_s = [], 0.0
    for label in sorted(labels, key=lambda label: label.start_s):
        if label.start_s >= duration_s + _TOLERANCE_S:
            raise ValueError(
                f"{label.type} is labelled from {label.start_s:g} s, "
                f"but the video ends at {duration_s:g} s"
            )
        if label.start_s >= duration_s:
            continue
        if label.start_s > reached_s:
            timeline.append(TruthSpan(type="story", start_s=reached_s, end_s=label.start_s))
        reached_s = min(label.end_s, duration_s)
        timeline.append(TruthSpan(type=label.type, start_s=label.start_s, end_s=reached_s))
    if reached_s < duration_s:
        timeline.append(TruthSpan(type="story", start_s=reached_s, end_s=duration_s))
    return timeline


def _start_error_s(truth: Sequence[TruthSpan], start_s: float) -> float:
    """How late the reported start is. Anywhere in the black just before the credits is 0."""
    first = next(i for i, label in enumerate(truth) if label.type == "end_credits")
    latest_s = truth[first].start_s
    while first and truth[first - 1].type in _NEUTRAL:
        first -= 1
    return round(start_s - min(max(start_s, truth[first].start_s), latest_s), 3)


def _skipped(markers: Iterable[Marker]) -> list[_Interval]:
    """What a viewer never sees: the credits, and all that follows those marked as final."""
    skipped: list[_Interval] = []
    for marker in sorted(markers, key=lambda marker: marker.start_s):
        if marker.type == "end_credits":
            if marker.attributes.get("final"):
                return [*skipped, _Interval(marker.start_s, math.inf)]
            skipped.append(_Interval(marker.start_s, marker.end_s))
    return skipped


def _is_kept(scene: _Interval, reported: Sequence[_Interval]) -> bool:
    touching = [marker for marker in reported if _overlap_s([scene], [marker])]
    needed_s = max(_MIN_COVERAGE * _length_s([scene]), _MIN_FILL * _length_s(touching))
    return _overlap_s([scene], touching) >= needed_s


def _intervals(spans: Iterable[TruthSpan | Marker], *types: str) -> list[_Interval]:
    return [_Interval(span.start_s, span.end_s) for span in spans if span.type in types]


def _length_s(intervals: Iterable[_Interval]) -> float:
    return round(sum(end_s - start_s for start_s, end_s in intervals), 3)


def _overlap_s(these: Sequence[_Interval], those: Sequence[_Interval]) -> float:
    common = (
        _Interval(max(a.start_s, b.start_s), min(a.end_s, b.end_s)) for a in these for b in those
    )
    return _length_s(each for each in common if each.end_s > each.start_s)
