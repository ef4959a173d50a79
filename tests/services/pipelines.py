"""Pipelines that a test can hold up or break. The services find them as a plug-in."""

import asyncio
import ctypes
import json
import os
from pathlib import Path
from typing import Literal

import numpy as np

from tailslate import Look, Marker, Pipeline, Span


class Rigged(Pipeline[float]):
    """Marks each second with its brightness."""

    folder: Path | None = None
    """Its file `log` gets each second that is observed, and the process's id."""
    trouble: Literal["pause", "crash", "hang", "raise"] | None = None
    """Happens at `at_s`, until the folder has a file `go`."""
    at_s: float = 5
    padding: int = 0
    marks: str = "[]"
    """More markers, as JSON: for each, its type, start and end in seconds, and other fields."""

    def look(self, video, seen):
        yield Look(span=video.span, size=(16, 16), every=video.ticks(1))

    async def observe(self, batch, models):
        seconds = [round(batch.video.seconds(time)) for time in batch.times]
        if self.folder:
            with (self.folder / "log").open("a") as log:
                log.writelines(f"{second} {os.getpid()}\n" for second in seconds)
        while self.at_s in seconds and self.trouble and not (self.folder / "go").exists():
            match self.trouble:
                case "pause":
                    await asyncio.sleep(0.02)
                case "crash":
                    ctypes.string_at(0)
                case "hang":  # In native code, holding the interpreter's lock.
                    ctypes.PyDLL(None).sleep(120)
                case "raise":
                    raise ValueError("no luck\0 with https://me:hunter2@host/path?token=hunter2")
        return await self.measure(batch.pixels.mean(axis=(1, 2, 3)), models)

    async def measure(self, brightness, models):
        return brightness.tolist()

    def conclude(self, video, seen):
        for time, level in seen.frames.items():
            span = Span(time, time + video.ticks(1))
            yield Marker.over(video, span, "label", level=level, padding="x" * self.padding)
        for type, start_s, end_s, fields in json.loads(self.marks):
            yield Marker.over(video, Span(video.ticks(start_s), video.ticks(end_s)), type, **fields)


class Served(Rigged):
    """The same, through the model `toy`, and with a second round."""

    uses = ("toy",)

    def look(self, video, seen):
        yield from super().look(video, seen)
        if seen.frames:
            yield Look(span=Span(0, video.ticks(1)), size=(16, 16), every=video.ticks(0.5))

    async def measure(self, brightness, models):
        answer = await models.infer("toy", x=brightness[:, None].astype(np.float32))
        return answer["y"][:, 0].tolist()


class Rig:
    """A test's side of a rigged pipeline."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)

    def job(self, trouble=None, pipeline="rigged", **options):
        options |= {"folder": str(self.folder), "trouble": trouble}
        return {"pipelines": [pipeline], "options": {pipeline: options}}

    def observers(self, second=5):
        """The id of the process that observed this second, for each time that one did."""
        log = self.folder / "log"
        lines = map(str.split, log.read_text().splitlines() if log.exists() else [])
        return [int(pid) for observed, pid in lines if int(observed) == second]

    def go(self):
        (self.folder / "go").touch()
