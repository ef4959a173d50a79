"""`labels`: what the picture shows over time, by SigLIP 2."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field, StringConstraints

from tailslate import Batch, Look, Marker, MarkerType, Models, Pipeline, Seen, Span, Video
from tailslate.pipelines.labels.phrases import embeddings, vocabulary

_SIZE = (224, 224)

# SigLIP's own probability is that a phrase is the whole caption, so a correct one-word label gets
# about 1%. We keep its slope, but put 50% at the cosine that separates right labels from wrong.
_LOGIT_SCALE = 112
_MIDPOINT_COSINE = 0.082
# A dark or blurred frame resembles every label a little, so this share of its median cosine with
# the vocabulary is subtracted. Both values were set by eye, on 30 frames of open films.
_BASELINE_SHARE = 0.5

# Hysteresis: a label lasts while its score keeps this share of the threshold, to avoid flicker.
_HYSTERESIS = 0.5
MIN_THRESHOLD = 0.05

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120)]
Scores = dict[str, float]


class Labels(Pipeline[Scores]):
    """Labels what the picture shows, from a built-in vocabulary or your own phrases."""

    uses = ("visual_recognition",)
    marker_types = (MarkerType("label", "Label", "#f3a0bb", identified_by=("label",)),)

    phrases: tuple[Phrase, ...] = Field((), max_length=200)
    """What to look for, such as "a red car", in place of the built-in vocabulary."""
    every_s: float = Field(5, ge=0.1, le=600)
    """Seconds between the frames that are labelled."""
    threshold: float = Field(0.5, ge=MIN_THRESHOLD, le=1)
    """The confidence that a label must reach."""

    def look(self, video: Video, seen: Seen[Scores]) -> Iterator[Look]:
        yield Look(span=video.span, size=_SIZE, every=video.ticks(self.every_s))

    async def observe(self, batch: Batch, models: Models) -> list[Scores | None]:
        labels = list(dict.fromkeys(self.phrases or vocabulary()))
        texts = await embeddings(labels, models)
        answer = await models.infer("visual_recognition", pixels=batch.pixels)
        frames = answer["embedding"].astype(np.float64)
        built_in = await embeddings(list(vocabulary()), models)
        baseline = np.median(frames @ built_in.T, axis=1, keepdims=True)
        cosines = frames @ texts.T - _BASELINE_SHARE * baseline
        # Rounded, so that tiny numerical differences between back ends rarely change a marker.
        scores = (1 / (1 + np.exp(_LOGIT_SCALE * (_MIDPOINT_COSINE - cosines)))).round(2).tolist()
        min_score = _HYSTERESIS * self.threshold
        return [
            {label: score for label, score in zip(labels, row, strict=True) if score >= min_score}
            or None
            for row in scores
        ]

    def conclude(self, video: Video, seen: Seen[Scores]) -> Iterator[Marker]:
        every = video.ticks(self.every_s)
        runs: dict[str, list[tuple[Span, float]]] = {}
        for time, scores in seen.frames.items():
            for label, score in scores.items():
                span = Span(time, max((time // every + 1) * every, time + video.frame_ticks))
                earlier = runs.setdefault(label, [])
                if earlier and time - earlier[-1][0].end < every:
                    last, best = earlier.pop()
                    span, score = Span(last.start, span.end), max(score, best)
                earlier.append((span, score))
        for label, found in runs.items():
            for span, score in found:
                if score >= self.threshold:
                    yield Marker.over(video, span, "label", score, label=label)
