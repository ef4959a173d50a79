"""Refit the weights of `credits`, and score each title with weights that have not seen it.

The search chooses which frames to look at, so the frames to fit are those that it chooses with the
weights in the package. Run this again if the new weights differ much from those.
"""

import argparse
import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.credits.fitting import Example, examples, fit, logistic, prompt_heads
from benchmarks.credits.replay import Replay, Run, Trial
from tailslate.evaluation.scoring import Score, score, total
from tailslate.evaluation.truth import Title, read_truth
from tailslate.pipelines.credits.evidence import embedding
from tailslate.pipelines.credits.features import describe
from tailslate.pipelines.credits.weights import FILE, Weights, shipped

# What a still weighs in the fit, where a title weighs 1. Nearly all with lettering are credits.
_STILL_WEIGHT = 0.005
# Generated titles are left out in this many groups, and real ones singly.
_GROUPS = 5
_CONFIDENCE_PENALTY = 1.0
# Most of these titles are generated, and real ones go wrong more often. So each wrong block
# counts as this many, and the confidence errs low.
_WRONG_WEIGHT = 5
_REVIEW_BELOW = 0.8


async def refit(
    replay: Replay, real: Sequence[Title], generated: Sequence[Title], stills: Mapping[Path, bool]
) -> Weights:
    titles, prompts, before = [*real, *generated], prompt_heads(), shipped()
    data = [each async for each in _stills(replay, stills)]
    for index, title in enumerate(titles):
        run = await replay.run(Path(title.file), before)
        data += examples(index, run, title.spans)

    groups = [range(index, index + 1) for index in range(len(real))]
    groups += [range(len(real) + first, len(titles), _GROUPS) for first in range(_GROUPS)]
    left_out: dict[int, tuple[Run, Weights]] = {}
    for group in groups:
        weights = fit([e for e in data if e.title not in group], prompts, before.confidence)
        for index in group:
            left_out[index] = await replay.run(Path(titles[index].file), weights), weights

    blocks = {index: list(_blocks(titles[index], *left_out[index])) for index in left_out}

    def calibrated(without: range = range(0)) -> np.ndarray:
        rows = [row for index in blocks if index not in without for row in blocks[index]]
        certainties, right = zip(*rows, strict=True)
        weights = [1 if each else _WRONG_WEIGHT for each in right]
        return logistic(certainties, right, weights, _CONFIDENCE_PENALTY)

    scores: dict[int, Score] = {}
    for group in groups:
        for index in group:
            run, weights = left_out[index]
            trial = Trial.of(weights._replace(confidence=calibrated(without=group)))
            markers = trial.conclude(run.video, run.seen)
            scores[index] = score(titles[index].spans, markers, run.duration_s)
    for name, part in (("real", range(len(real))), ("generated", range(len(real), len(titles)))):
        _report(name, [(titles[index], scores[index]) for index in part])
    return fit(data, prompts, calibrated())


async def _stills(replay: Replay, stills: Mapping[Path, bool]) -> AsyncIterator[Example]:
    """The stills that have lettering. They are never left out."""
    for path, is_credits in stills.items():
        (sample,) = describe({0: await replay.still(np.asarray(Image.open(path).convert("RGB")))})
        if sample.features:
            yield Example(-1, is_credits, _STILL_WEIGHT, sample.features, embedding(sample))


def _blocks(title: Title, run: Run, weights: Weights) -> Iterator[tuple[Sequence[float], bool]]:
    """Each block's certainty, and whether it is right: on time if first, and skipping no story."""
    timeline = Trial.of(weights).timeline(run.video, run.seen)
    markers = [marker for marker in run.markers if marker.type == "end_credits"]
    for block, marker in zip(timeline.blocks, markers, strict=True):
        faults = score(title.spans, [marker], run.duration_s).faults
        late = "start" in faults and marker is markers[0]
        yield timeline.certainty(block), not late and "story_lost" not in faults


def _report(name: str, scored: Sequence[tuple[Title, Score]]) -> None:
    print(f"Left out of the fit, {name}: {total([s for _, s in scored], _REVIEW_BELOW)}")
    for title, each in scored:
        if each.faults:
            print(f"  {title.id}: {', '.join(each.faults)}; start error {each.start_error_s} s,"
                  f" confidence {each.confidence}")  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path, help="a truth file of real titles")
    parser.add_argument("generated", type=Path, help="one of generated titles, seeds below 1000")
    parser.add_argument("stills", type=Path, nargs=2, help="folders of credits, then of scenes")
    parser.add_argument("--cache", type=Path, default=Path("build/credits-fit.db"))
    args = parser.parse_args()
    titles = read_truth(args.real), read_truth(args.generated)
    stills = {path: each == args.stills[0] for each in args.stills for path in each.iterdir()}
    weights = asyncio.run(refit(Replay(args.cache), *titles, stills))
    np.savez(FILE, **{name: each.astype(np.float32) for name, each in weights._asdict().items()})


if __name__ == "__main__":
    main()
