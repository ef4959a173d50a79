"""Runs the real `credits` search with trial weights, and remembers what each look saw.

Observations do not depend on the weights, so a second run of a title decodes and infers only what
the first did not look at. Delete the cache after changing what `credits` observes.
"""

import pickle
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, nullcontext
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, Self

import cv2
from pydantic import PrivateAttr

from tailslate import Batch, Look, Marker, Pixels, Seen, Span, Video
from tailslate.engine.inference import SharedModels
from tailslate.engine.planner import plan
from tailslate.engine.scanner import scan
from tailslate.engine.segments import Scan, Segment, seen_by
from tailslate.lettering.lines import detection_size
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tailslate.pipelines.credits import Credits
from tailslate.pipelines.credits.evidence import Speech
from tailslate.pipelines.credits.observation import SIGLIP_SIZE, DetailLevel, Observation, observe
from tailslate.pipelines.credits.weights import Weights
from tailslate_connector import InProcess
from tailslate_connector.connector import gather_batch
from tailslate_connector.tensors import Tensors, split
from tailslate_models import fetch

_WHOLE_VIDEO_S = 1e6


class Trial(Credits):
    _weights: Weights = PrivateAttr()

    @classmethod
    def of(cls, weights: Weights) -> Self:
        trial = cls()
        trial._weights = weights
        return trial

    def weights(self) -> Weights:
        return self._weights


class Run(NamedTuple):
    video: Video
    seen: Seen[Observation, Speech]
    markers: list[Marker]
    rounds: int

    @property
    def duration_s(self) -> float:
        return self.video.seconds(self.video.span.end)


class Replay(InProcess):
    """A connector whose answers are cached, and the search on top of it."""

    def __init__(self, cache: Path) -> None:
        models = [fetch(name) for name in Credits.uses]
        super().__init__({model.id.served_name: model.path for model in models})
        self.pins = {model.id.name: model.id for model in models}
        cache.parent.mkdir(parents=True, exist_ok=True)
        self._cache = sqlite3.connect(cache, isolation_level=None, timeout=60)
        self._cache.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS cache (key PRIMARY KEY, value)"
        )

    async def infer(self, model: str, tensors: Tensors) -> Tensors:
        infer = super().infer
        return await gather_batch(
            self._cached(
                model.encode() + b"".join(tensor.tobytes() for tensor in item.values()),
                lambda item=item: infer(model, item),
            )
            for item in split(tensors, max_items=1)
        )

    async def run(self, path: Path, weights: Weights) -> Run:
        pipelines = {"credits": (trial := Trial.of(weights))}
        with FileSource(path) as source, ExitStack() as stack:
            video, _ = probe(source)
            readers: list[Reader] = []

            async def scanned(part: Segment) -> Scan:
                if not readers:
                    readers.append(stack.enter_context(Reader(source, video)))
                return await scan(readers[0], part, pipelines, self, self.pins)

            scans: list[Scan] = []
            while segments := plan(video, pipelines, scans, _WHOLE_VIDEO_S):
                (segment,) = segments
                for part in _parts(segment):
                    key = f"{video.fingerprint} {part.model_dump_json()}".encode()
                    done = await self._cached(key, lambda part=part: scanned(part))
                    part = part.model_copy(update={"round": segment.round})
                    scans.append(done.model_copy(update={"segment": part}))
        seen = seen_by("credits", trial, scans)
        return Run(video, seen, list(trial.conclude(video, seen)), scans[-1].segment.round + 1)

    async def still(self, picture: Pixels) -> Observation:
        """A picture, surveyed and shown to SigLIP as a frame would be."""
        video = Video.model_construct(height=picture.shape[0], width=picture.shape[1])
        models = SharedModels(self, self.pins, nullcontext)

        async def observed(detail: DetailLevel, size: tuple[int, int]) -> Observation:
            look = Look(span=Span(0, 1), size=size, crops=True, purpose=detail)
            pixels = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)[None]
            batch = Batch(video, look, [0], pixels, pixels[:0], [lambda: picture])
            return (await observe(batch, models))[0]

        seen = await observed(DetailLevel.SURVEY, detection_size(video))
        appearance = await observed(DetailLevel.APPEARANCE, SIGLIP_SIZE)
        return seen.model_copy(update={"embedding": appearance.embedding})

    async def _cached(self, identity: bytes, compute: Callable[[], Awaitable[Any]]) -> Any:
        key = sha256(identity).digest()
        if row := self._cache.execute("SELECT value FROM cache WHERE key = ?", [key]).fetchone():
            return pickle.loads(row[0])
        value = await compute()
        self._cache.execute("REPLACE INTO cache VALUES (?, ?)", [key, pickle.dumps(value)])
        return value


def _parts(segment: Segment) -> list[Segment]:
    """A segment for each look and window, which is the same in whatever round it is asked for."""
    blank = Segment(round=0, span=segment.span, looks={}, share=0)
    looks = sorted(segment.looks.get("credits", []), key=lambda k: (not k.keyframes, k.span))
    return [
        *(blank.model_copy(update={"looks": {"credits": [look]}}) for look in looks),
        *(
            blank.model_copy(update={"windows": {"credits": [window]}})
            for window in segment.windows.get("credits", [])
        ),
    ]
