"""Reads blocks of credits, and the scenes between and after them, off the sequence model."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import log1p
from statistics import fmean

import numpy as np

from tailslate import Video
from tailslate.pipelines.credits.evidence import Evidence
from tailslate.pipelines.credits.sequence import MOST_ODDS, margins

_CREDITS_CHAPTER = re.compile(
    r"^(?!.*(post|mid|after).?cr[eé]dit).*(cr[eé]dit|outro|^ending\b|end titles|abspann"
    r"|g[eé]n[eé]rique|titoli|титры|エンディング|片尾)",
    re.IGNORECASE,
)
# Chapters are often set by eye, or on a keyframe.
_CHAPTER_S = 3
# Lettering that misses being credits by less than this margin is worth a person's look.
DOUBT = 4.0
_SHORTEST_SCENE_S = 1
# A picture that turns black this soon after the last lettering is the end of the credits' fade.
FADE_S = 1
# A start counts as right within this, so the margins this far to each side say how sure it is.
_TOLERANCE_S = 1
_FIRST_CARDS_S = 6


class Timeline:
    """Blocks and scenes are ranges of indices into `frames`."""

    def __init__(self, video: Video, frames: Sequence[Evidence]) -> None:
        self.video, self.frames = video, frames
        self.margins = margins(frames, self._hinted())
        self.blocks = self._blocks()
        while self.blocks and self._opens_the_video(self.blocks[0]):
            self.margins[: self.blocks.pop(0).stop] = -np.inf
        self.scenes = list(self._scenes())

    def certainty(self, block: range) -> tuple[float, float]:
        """The odds of the block's first lettering, and its margin over any other start."""
        start, ticks = self.frames[block.start].time, self.video.ticks
        lettered = [self.frames[index] for index in block if self.frames[index].lettered]
        first = [frame for frame in lettered if frame.time < start + ticks(_FIRST_CARDS_S)]
        odds = [min(frame.odds, MOST_ODDS) for frame in first]
        rivals = [
            abs(self.margins[index])
            for index, frame in enumerate(self.frames[: block.stop])
            if not frame.empty and abs(frame.time - start) >= ticks(_TOLERANCE_S)
        ]
        margin = min([self.margins[block.start : block.stop].max(), *rivals])
        return fmean(odds, [frame.seconds for frame in first]), log1p(margin)

    def doubtful(self) -> Evidence | None:
        """With no block found, the frame that came closest to being one, if any came close."""
        lettered = [index for index, frame in enumerate(self.frames) if frame.lettered]
        best = max(lettered, key=lambda index: self.margins[index], default=None)
        if self.blocks or best is None or self.margins[best] < -DOUBT:
            return None
        return self.frames[best]

    def _hinted(self) -> list[int]:
        """The frames near the start of a chapter that is named for credits."""
        chapters = self.video.chapters
        starts = [each.span.start for each in chapters if _CREDITS_CHAPTER.search(each.title)]
        reach = self.video.ticks(_CHAPTER_S)
        return [
            index
            for index, frame in enumerate(self.frames)
            if any(abs(frame.time - start) <= reach for start in starts)
        ]

    def _blocks(self) -> list[range]:
        """Each runs from its first lettering to its last."""
        blocks = []
        for credits, indices in groupby(range(len(self.frames)), lambda i: self.margins[i] > 0):
            if credits and (lettered := [i for i in indices if self.frames[i].lettered]):
                blocks.append(range(lettered[0], lettered[-1] + 1))
        return blocks

    def _opens_the_video(self, block: range) -> bool:
        """Whether these are opening credits, with more story after them than video up to there."""
        so_far = self.frames[block[-1]].time - self.video.span.start
        story = self._story(block.stop, len(self.frames))
        return sum(self.frames[index].seconds for index in story) > self.video.seconds(so_far)

    def _story(self, start: int, stop: int) -> list[int]:
        return [
            index
            for index, frame in enumerate(self.frames[start:stop], start)
            if self.margins[index] <= 0 and not frame.empty
        ]

    def _scenes(self) -> Iterator[range]:
        stops = [*(block.start for block in self.blocks[1:]), len(self.frames)]
        for block, stop in zip(self.blocks, stops, strict=False):
            fade_end = self.frames[block[-1]].time + self.video.ticks(FADE_S)
            fade = [i for i in range(block.stop, stop) if self.frames[i].time < fade_end]
            start = max((i for i in fade if self.frames[i].empty), default=block.stop)
            story = self._story(start, stop)
            if sum(self.frames[index].seconds for index in story) >= _SHORTEST_SCENE_S:
                yield range(story[0], story[-1] + 1)
