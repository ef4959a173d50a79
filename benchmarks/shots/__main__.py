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

from benchmarks.shots.film import RATE, Transition, edit, encode
from benchmarks.shots.footage import Rendered, Take, takes_in
from tailslate import analyze

MOST_CPU = 0.6
KINDS = ("cut", "dissolve", "fade")


def ours(path: Path) -> list[int]:
    return [round(shot.start_s * RATE) for shot in analyze(path, "shots").markers[1:]]


def theirs(path: Path) -> list[int]:
    scenes = scenedetect.detect(str(path), scenedetect.AdaptiveDetector())
    return [start.frame_num for start, _ in scenes[1:]]


def score(truth: Sequence[Transition], found: Sequence[int]) -> Counter[str]:
    """A cut must be found at its frame, and any other transition once, anywhere inside it."""
    hits = Counter(each.kind for each in truth if any(each.first <= f <= each.last for f in found))
    return hits + Counter(false=len(found) - hits.total())


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.shots", description=__doc__)
    parser.add_argument("footage", type=Path, nargs="?", help="a folder; by default it is rendered")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shots", type=int, default=60, help="of about 2.5 s each")
    parser.add_argument("--height", type=int, default=1080)
    options = parser.parse_args()

    rendered: list[list[Take]] = [[Rendered(100 * number)] for number in range(40)]
    videos = takes_in(options.footage) if options.footage else rendered
    if len(videos) < 2:
        parser.error(f"{options.footage} needs two videos or more, each with 3 s free of cuts")
    truth: list[Transition] = []
    detectors: dict[str, Callable[[Path], list[int]]] = {"shots": ours, "PySceneDetect": theirs}
    f1, cpu_s = {}, {}
    with TemporaryDirectory() as folder:
        path = Path(folder, "film.mp4")
        encode(path, edit(videos, options.seed, options.shots, truth), options.height)
        cv2.setNumThreads(0)  # For both: threads would only add to the CPU time.
        totals = Counter(each.kind for each in truth)
        print("| Detector | Cuts | Dissolves | Fades | False | F1 | CPU, s |\n" + "|---" * 7 + "|")
        for name, detect in detectors.items():
            began = process_time()
            found = detect(path)
            cpu_s[name], counts = process_time() - began, score(truth, found)
            f1[name] = 2 * (len(found) - counts["false"]) / (len(found) + len(truth))
            recall = " | ".join(f"{counts[kind]} of {totals[kind]}" for kind in KINDS)
            print(f"| {name} | {recall} | {counts['false']} | {f1[name]:.3f} | {cpu_s[name]:.1f} |")
    ratio = cpu_s["shots"] / cpu_s["PySceneDetect"]
    print(f"\nCPU time: {ratio:.2f} of PySceneDetect's; the target at 1080p is {MOST_CPU}")
    return f1["shots"] <= f1["PySceneDetect"] or (options.height == 1080 and ratio > MOST_CPU)


if __name__ == "__main__":
    sys.exit(main())
