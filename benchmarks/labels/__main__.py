"""Precision and recall of `labels`, on frames of videos that the calibration has not seen.

python -m benchmarks.labels FOLDER...

The folders hold the videos and stills that truth.txt names. With --write, the calibration is then
fitted to all of them, and replaces the one in the package.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from benchmarks.cost.measure import verdict
from benchmarks.labels import truth as truths
from benchmarks.labels.fitting import FOLDS, fit, left_out_logits, reliable
from tailslate.pipelines.labels import ASKED_FOR_LOGIT
from tailslate.pipelines.labels.calibration import FITTED
from tailslate.pipelines.labels.phrases import shipped, vocabulary

# The labels that were never candidates for the default vocabulary follow this one.
LAST_CANDIDATE = "logo"
COMMON = ("person", "animation")


def report(name: str, given: np.ndarray, shown: np.ndarray) -> tuple[float, float]:
    right, wrong, total = (
        (given & (shown == 1)).sum(),
        (given & (shown == 0)).sum(),
        (shown == 1).sum(),
    )
    precision, recall = right / max(1, right + wrong), right / max(1, total)
    counts = f"{right} of {total}, {wrong} wrong"
    print(f"{name}: precision {precision:.2f}, recall {recall:.2f} ({counts})")
    return precision, recall


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--kept", type=Path, default=Path("build/labels"), help="for embeddings")
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    truth = truths.read(list(shipped()), args.folders, args.kept)
    texts, labels, shown = np.array(list(shipped().values()), float), truth.labels, truth.shown
    candidates = np.arange(len(labels)) <= labels.index(LAST_CANDIDATE)
    print(f"{len(shown)} frames of {len(set(truth.videos))} videos and stills")

    # Each fold's vocabulary is chosen without it too, by a cross-validation of the other folds.
    logits, kept = left_out_logits(truth, texts), np.zeros(shown.shape, bool)
    for fold in range(FOLDS):
        rest = truth.of(truth.videos % FOLDS != fold)
        kept[truth.videos % FOLDS == fold] = candidates & reliable(
            rest, left_out_logits(rest, texts)
        )
    given, rarer = logits > 0, ~np.isin(labels, COMMON)
    precision, recall = report("default vocabulary", given[kept], shown[kept])
    report(f"without {' and '.join(COMMON)}", given[kept & rarer], shown[kept & rarer])
    report("with no label dropped", given[:, candidates], shown[:, candidates])
    for column in np.flatnonzero((shown == 1).sum(axis=0) >= 8):
        report(f"  {labels[column]}", given[:, column], shown[:, column])

    # Each label is taken as an unknown phrase, with no correction of its own.
    as_phrases = left_out_logits(truth, texts, corrected=False)[:, rarer] + ASKED_FOR_LOGIT > 0
    in_video = np.array([(shown[truth.videos == v] == 1).any(axis=0) for v in truth.videos])
    in_video, rare = in_video[:, rarer], shown[:, rarer]
    report("phrases, in videos that show them", as_phrases[in_video], rare[in_video])
    print(f"in other videos, {as_phrases[~in_video & (rare == 0)].mean():.2%} of frames are marked")

    chosen = set(np.array(labels)[candidates & reliable(truth, logits)].tolist())
    print(f"unreliable: {', '.join(sorted(set(np.array(labels)[candidates]) - chosen))}")
    print(
        f"never shown: {(candidates & ~(shown == 1).any(axis=0) & reliable(truth, logits)).sum()}"
    )
    if differing := chosen ^ vocabulary().keys():
        print(f"vocabulary.txt must change for: {', '.join(sorted(differing))}")
    if args.write:
        fit(truth, texts).save(FITTED)
    met = [verdict("precision", precision, 0.85, at_least=True)]
    met.append(verdict("recall", recall, 0.6, at_least=True))
    return all(met) and not differing


if __name__ == "__main__":
    sys.exit(not main())
