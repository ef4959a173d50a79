"""`labels`: what the picture shows over time, by SigLIP 2."""

from collections.abc import Iterator, Mapping
from math import log
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, StringConstraints

from tailslate import Marker, MarkerType, Seen, Span, Video
from tailslate.embeddings.frames import prompt
from tailslate.embeddings.sampling import EmbedsFrames, Sample
from tailslate.pipelines.labels.calibration import Calibration
from tailslate.pipelines.labels.phrases import label_of, shipped, vocabulary

# A phrase that someone asks for is likelier to be in the video than is any one label of a whole
# vocabulary. Its odds are taken to be ten times as high.
ASKED_FOR_LOGIT = log(10)

# Hysteresis: a label lasts while its score keeps this share of the threshold, to avoid flicker.
_HYSTERESIS = 0.5
MIN_THRESHOLD = 0.05
# Scoring takes about 25 kB of memory a frame.
_FRAMES_AT_ONCE = 1000

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120)]


class Labels(EmbedsFrames):
    """Labels what the picture shows, from a built-in vocabulary or your own phrases."""

    marker_types = (MarkerType("label", "Label", "#f3a0bb", identified_by=("label",)),)

    phrases: tuple[Phrase, ...] = Field((), max_length=200)
    """What to look for, such as "a red car", in place of the built-in vocabulary."""
    every_s: float = Field(5, ge=0.1, le=600)
    """Seconds between the frames that are labelled."""
    threshold: float = Field(0.5, ge=MIN_THRESHOLD, le=1)
    """The confidence that a label must reach."""

    _texts: Mapping[str, NDArray[np.float32]] = {}

    def texts_to_embed(self) -> list[str]:
        return [prompt(phrase) for phrase in self.phrases if label_of(phrase) not in shipped()]

    def with_texts(self, embeddings: Mapping[str, NDArray[np.float32]]) -> Self:
        ready = self.model_copy()
        ready._texts = embeddings
        return ready

    def conclude(self, video: Video, seen: Seen[Sample]) -> Iterator[Marker]:
        frames = self._frames(video, seen)
        edges = (np.rint(frames[edge] / float(video.time_base)) for edge in ("start_s", "end_s"))
        spans = [Span(int(start), int(end)) for start, end in zip(*edges, strict=True)]
        for label, scores in self._scores(frames["embedding"]).items():
            # Rounded, so that tiny numerical differences between back ends rarely change a marker.
            rounded = scores.round(2).tolist()
            for span, score in _runs(spans, rounded, _HYSTERESIS * self.threshold):
                if score >= self.threshold:
                    yield Marker.over(video, span, "label", score, label=label)

    def _scores(self, frames: NDArray[np.float16]) -> dict[str, NDArray[np.float64]]:
        names = list(self.phrases or vocabulary())
        labels, known = [label_of(name) for name in names], shipped()
        texts = [known[each] if each in known else self._texts[prompt(each)] for each in labels]
        calibration, logits = Calibration.load(), np.empty((len(frames), len(labels)))
        for at in range(0, len(frames), _FRAMES_AT_ONCE):
            some = frames[at : at + _FRAMES_AT_ONCE].astype(np.float64)
            logits[at : at + len(some)] = calibration.logits(some, labels, np.array(texts, float))
        logits += [0 if label in vocabulary() else ASKED_FOR_LOGIT for label in labels]
        return dict(zip(names, 1 / (1 + np.exp(-logits.T)), strict=True))


def _runs(spans: list[Span], scores: list[float], min_score: float) -> list[tuple[Span, float]]:
    """The unbroken stretches of frames that keep a score, each with its highest."""
    runs: list[tuple[Span, float]] = []
    for span, score in zip(spans, scores, strict=True):
        if score >= min_score:
            if runs and runs[-1][0].end == span.start:
                last, best = runs.pop()
                span, score = Span(last.start, span.end), max(score, best)
            runs.append((span, score))
    return runs
