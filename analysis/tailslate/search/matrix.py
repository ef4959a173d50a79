"""Exact search of embeddings, in one NumPy matrix."""

from collections.abc import Collection, Iterable, KeysView, ValuesView

import numpy as np
from numpy.typing import NDArray

from tailslate.embeddings.frames import WIDTH, Frames
from tailslate.search.ranking import Match, frame_match

FRAMES_PER_HIT = 8
"""Neighbours merge, so this many frames are taken for each hit that is wanted."""

# Rows that are reserved and not yet written take no memory.
_GROWTH = 2


class Matrix:
    """Blocks of frames, each of one job and known by a number. Not thread-safe."""

    def __init__(self) -> None:
        # NumPy multiplies float16 without BLAS, and many times slower.
        self._vectors = np.empty((0, WIDTH), np.float32)
        self._times = np.empty((0, 2))
        self._jobs: dict[int, str] = {}
        self._edges = [0]
        """The row at which each block begins, and the end of the last."""

    @property
    def blocks(self) -> KeysView[int]:
        return self._jobs.keys()

    @property
    def jobs(self) -> ValuesView[str]:
        return self._jobs.values()

    def reserve(self, frames: int) -> None:
        """Make room for this many more, so that adding them copies nothing."""
        used = self._edges[-1]
        if used + frames > len(self._vectors):
            rows = _GROWTH * (used + frames)
            vectors, times = np.empty((rows, WIDTH), np.float32), np.empty((rows, 2))
            vectors[:used], times[:used] = self._vectors[:used], self._times[:used]
            self._vectors, self._times = vectors, times

    def add(self, block: int, job_id: str, frames: Frames) -> None:
        self.reserve(len(frames))
        rows = slice(self._edges[-1], self._edges[-1] + len(frames))
        self._vectors[rows] = frames["embedding"]
        self._times[rows] = np.column_stack([frames["start_s"], frames["end_s"]])
        self._jobs[block] = job_id
        self._edges.append(rows.stop)

    def remove(self, blocks: Collection[int]) -> None:
        """The later blocks move up, in place."""
        edges = [0]
        for block, start, end in zip(self._jobs, self._edges, self._edges[1:], strict=False):
            if block not in blocks:
                to = edges[-1]
                if to != start:
                    for array in (self._vectors, self._times):
                        array[to : to + end - start] = array[start:end]
                edges.append(to + end - start)
        self._edges = edges
        self._jobs = {block: job for block, job in self._jobs.items() if block not in blocks}

    def nearest(self, query: NDArray[np.float32], hits: int, among: Collection[str]) -> list[Match]:
        """The best frames of all, and the best of each of the best jobs. `among` names jobs."""
        if not among:
            return []
        jobs, edges = list(self._jobs.values()), np.array(self._edges)
        cosines = self._vectors[: edges[-1]] @ query
        cosines[np.repeat([job not in among for job in jobs], np.diff(edges))] = -np.inf
        rows = set(_greatest(cosines, FRAMES_PER_HIT * hits))
        best_jobs: set[str] = set()
        for block in np.argsort(-np.maximum.reduceat(cosines, edges[:-1])):
            if len(best_jobs) == hits:
                break
            if jobs[block] not in best_jobs:
                best_jobs.add(jobs[block])
                start, end = edges[block : block + 2].tolist()
                rows.update(start + row for row in _greatest(cosines[start:end], FRAMES_PER_HIT))
        found = [row for row in rows if cosines[row] > -np.inf]
        blocks = np.searchsorted(edges, found, side="right") - 1
        return [
            frame_match(float(cosines[row]), jobs[block], *self._times[row].tolist())
            for row, block in zip(found, blocks, strict=True)
        ]


def _greatest(values: NDArray[np.float32], count: int) -> Iterable[int]:
    if len(values) <= count:
        return range(len(values))
    return map(int, np.argpartition(values, -count)[-count:])
