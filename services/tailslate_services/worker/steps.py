"""How a runner does each kind of task, with the same engine as `tailslate analyze`."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace

from pydantic import BaseModel

from tailslate.engine.artefacts import Artefacts
from tailslate.engine.backend import Backend
from tailslate.engine.conclusion import conclude
from tailslate.engine.phrases import embed_phrases
from tailslate.engine.planner import plan
from tailslate.engine.registry import Pipelines, load_pipelines, models_needed
from tailslate.engine.scanner import scan
from tailslate.engine.segments import Scan, Segment
from tailslate.media.adaptive.presentation import Media
from tailslate.media.opening import reader_class
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.result import VideoSummary, Work
from tailslate.video import Video
from tailslate_models import ModelId
from tailslate_services.schemas.tasks import (
    INDEX,
    SERIES,
    Assignment,
    Concluded,
    Failed,
    Outcome,
    Planned,
    PlannedSegment,
    Probed,
    Scanned,
)
from tailslate_services.settings.commands import WorkerSettings
from tailslate_services.settings.platform import TaskSettings
from tailslate_services.sources.opening import check_fingerprint, open_job_source
from tailslate_services.worker.keepalive import Keepalive, KeepaliveStorage, with_keepalive
from tailslate_services.worker.seasons import conclude_episode

Pin = Callable[[dict[str, str]], dict[str, str]]
"""Proposes a version of each model. Returns the job's versions, which another task may have set."""

# Finding that Triton is down takes seconds. Remembering it moves a backlog to waiting quickly.
_OUTAGE_MEMORY_S = 3.0


class _Probe(BaseModel):
    """The stored output of a probe."""

    video: Video
    work: Work


class Steps:
    """Keeps the last video open: the next task likely needs it, and its index can be megabytes."""

    def __init__(self, settings: WorkerSettings, keepalive: Keepalive, pin: Pin) -> None:
        self._settings, self._keepalive, self._pin = settings, keepalive, pin
        inference = settings.inference
        self._library = library = inference.models.library()
        self._backend = Backend(library, inference.triton, inference.tls, None, _OUTAGE_MEMORY_S)
        self._storage = KeepaliveStorage(settings.sources.files, keepalive)
        self._open = ExitStack()
        self._sources: dict[tuple[str, str], Media] = {}
        self._reader: Reader | None = None

    async def do(self, task: Assignment) -> Outcome:
        pipelines = load_pipelines(task.pipelines)
        if task.probe is None:
            return self._probe(task, pipelines)
        probed = _Probe.model_validate_json(task.probe)
        if task.segment is None:
            return self._plan_or_conclude(task, probed, pipelines)
        segment = Segment.model_validate_json(task.segment)
        return await self._scan(task, probed.video, segment, pipelines)

    def close_video(self) -> None:
        self._sources, self._reader = {}, None
        self._open.close()

    def _probe(self, task: Assignment, pipelines: Pipelines) -> Outcome:
        video, work = probe(self._source(task), self._settings.tasks.max_frame_pixels)
        summary = VideoSummary.of(video)
        if message := _exceeded_limit(summary, self._settings.tasks):
            return Failed("limit_exceeded", message, permanent=True)
        output = _Probe(video=video, work=work).model_dump_json()
        artefacts = Artefacts(self._storage, video.fingerprint, pipelines, _model_ids(task.pins))
        return Probed(output, summary, work, self._plan(video, artefacts.still_looking, []))

    async def _scan(
        self, task: Assignment, video: Video, segment: Segment, pipelines: Pipelines
    ) -> Outcome:
        pins, keepalive = task.pins, self._keepalive
        if task.uses_models:
            # A pipeline may use more models than in the release that pinned the job.
            needed = models_needed(pipelines, segment.pipelines)
            if unpinned := [name for name in needed if name not in pins]:
                with keepalive.waiting():
                    newest = await self._backend.newest(unpinned)
                pins = self._pin({name: model.served_name for name, model in newest.items()})
            with keepalive.waiting():
                await self._backend.load(_model_ids(pins).values())
            segment = self._without_stored(video, segment, pipelines, pins)
        reader = self._reader_of(task, video)
        connector, ids = self._backend.connector, _model_ids(pins)
        found = await scan(
            reader, segment, pipelines, connector, ids, keepalive.note_progress, keepalive.waiting
        )
        return Scanned(
            output=found.model_dump_json(),
            round=segment.round,
            start_s=round(video.seconds(segment.span.start), 3),
            end_s=round(video.seconds(segment.span.end), 3),
            pipelines=segment.pipelines,
            share=segment.share,
            work=found.work,
        )

    def _without_stored(
        self, video: Video, segment: Segment, pipelines: Pipelines, pins: dict[str, str]
    ) -> Segment:
        """The plan may have come before the pins, without which a model's artefact is not found."""
        modelled = {name: pipelines[name] for name in segment.looks if pipelines[name].uses}
        stored = Artefacts(self._storage, video.fingerprint, modelled, _model_ids(pins)).stored
        looks = {name: own for name, own in segment.looks.items() if name not in stored}
        return segment.model_copy(update={"looks": looks})

    def _plan_or_conclude(self, task: Assignment, probed: _Probe, pipelines: Pipelines) -> Outcome:
        video, scans = probed.video, [Scan.model_validate_json(each) for each in task.scans]
        models = _model_ids(task.pins)
        artefacts = Artefacts(self._storage, video.fingerprint, pipelines, models)
        if (more := self._plan(video, artefacts.still_looking, scans)).segments:
            return more
        self.close_video()
        with self._keepalive.waiting():  # The first call may download the text encoder.
            pipelines = embed_phrases(pipelines, self._library)
        result = conclude(
            video,
            pipelines,
            scans,
            probing=probed.work,
            models=models,
            backend=self._backend.connector.backend,
            artefacts=artefacts.complete(video, scans),
        )
        concluded = Concluded(result)
        if SERIES in pipelines:
            progress = self._keepalive.note_progress
            concluded = conclude_episode(task, result, artefacts, self._storage, progress)
        return replace(concluded, embeddings=artefacts.stored.get(INDEX, b""))

    def _plan(self, video: Video, pipelines: Pipelines, scans: list[Scan]) -> Planned:
        return Planned(
            [
                PlannedSegment(
                    segment=segment.model_dump_json(),
                    video_s=video.seconds(segment.span.length),
                    uses_models=any(pipelines[name].uses for name in segment.pipelines),
                    models=models_needed(pipelines, segment.pipelines),
                )
                for segment in plan(video, pipelines, scans, self._settings.tasks.segment_s)
            ]
        )

    def _source(self, task: Assignment, min_lines: int | None = None) -> Media:
        key = (task.job_id, task.source)
        if key not in self._sources:
            self.close_video()
            with self._keepalive.waiting():  # This downloads it, if its server ignores Range.
                source = open_job_source(task.source, self._settings.sources, min_lines=min_lines)
            self._open.push(source)
            self._sources[key] = with_keepalive(source, self._keepalive)
        return self._sources[key]

    def _reader_of(self, task: Assignment, video: Video) -> Reader:
        source = self._source(task, video.rendition.min_lines if video.rendition else None)
        if self._reader is None:
            check_fingerprint(source, video.fingerprint)
            tasks = self._settings.tasks
            reader = reader_class(tasks.preprocess)(source, video, tasks.max_frame_pixels)
            self._reader = self._open.enter_context(reader)
        return self._reader


def _model_ids(pins: Mapping[str, str]) -> dict[str, ModelId]:
    return {name: model for name, served in pins.items() if (model := ModelId.parse(served))}


def _exceeded_limit(video: VideoSummary, limits: TaskSettings) -> str | None:
    if video.duration_s > limits.max_duration_s:
        return f"the video lasts {video.duration_s:g} s; the limit is {limits.max_duration_s:g} s"
    if video.width * video.height > limits.max_frame_pixels:
        size = f"{video.width}x{video.height}"
        return f"the video's frames are {size}; the limit is {limits.max_frame_pixels:,} pixels"
    return None
