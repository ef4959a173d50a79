"""The quality gate: whether a conversion still answers as its original does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tailslate_models.checking.samples import Array, Tensors
from tailslate_models.model import Criterion, Measure, TensorSpec

_WORST_CASES = 3
# Classes whose scores differ by this share of the scores' range are tied: either may be first.
_TIE = 0.01

Scores = tuple[float, Array]
"""The score that is held to the limit, and one for each item."""


def _error(original: Array, converted: Array) -> Scores:
    """The worst item's distance, relative to its length, or to the typical length if larger."""
    lengths = np.linalg.norm(original, axis=1)
    scale = np.maximum(lengths, lengths.mean() or 1)
    each = np.linalg.norm(converted - original, axis=1) / scale
    return each.max(), each


def _cosine(original: Array, converted: Array) -> Scores:
    lengths = np.linalg.norm(original, axis=1) * np.linalg.norm(converted, axis=1)
    each = (original * converted).sum(axis=1) / np.where(lengths, lengths, 1)
    each[(original == converted).all(axis=1)] = 1
    return each.min(), each


def _top1(original: Array, converted: Array) -> Scores:
    chosen = np.take_along_axis(original, converted.argmax(axis=1, keepdims=True), 1)[:, 0]
    each = (original.max(axis=1) - chosen <= _TIE * np.ptp(original, axis=1)).astype(float)
    return each.mean(), each


def _mask(original: Array, converted: Array) -> Scores:
    ours, theirs = original > 0.5, converted > 0.5
    return _share(ours & theirs, ours | theirs)


def _same(original: Array, converted: Array) -> Scores:
    """Zero is taken for a blank or a background, which would outnumber all that matters."""
    counted = (original != 0) | (converted != 0)
    return _share(counted & (original == converted), counted)


def _share(good: Array, counted: Array) -> Scores:
    """Over all items together. With nothing to count, nothing has been shown."""
    totals = counted.sum(axis=1)
    each = np.where(totals, good.sum(axis=1) / np.maximum(totals, 1), 1)
    return good.sum() / totals.sum() if totals.any() else np.nan, each


class _Rule(NamedTuple):
    score: Callable[[Array, Array], Scores]
    perfect: float
    limit: float


# FP16 stays well inside each limit, and a conversion that users would notice is well outside.
_RULES: dict[Measure, _Rule] = {
    "error": _Rule(_error, 0, 0.02),
    "cosine": _Rule(_cosine, 1, 0.98),
    "mask": _Rule(_mask, 1, 0.95),
    "top1": _Rule(_top1, 1, 0.98),
    "same": _Rule(_same, 1, 0.98),
}


@dataclass(frozen=True)
class Finding:
    """How one output compares. If it could not be scored, `problem` says why."""

    output: str
    measure: Measure
    limit: float
    score: float = np.nan
    worst: tuple[tuple[str, float], ...] = ()
    problem: str | None = None

    def within(self, share: float) -> bool:
        """Whether the score uses at most this share of what the limit allows."""
        perfect = _RULES[self.measure].perfect
        return abs(self.score - perfect) <= share * abs(self.limit - perfect)

    @property
    def passed(self) -> bool:
        return self.within(1)

    def __str__(self) -> str:
        bound = "at least" if _RULES[self.measure].perfect else "at most"
        result = f"{self.measure} {self.score:.4f}, must be {bound} {self.limit:g}"
        return f"{self.output}: {self.problem or result}"


def compare(
    outputs: Sequence[TensorSpec], original: Tensors, converted: Tensors, labels: Sequence[str]
) -> list[Finding]:
    return [_compare(spec, original[spec.name], converted[spec.name], labels) for spec in outputs]


def _compare(spec: TensorSpec, original: Array, converted: Array, labels: Sequence[str]) -> Finding:
    criterion = spec.criterion or Criterion("error")
    rule = _RULES[criterion.measure]
    terms = (
        spec.name,
        criterion.measure,
        rule.limit if criterion.limit is None else criterion.limit,
    )
    if original.shape != converted.shape:
        return Finding(*terms, problem=f"its shape is {converted.shape}, not {original.shape}")

    scale = 255 if original.dtype == np.uint8 else 1
    ours, theirs = (a.reshape(len(a), -1).astype(float) / scale for a in (original, converted))
    finite = np.isfinite(ours)
    if (broken := (finite != np.isfinite(theirs)).any(axis=1)).any():
        return Finding(*terms, problem=f"it overflows on {labels[broken.argmax()]}")
    score, each = rule.score(np.where(finite, ours, 0), np.where(finite, theirs, 0))
    if np.isnan(score):
        return Finding(*terms, problem="it is empty on every sample; give samples that fill it")
    order = np.argsort(-abs(each - rule.perfect), kind="stable")[:_WORST_CASES]
    worst = tuple((labels[i], float(each[i])) for i in order if each[i] != rule.perfect)
    return Finding(*terms, float(score), worst)
