"""Runs a job's steps on this machine, with a segment on each core."""

import asyncio
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, Self

from tailslate.engine.conclusion import conclude
from tailslate.engine.inference import onnx_files, pin_served
from tailslate.engine.planner import SEGMENT_S, plan
from tailslate.engine.registry import PipelineChoice, load_pipelines, models_used
from tailslate.engine.scanner import scan
from tailslate.engine.segments import Scan, Segment
from tailslate.errors import TailslateError
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource, Source
from tailslate.result import Result
from tailslate.video import Video
from tailslate_connector import Connector, InProcess, Tls, TritonPool
from tailslate_models import ModelId
from tailslate_models.library import ModelLibrary

OnProgress = Callable[[str, float, float], None]
"""Is told that a step, by its label, has done so much of a total."""

Preprocess = Literal["opencv", "dali"]

# Below this, opening readers and seeking cost more than another core gives.
_SHORTEST_SEGMENT_S = 5


class Analyzer:
    """Analyses videos one after another, loading the models once. An async context manager.

    The models run in this process, or on the Triton replicas at the `triton` addresses. In process,
    they come from `library`, or else from a library made of `cache_dir` and `models_dir`.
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
    ) -> None:
        self._pipelines = load_pipelines(pipelines)
        self._reader_class = reader_class(preprocess)
        addresses = triton.split(",") if isinstance(triton, str) else triton
        self._connector: Connector | None = TritonPool(addresses, tls=tls) if addresses else None
        self._pins: dict[str, ModelId] | None = None
        self._library = library or ModelLibrary(cache_dir, models_dir)
        self._report = on_progress or (lambda label, done, total: None)

    async def analyze(self, video: str | os.PathLike[str]) -> Result:
        """Analyse a file, or an `http(s)://` URL."""
        with await asyncio.to_thread(open_source, video) as source:
            probed, probing = await asyncio.to_thread(probe, source)
            connector, pins = await self._models()  # Only now: a bad file should download nothing.
            scans = await self._scan(source, probed, connector, pins)
        return conclude(
            probed, self._pipelines, scans, probing=probing, models=pins, backend=connector.backend
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self._connector:
            await self._connector.aclose()

    async def _models(self) -> tuple[Connector, dict[str, ModelId]]:
        names = models_used(self._pipelines)
        if self._connector is None:
            # On the loop's own thread, since nothing else is running yet.
            models = [self._library.fetch(name, self._report_download) for name in names]
            self._connector = InProcess(onnx_files(models))
            self._pins = {model.id.name: model.id for model in models}
        if self._pins is None:
            self._pins = await pin_served(self._connector, names)
        return self._connector, self._pins

    def _report_download(self, label: str, done: float, total: float) -> None:
        # Under `asyncio.run`, Ctrl-C cancels the task, which a download would not notice.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError
        self._report(label, done, total)

    async def _scan(
        self, source: Source, video: Video, connector: Connector, pins: dict[str, ModelId]
    ) -> list[Scan]:
        lanes = _cores()
        segment_s = video.seconds(video.span.length) / (2 * lanes)
        segment_s = min(SEGMENT_S, max(_SHORTEST_SEGMENT_S, segment_s))
        scans: list[Scan] = []
        done: dict[tuple[int, int], float] = {}
        readers: list[Reader] = []

        async def lane(segments: Iterable[Segment]) -> None:
            for segment in segments:

                def advance(fraction: float, segment: Segment = segment) -> None:
                    done[segment.round, segment.span.start] = segment.share * fraction
                    self._report("analysing", sum(done.values()), 1)

                if not readers:
                    readers.append(stack.enter_context(self._reader_class(source, video)))
                reader = readers.pop()
                scans.append(await scan(reader, segment, self._pipelines, connector, pins, advance))
                advance(1)
                readers.append(reader)

        with ExitStack() as stack:
            while segments := plan(video, self._pipelines, scans, segment_s):
                queue = iter(segments)
                try:
                    async with asyncio.TaskGroup() as group:
                        for _ in range(lanes):
                            group.create_task(lane(queue))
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
    else:  # A notebook's own loop cannot run ours inside it.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, run()).result()
    return asyncio.run(run())


def is_url(video: str | os.PathLike[str]) -> bool:
    return isinstance(video, str) and video.lower().startswith(("http://", "https://"))


def open_source(video: str | os.PathLike[str]) -> Source:
    if is_url(video):
        from tailslate.media.http import HttpSource

        return HttpSource(str(video))
    return FileSource(Path(video))


def reader_class(preprocess: Preprocess) -> type[Reader]:
    if preprocess == "opencv":
        return Reader
    if preprocess != "dali":
        raise ValueError(f"preprocess must be 'opencv' or 'dali', not {preprocess!r}")
    try:
        from tailslate.media.dali import DaliReader
    except ImportError as error:
        raise TailslateError(f"DALI needs Tailslate's extra `dali` installed: {error}") from error
    return DaliReader


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
