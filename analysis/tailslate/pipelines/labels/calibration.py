"""From embeddings to the confidence that a frame shows a label. benchmarks/labels fits it.

SigLIP's cosine ranks frames well, but makes a poor threshold: a dark frame is near every text, and
some texts are near every frame. So one logistic regression, which any phrase can use, weighs the
cosine against those of the label's rivals: the built-in labels, and most of all the near ones.
Each label that enough of the labelled videos show then has a second regression, on the embedding
itself, which corrects the first.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tailslate.pipelines.labels.phrases import shipped

Floats = NDArray[np.float64]

FITTED = Path(__file__).with_name("calibration.npz")

# About SigLIP's own scale, from a cosine to a logit.
_SCALE = 100
# A text this close to a label's is the label itself or a synonym, and so no rival.
_SYNONYM_COSINE = 0.96
# A rival's weight falls by a factor of e with each step of this size in its cosine with the label.
_RIVALRY_COSINE = 0.025


def near_rivals(texts: Floats) -> Floats:
    """For each text, a mean of the other built-in labels, in which the nearer weigh more."""
    rivals = np.array(list(shipped().values()), np.float64)
    likeness = texts @ rivals.T
    # The nearest is left out however far it is: "rabbits" has a cosine of only 0.92 with "rabbit".
    is_rival = likeness < likeness.max(axis=1, keepdims=True).clip(max=_SYNONYM_COSINE)
    rivalry = np.exp(likeness / _RIVALRY_COSINE) * is_rival
    return np.asarray(rivalry @ rivals / rivalry.sum(axis=1, keepdims=True))


def features(frames: Floats, texts: Floats, mean_frame: Floats) -> Floats:
    """`[frames, texts, features]`. No text's features depend on the other `texts`."""
    rivals = np.array(list(shipped().values()), np.float64)
    mean_rival = rivals.mean(axis=0)
    centred, directions = frames - mean_frame, texts - mean_rival
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    spread = (centred @ (rivals - mean_rival).T).std(axis=1, keepdims=True)
    columns = np.broadcast_arrays(
        _SCALE * frames @ texts.T,
        _SCALE * frames @ near_rivals(texts).T,
        _SCALE * frames @ mean_rival[:, None],
        _SCALE * texts @ mean_frame,
        centred @ directions.T / spread,  # How far the label stands out among all the rivals.
        1,
    )
    return np.stack(columns, axis=-1)


@dataclass(frozen=True)
class Calibration:
    mean_frame: Floats
    weights: Floats
    """Of the `features`."""
    corrections: dict[str, Floats]
    """By label, the weights of an embedding, and last a constant."""

    def logits(self, frames: Floats, labels: list[str], texts: Floats) -> Floats:
        """`[frames, labels]`. `texts` has each label's embedding."""
        logits = features(frames, texts, self.mean_frame) @ self.weights
        for column, label in enumerate(labels):
            if (correction := self.corrections.get(label)) is not None:
                logits[:, column] += frames @ correction[:-1] + correction[-1]
        return logits

    def save(self, path: Path) -> None:
        np.savez(
            path,
            mean_frame=self.mean_frame,
            weights=self.weights,
            labels=list(self.corrections),
            corrections=np.array(list(self.corrections.values()), np.float32),
        )

    @classmethod
    @cache
    def load(cls) -> Self:
        with np.load(FITTED) as stored:
            mean_frame, weights, corrections = (
                stored[name].astype(np.float64) for name in ("mean_frame", "weights", "corrections")
            )
            by_label = dict(zip(stored["labels"].tolist(), corrections, strict=True))
        return cls(mean_frame, weights, by_label)
