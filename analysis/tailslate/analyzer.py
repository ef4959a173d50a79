"""Analyses a video on this machine, scanning one segment on each core."""

import asyncio
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from tailslate.engine.artefacts import ArtefactCache, Artefacts
from tailslate.engine.backend import Backend
from tailslate.engine.conclusion import conclude
from tailslate.engine.phrases import embed_phrases
from tailslate.engine.planner import SEGMENT_S, plan
from tailslate.engine.registry import PipelineChoice, Pipelines, load_pipelines, models_needed
from tailslate.engine.scanner import scan
from tailslate.engine.segments import Scan, Segment
from tailslate.media import strm
from tailslate.media.adaptive.presentation import Media
from tailslate.media.opening import Preprocess, open_source, reader_class
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.result import Result
from tailslate.seasons import compare_episodes
from tailslate.video import MIN_LINES, Video
from tailslate_connector import Tls
from tailslate_connector.in_process import usable_cores
from tailslate_models import ModelId
from tailslate_models.library import ModelLibrary

OnProgress = Callable[[str, float, float], None]
"""Called with a step's label, the amount done, and the total."""

# Below this, opening readers and seeking cost more than another core gives.
_SHORTEST_SEGMENT_S = 5


class Analyzer:
    """Analyses videos one after another, loading the models once. An async context manager.

    The models run in this process, or on the Triton replicas at the `triton` addresses. In process,
    they come from `library`, or else from a library made of `cache_dir` and `models_dir`. Of an
    HLS or DASH stream, it reads the smallest rendition with `min_lines`, or else the largest.
    """

    def __init__(
        self,
        pipelines: PipelineChoice = "credits",
        *,
        triton: str | Sequence[str] = (),
        tls: Tls | None = None,
        cache_dir: Path | None = None,
        models_dir: Path | None = None,
        preprocess: Preprocess = "opencv",
        on_progress: OnProgress | None = None,
        library: ModelLibrary | None = None,
        min_lines: int = MIN_LINES,
    ) -> None:
        self._min_lines = min_lines
        self._pipelines = load_pipelines(pipelines)
        self._reader_class = reader_class(preprocess)
        addresses = triton.split(",") if isinstance(triton, str) else triton
        self._library = library = library or ModelLibrary(cache_dir, models_dir)
        self._backend = Backend(library, addresses, tls, self._report_download)
        self._cache = ArtefactCache(library.cache_dir)
        self._pins: dict[str, ModelId] = {}
        self._report = on_progress or (lambda label, done, total: None)

    async def analyze(self, video: str | os.PathLike[str]) -> Result:
        """Analyse a file, an `http(s)://` URL, or the URL in a `.strm` file."""
        return (await self.analyze_season([video]))[0]

    async def analyze_season(self, episodes: Iterable[str | os.PathLike[str]]) -> list[Result]:
        """Analyse a season's episodes, given in order. `series` compares them with each other."""
        analyses = [await self.analyze_with_artefacts(video) for video in episodes]
        return await asyncio.to_thread(compare_episodes, analyses, self._pipelines)

    async def analyze_with_artefacts(
        self, video: str | os.PathLike[str]
    ) -> tuple[Result, dict[str, bytes]]:
        """What the pipelines find in this video alone, and the artefacts that they leave."""
        address = await asyncio.to_thread(strm.follow, video)
        with await asyncio.to_thread(open_source, address, self._min_lines) as source:
            probed, probing = await asyncio.to_thread(probe, source)
            # After probing, so that a bad file downloads no model.
            pins = await self._pinned(models_needed(self._pipelines))
            pipelines = await asyncio.to_thread(embed_phrases, self._pipelines, self._library)
            artefacts = Artefacts(self._cache, probed.fingerprint, self._pipelines, pins)
            scans = await self._scan(source, probed, artefacts.still_looking, pins)
        kept = artefacts.complete(probed, scans)
        result = conclude(
            probed,
            pipelines,
            scans,
            probing=probing,
            models=pins,
            backend=self._backend.connector.backend,
            artefacts=kept,
        )
        return result, kept

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._backend.connector.aclose()

    async def _pinned(self, names: Sequence[str]) -> dict[str, ModelId]:
        if missing := [name for name in names if name not in self._pins]:
            self._pins |= await self._backend.newest(missing)
        return {name: self._pins[name] for name in names}

    def _report_download(self, label: str, done: float, total: float) -> None:
        # Under `asyncio.run`, Ctrl-C cancels the task, which a download would not notice.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError
        self._report(label, done, total)

    async def _scan(
        self, source: Media, video: Video, pipelines: Pipelines, pins: dict[str, ModelId]
    ) -> list[Scan]:
        """Adds to `pins` the optional models that it needs."""
        cores = usable_cores()
        # Two segments a core, so that a core that finishes early has more to take.
        segment_s = video.seconds(video.span.length) / (2 * cores)
        segment_s = min(SEGMENT_S, max(_SHORTEST_SEGMENT_S, segment_s))
        scans: list[Scan] = []
        done: dict[tuple[int, int], float] = {}
        idle_readers: list[Reader] = []

        async def scan_each(segments: Iterable[Segment]) -> None:
            for segment in segments:

                def advance(fraction: float, segment: Segment = segment) -> None:
                    done[segment.round, segment.span.start] = segment.share * fraction
                    self._report("analysing", sum(done.values()), 1)

                if not idle_readers:
                    idle_readers.append(stack.enter_context(self._reader_class(source, video)))
                reader, connector = idle_readers.pop(), self._backend.connector
                scans.append(await scan(reader, segment, pipelines, connector, pins, advance))
                advance(1)
                idle_readers.append(reader)

        with ExitStack() as stack:
            while segments := plan(video, pipelines, scans, segment_s):
                busy = {name for each in segments for name in each.pipelines}
                pins |= await self._pinned(models_needed(pipelines, busy))
                queue = iter(segments)
                try:
                    async with asyncio.TaskGroup() as group:
                        for _ in range(cores):
                            group.create_task(scan_each(queue))
                except ExceptionGroup as failures:
                    raise failures.exceptions[0] from failures.exceptions[0].__cause__
        return scans


def analyze(
    video: str | os.PathLike[str],
    pipelines: PipelineChoice = "credits",
    *,
    triton: str | Sequence[str] = (),
) -> Result:
    """Analyse one file or URL. For many videos, or more settings, see `Analyzer`."""

    async def run() -> Result:
        async with Analyzer(pipelines, triton=triton) as analyzer:
            return await analyzer.analyze(video)

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # Event loops cannot nest, and a notebook already runs one in this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, run()).result()
    return asyncio.run(run())
