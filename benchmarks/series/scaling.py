"""The time to compare 10 episodes of 45 minutes, and 100: python -m benchmarks.series.scaling

The fingerprints are random, but as many as real episodes have, and share an intro and recaps.
"""

import time

import numpy as np

from tailslate.pipelines.series.episode import Episode
from tailslate.pipelines.series.season import compare
from tailslate.pipelines.series.sound_hashes import HOP_S
from tailslate.pipelines.series.thumbnails import THUMBNAIL_BYTES

SHOT_S = 3
TIMES = np.concatenate(
    [np.arange(0, 180, 1 / 8), np.arange(180, 2610, SHOT_S), np.arange(2610, 2700, 1 / 8)]
)


def story(seed: int) -> np.ndarray:
    """A thumbnail for each shot."""
    shape = (2700 // SHOT_S, THUMBNAIL_BYTES)
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def artefact(number: int) -> bytes:
    shots, intro_at = story(number + 1), 30 + 7 * number % 200
    shots[intro_at : intro_at + 10] = story(0)[:10]
    if number:
        shots[:10] = story(number)[300:800:50]
    return Episode(
        duration_s=2700,
        times=TIMES,
        thumbnails=shots[(TIMES // SHOT_S).astype(int)],
        dense=(TIMES < 180) | (TIMES >= 2610),
        cuts=TIMES % SHOT_S == 0,
        sound=np.random.default_rng(number).integers(1, 2**32, round(1440 / HOP_S), np.uint32),
        chapters=np.zeros((0, 2)),
        chapter_titles=np.array([], np.str_),
    ).to_bytes()


if __name__ == "__main__":
    for count in (10, 100):
        artefacts = [artefact(number) for number in range(count)]
        began = time.process_time()
        found = [part.type for parts in compare(artefacts) for part in parts]
        cpu_s = time.process_time() - began
        counts = f"{found.count('intro')} intros, {found.count('recap')} recaps"
        print(f"{count} episodes: {cpu_s:.1f} CPU s, {cpu_s / count:.2f} each; {counts}")
