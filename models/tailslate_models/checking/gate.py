"""The quality gate: whether a converted model's outputs are close enough to the original's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tailslate_models.checking.samples import Array, Tensors
from tailslate_models.model import Criterion, Measure, TensorSpec

_WORST_CASES_SHOWN = 3
# Classes whose scores differ by at most this fraction of the range are tied: either may be first.
_TIE_MARGIN = 0.01

Scores = tuple[float, Array]
"""The overall score, which is compared with the limit, and each item's own score."""


def _error(original: Array, converted: Array) -> Scores:
    """The largest L2 distance, relative to the item's norm or the mean norm, whichever is more."""
    norms = np.linalg.norm(original, axis=1)
    scale = np.maximum(norms, norms.mean() or 1)
    per_item = np.linalg.norm(converted - original, axis=1) / scale
    return per_item.max(), per_item


def _cosine(original: Array, converted: Array) -> Scores:
    norms = np.linalg.norm(original, axis=1) * np.linalg.norm(converted, axis=1)
    per_item = (original * converted).sum(axis=1) / np.where(norms, norms, 1)
    per_item[(original == converted).all(axis=1)] = 1
    return per_item.min(), per_item


def _top1(original: Array, converted: Array) -> Scores:
    chosen = np.take_along_axis(original, converted.argmax(axis=1, keepdims=True), 1)[:, 0]
    is_first = original.max(axis=1) - chosen <= _TIE_MARGIN * np.ptp(original, axis=1)
    return is_first.mean(), is_first.astype(float)


def _mask(original: Array, converted: Array) -> Scores:
    """Intersection over union of the values above one half."""
    before, after = original > 0.5, converted > 0.5
    return _fraction(before & after, before | after)


def _same(original: Array, converted: Array) -> Scores:
    """The fraction of equal values. Zeros (blanks, background) would dominate, so are left out."""
    counted = (original != 0) | (converted != 0)
    return _fraction(counted & (original == converted), counted)


def _fraction(good: Array, counted: Array) -> Scores:
    """The fraction of counted values that are good, over all items. NaN if none is counted."""
    totals = counted.sum(axis=1)
    per_item = np.where(totals, good.sum(axis=1) / np.maximum(totals, 1), 1)
    return good.sum() / totals.sum() if totals.any() else np.nan, per_item


class _Rule(NamedTuple):
    score: Callable[[Array, Array], Scores]
    perfect: float
    default_limit: float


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
    """The result of comparing one output. If it could not be scored, `problem` says why."""

    output: str
    measure: Measure
    limit: float
    score: float = np.nan
    worst: tuple[tuple[str, float], ...] = ()
    problem: str | None = None

    def within(self, fraction: float) -> bool:
        """Whether the score is at most this fraction of the way from perfect to the limit."""
        perfect = _RULES[self.measure].perfect
        return abs(self.score - perfect) <= fraction * abs(self.limit - perfect)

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
    limit = rule.default_limit if criterion.limit is None else criterion.limit
    unscored = Finding(spec.name, criterion.measure, limit)
    if original.shape != converted.shape:
        return replace(unscored, problem=f"its shape is {converted.shape}, not {original.shape}")

    scale = 255 if original.dtype == np.uint8 else 1
    before, after = (a.reshape(len(a), -1).astype(float) / scale for a in (original, converted))
    finite = np.isfinite(before)
    if (overflowed := (finite != np.isfinite(after)).any(axis=1)).any():
        return replace(unscored, problem=f"it overflows on {labels[overflowed.argmax()]}")
    score, per_item = rule.score(np.where(finite, before, 0), np.where(finite, after, 0))
    if np.isnan(score):
        return replace(unscored, problem="it is empty on every sample; give samples that fill it")
    order = np.argsort(-abs(per_item - rule.perfect), kind="stable")[:_WORST_CASES_SHOWN]
    worst = tuple((labels[i], float(per_item[i])) for i in order if per_item[i] != rule.perfect)
    return replace(unscored, score=float(score), worst=worst)
