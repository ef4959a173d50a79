"""Reads truth.txt, which says what each frame shows."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.labels.frames import embeddings

EITHER = -1
_STILLS = "movie_screenshot"


@dataclass(frozen=True)
class Truth:
    labels: list[str]
    frames: np.ndarray
    """Their embeddings."""
    shown: np.ndarray
    """For each frame and label: 1, 0 or `EITHER`."""
    videos: np.ndarray
    """For each frame, the number of its video. Each still counts as a video."""

    def of(self, rows: np.ndarray) -> "Truth":
        return Truth(self.labels, self.frames[rows], self.shown[rows], self.videos[rows])


def read(labels: list[str], folders: Iterable[Path], kept: Path) -> Truth:
    sources: dict[str, dict[str, list[str]]] = {}
    for line in Path(__file__).with_name("truth.txt").read_text().splitlines():
        if line.startswith("["):
            places = sources[line.strip("[]")] = {}
        elif line and not line.startswith("#"):
            place, _, names = line.partition(":")
            places[place] = [name.strip() for name in names.split(",") if name]
    rows = [names for places in sources.values() for names in places.values()]
    if unknown := {name.rstrip("?") for names in rows for name in names} - set(labels):
        raise SystemExit(f"truth.txt has labels that are not built in: {sorted(unknown)}")
    shown = [
        [EITHER if f"{each}?" in names else each in names for each in labels] for names in rows
    ]
    videos = [f"{name} {at * (name == _STILLS)}" for name, own in sources.items() for at in own]
    numbers = {video: number for number, video in enumerate(dict.fromkeys(videos))}
    frames = [embeddings(name, list(own), folders, kept) for name, own in sources.items()]
    return Truth(
        labels,
        np.concatenate(frames, dtype=np.float64),
        np.array(shown, int),
        np.array([numbers[video] for video in videos]),
    )
