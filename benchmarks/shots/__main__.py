"""Scores `shots` and PySceneDetect's adaptive detector. Exits with 1 if a target is missed."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import cv2
import scenedetect

from benchmarks.cost.measure import run, verdict
from benchmarks.shots.every_frame import EveryFrame, starts_of
from benchmarks.shots.film import Transition, edit, encode
from benchmarks.shots.footage import Rendered, Take, takes_in
from tailslate import analyze

MOST_CPU = 0.6
MOST_MOVED_FRAMES = {"cut": 0, "dissolve": 2, "fade": 2}
FILM_S = 120
OURS, UNSKIMMED, THEIRS = "shots", "shots, decoding every frame", "PySceneDetect"

Starts = dict[int, str]
"""The first frame of each shot but the first, and its kind of transition where that is known."""


def theirs(path: Path) -> Starts:
    scenes = scenedetect.detect(str(path), scenedetect.AdaptiveDetector())
    return {start.frame_num: "" for start, _ in scenes[1:]}


DETECTORS: dict[str, Callable[[Path], Starts]] = {
    OURS: lambda path: starts_of(analyze(path, "shots")),
    UNSKIMMED: lambda path: starts_of(analyze(path, {"shots": EveryFrame()})),
    THEIRS: theirs,
}


def score(truth: Sequence[Transition], found: Starts) -> Counter[str]:
    """A cut must be found at its frame, and any other transition once, anywhere inside it."""
    hits = Counter(each.kind for each in truth if any(each.first <= f <= each.last for f in found))
    return hits + Counter(false=len(found) - hits.total())


def unmatched(these: Starts, those: Starts) -> list[int]:
    return [
        frame
        for frame, kind in these.items()
        if all(k != kind or abs(f - frame) > MOST_MOVED_FRAMES[kind] for f, k in those.items())
    ]


def compare(path: Path, truth: Sequence[Transition], is_1080p: bool = True) -> bool:
    """Whether the targets are met. With no truth, accuracy is judged by decoding every frame."""
    cv2.setNumThreads(0)  # For all: threads would only add to the CPU time.
    totals, found, f1, cpu_s = Counter(each.kind for each in truth), {}, {}, {}
    scores = ["Cuts", "Dissolves", "Fades", "False", "F1"] if truth else ["Transitions"]
    print(f"| Detector | {' | '.join(scores)} | CPU, s |\n" + "|---" * (len(scores) + 2) + "|")
    for name, detect in DETECTORS.items():
        began = process_time()
        found[name] = starts = detect(path)
        cpu_s[name], cells = process_time() - began, [str(len(starts))]
        if truth:
            counts = score(truth, starts)
            f1[name] = 2 * (len(starts) - counts["false"]) / (len(starts) + len(truth))
            cells = [f"{counts[kind]} of {totals[kind]}" for kind in MOST_MOVED_FRAMES]
            cells += [str(counts["false"]), f"{f1[name]:.3f}"]
        print(f"| {name} | {' | '.join(cells)} | {cpu_s[name]:.1f} |", flush=True)

    changed = unmatched(found[OURS], found[UNSKIMMED]) + unmatched(found[UNSKIMMED], found[OURS])
    met = [verdict(f"\ntransitions that skipping changed {sorted(changed)}", len(changed), 0)]
    if truth:
        met.append(verdict("F1", f1[OURS], max(f1[UNSKIMMED], f1[THEIRS]), at_least=True))
    cheap = verdict("CPU time against PySceneDetect's", cpu_s[OURS] / cpu_s[THEIRS], MOST_CPU)
    return all(met) and (cheap or not is_1080p)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.shots", description=__doc__)
    parser.add_argument("footage", type=Path, nargs="?", help="a folder; by default it is rendered")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shots", type=int, default=60, help="of about 2.5 s each")
    parser.add_argument("--height", type=int, default=1080, help="the CPU target is for 1080")
    parser.add_argument("--film", type=Path, help=f"time its first {FILM_S} s, and edit nothing")
    options = parser.parse_args()

    truth: list[Transition] = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "film.mp4")
        if options.film:
            run(["ffmpeg", "-v", "error", "-t", FILM_S, "-i", options.film, "-c", "copy", path])
        else:
            rendered: list[list[Take]] = [[Rendered(100 * number)] for number in range(40)]
            videos = takes_in(options.footage) if options.footage else rendered
            if len(videos) < 2:
                parser.error(f"{options.footage} needs two videos or more, with 3 s free of cuts")
            encode(path, edit(videos, options.seed, options.shots, truth), options.height)
        return not compare(path, truth, options.height == 1080)


if __name__ == "__main__":
    sys.exit(main())
