"""Fits a `Calibration` to labelled frames, and finds the labels that stay unreliable."""

from dataclasses import replace

import numpy as np

from benchmarks.labels.truth import EITHER, Truth
from tailslate.pipelines.labels.calibration import Calibration, features

FOLDS = 5
# The shared regression is for any phrase, so a few common labels must not decide it.
_MAX_SHOWN = 25
# A label gets a correction of its own if this many videos show it.
_MIN_VIDEOS = 5
_CORRECTION_PENALTY = 0.02
_DIRECTIONS = 120
# A label is unreliable if it is wrong this often, and its precision is less than this.
_MIN_MISTAKES, _MIN_PRECISION = 2, 0.7


def fit(truth: Truth, texts: np.ndarray, corrected: bool = True) -> Calibration:
    mean_frame = truth.frames.mean(axis=0)
    table, is_shown = features(truth.frames, texts, mean_frame), truth.shown == 1
    cells = (truth.shown != EITHER) & (is_shown.sum(axis=0) <= _MAX_SHOWN)
    shared = Calibration(mean_frame, _regress(table[cells], is_shown[cells], 1e-3), {})
    if not corrected:
        return shared

    # The corrections are fitted along the directions in which the frames vary most.
    centred = np.column_stack([truth.frames - mean_frame, np.ones(len(truth.frames))])
    left, singular, basis = np.linalg.svd(centred, full_matrices=False)
    corrections = {}
    for column, label in enumerate(truth.labels):
        if len(set(truth.videos[is_shown[:, column]])) >= _MIN_VIDEOS:
            rows = truth.shown[:, column] != EITHER
            offsets = table[rows, column] @ shared.weights
            inputs, answers = (left * singular)[rows, :_DIRECTIONS], is_shown[rows, column]
            weights = _regress(inputs, answers, _CORRECTION_PENALTY, offsets) @ basis[:_DIRECTIONS]
            corrections[label] = np.append(weights[:-1], weights[-1] - weights[:-1] @ mean_frame)
    return replace(shared, corrections=corrections)


def left_out_logits(truth: Truth, texts: np.ndarray, corrected: bool = True) -> np.ndarray:
    """Each frame's logits, from a calibration that saw nothing of its video."""
    logits = np.zeros(truth.shown.shape)
    for fold in set(truth.videos % FOLDS):
        out = truth.videos % FOLDS == fold
        fitted = fit(truth.of(~out), texts, corrected)
        logits[out] = fitted.logits(truth.frames[out], truth.labels, texts)
    return logits


def reliable(truth: Truth, logits: np.ndarray) -> np.ndarray:
    """For each label, whether it may stay in the default vocabulary."""
    right, wrong = (((logits > 0) & (truth.shown == value)).sum(axis=0) for value in (1, 0))
    return (wrong < _MIN_MISTAKES) | (right >= _MIN_PRECISION * (right + wrong))


def _regress(
    inputs: np.ndarray, answers: np.ndarray, penalty: float, offsets: np.ndarray | float = 0
) -> np.ndarray:
    """Logistic regression with an L2 penalty, by Newton's method with steps halved as needed."""

    def loss(weights: np.ndarray) -> float:
        logits = inputs @ weights + offsets
        return (np.logaddexp(0, logits) - answers * logits).sum() + penalty * weights @ weights / 2

    weights = np.zeros(inputs.shape[1])
    while True:
        chances = (1 + np.tanh((inputs @ weights + offsets) / 2)) / 2
        slope = inputs.T @ (chances - answers) + penalty * weights
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + penalty * np.eye(len(weights))
        step = np.linalg.solve(curvature, slope)
        if slope @ step < 1e-4:
            return weights
        while loss(weights - step) > loss(weights):
            step /= 2
        weights -= step
