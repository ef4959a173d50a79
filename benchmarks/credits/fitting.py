"""Fits the weights of `credits` to labelled frames. All are logistic regressions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.credits.replay import Run
from tailslate.evaluation.scoring import TruthSpan
from tailslate.pipelines.credits.evidence import embedding, samples
from tailslate.pipelines.credits.features import Features
from tailslate.pipelines.credits.weights import Vector, Weights, linear
from tailslate_models.siglip import embed_texts

PHRASES = {
    "credits": (
        "the end credits of a movie",
        "closing credits, a list of names and roles",
        "a movie credit with the name of the director",
        "cast and crew credits over a scene of a movie",
        "the ending credits of an anime",
    ),
    "scene": (
        "a scene from a movie",
        "a scene from an animated film",
        "a scene from a movie with subtitles",
        "a television news broadcast",
        "a photo of a sign",
        "a photo of a street",
    ),
    "title": (
        "the title card of a movie",
        "a slogan in large letters",
        "a quotation on a plain background",
        "an advertisement",
    ),
    "screen": (
        "a presentation slide",
        "a screenshot of a computer program",
        "a screenshot of a web page",
        "a terminal with source code",
        "a page of a printed document",
        "a table of sports results",
    ),
    "logo": ("the logo of a film studio", "a company logo"),
}
_LOGIT_SCALE = 112  # What SigLIP 2 base learnt to multiply its cosines by.

_PENALTY = 0.15


@dataclass(frozen=True)
class Example:
    title: int
    """Examples of one title are always left out together."""
    credits: bool
    weight: float
    features: Features
    embedding: Vector | None


def examples(title: int, run: Run, truth: Sequence[TruthSpan]) -> Iterator[Example]:
    """A title's frames with lettering. Its credits share a weight of 1, and so does its story."""
    found = [sample for sample in samples(run.video, run.seen.history).values() if sample.features]
    for credits, types in ((True, ["end_credits"]), (False, ["story", "extra_scene"])):
        spans = [span for span in truth if span.type in types]
        chosen = [s for s in found if any(span.start_s <= s.at_s < span.end_s for span in spans)]
        # The search takes many frames of the card at a boundary, which should not outvote others.
        shares = np.array([len(sample.run) ** -0.5 for sample in chosen])
        for sample, share in zip(chosen, shares / max(3, shares.sum()), strict=True):
            yield Example(title, credits, share, sample.features, embedding(sample))


def prompt_heads() -> Vector:
    """Heads for credits and for a scene: the mean of that kind's phrases, less the other kinds'.

    A head fitted to the embeddings did worse than these on real titles that it had not seen.
    """
    means = {kind: embed_texts(texts).mean(axis=0) for kind, texts in PHRASES.items()}
    total = sum(means.values())
    rows = [means[k] - (total - means[k]) / (len(means) - 1) for k in ("credits", "scene")]
    return np.vstack([_LOGIT_SCALE * np.array(rows).T, np.zeros(2)])


def fit(data: Sequence[Example], heads: Vector, confidence: Vector) -> Weights:
    lettering = _regress([each.features for each in data], data)
    seen = [each for each in data if each.embedding is not None]
    values = [[*each.features, linear(heads, each.embedding)[0]] for each in seen]
    return Weights(lettering, _regress(values, seen), heads, confidence)


def _regress(values: Sequence[Sequence[float]], data: Sequence[Example]) -> Vector:
    return logistic(values, [e.credits for e in data], [e.weight for e in data], _PENALTY)


def logistic(
    values: Sequence[Sequence[float]],
    true: Sequence[bool],
    weights: Sequence[float],
    penalty: float,
) -> Vector:
    """Weighted logistic regression with a ridge penalty, by Newton's method."""
    x, y, w = (
        np.c_[np.array(values, float), np.ones(len(values))],
        np.array(true),
        np.array(weights),
    )
    ridge = np.diag([penalty] * (x.shape[1] - 1) + [1e-6])
    beta = np.zeros(x.shape[1])
    for _ in range(12):
        p = (1 + np.tanh(x @ beta / 2)) / 2
        hessian = (x.T * (w * p * (1 - p))) @ x + ridge
        beta += np.linalg.solve(hessian, x.T @ (w * (y - p)) - ridge @ beta)
    return beta
