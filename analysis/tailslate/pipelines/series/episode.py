"""An episode's fingerprints, which are the pipeline's artefact. Its times are in seconds, because
episodes need not share a time base."""

import io
import re
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tailslate.pipelines.series.sound_hashes import Hashes
from tailslate.pipelines.series.thumbnails import Thumbnails, Vectors, detail, is_blank

# Chapter titles that name a part. A chapter only helps to place the edges of what was found.
_TITLES = {
    "intro": re.compile(r"\b(intro|introduction|opening|op|titles?)\b", re.IGNORECASE),
    "recap": re.compile(r"\b(recap|previously)\b", re.IGNORECASE),
    "preview": re.compile(r"\b(preview|next (on|time|episode|week))\b", re.IGNORECASE),
}

# A keyframe is taken to show a shot that lasts no longer than this on either side of it.
_KEYFRAME_REACH_S = 6


class Stretch(NamedTuple):
    start_s: float
    end_s: float

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s

    def overlap_s(self, other: "Stretch") -> float:
        return max(0, min(self.end_s, other.end_s) - max(self.start_s, other.start_s))


@dataclass(frozen=True, eq=False)
class Episode:
    duration_s: float
    times: NDArray[np.float64]
    """Of the sampled frames, in order. There is at least one."""
    thumbnails: Thumbnails
    dense: NDArray[np.bool_]
    """Whether every frame around the sample was decoded, so that all the cuts there are known."""
    cuts: NDArray[np.bool_]
    """Whether the sample is the first frame of a shot."""
    sound: Hashes
    chapters: NDArray[np.float64]
    """The start and end of each of the file's own chapters."""
    chapter_titles: NDArray[np.str_]

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez_compressed(file, **{each.name: getattr(self, each.name) for each in fields(self)})
        return file.getvalue()

    @classmethod
    def from_bytes(cls, artefact: bytes) -> Self:
        with np.load(io.BytesIO(artefact)) as arrays:
            stored = dict(arrays)
        return cls(duration_s=float(stored.pop("duration_s")), **stored)

    @cached_property
    def detail(self) -> Vectors:
        return detail(self.thumbnails)

    @cached_property
    def blank(self) -> NDArray[np.bool_]:
        return is_blank(self.thumbnails)

    @cached_property
    def cut_times(self) -> NDArray[np.float64]:
        """The known cuts, with the video's own start and end."""
        return np.unique([self.times[0], *self.times[self.cuts], self.duration_s])

    def cut_near(self, time_s: float, within_s: float) -> float | None:
        nearest = float(self.cut_times[np.abs(self.cut_times - time_s).argmin()])
        return nearest if abs(nearest - time_s) <= within_s else None

    def shot_at(self, time_s: float) -> Stretch:
        """The shot that a sample is in. Between keyframes, some cuts may be unknown."""
        reach_s = np.inf if self.dense[np.searchsorted(self.times, time_s)] else _KEYFRAME_REACH_S
        after = np.searchsorted(self.cut_times[:-1], time_s, side="right")
        start_s, end_s = self.cut_times[after - 1 : after + 1].tolist()
        return Stretch(max(start_s, time_s - reach_s), min(end_s, time_s + reach_s))

    def between(self, start_s: float, end_s: float) -> NDArray[np.int64]:
        """The indices of the samples from one time up to another."""
        return np.arange(*np.searchsorted(self.times, [start_s, end_s]))

    def chapters_named(self, part: str) -> list[Stretch]:
        titled = zip(self.chapters.tolist(), self.chapter_titles.tolist(), strict=True)
        return [Stretch(*edges) for edges, title in titled if _TITLES[part].search(title)]
