"""A segment is the unit of work, and a scan is its output. The platform stores both as JSON."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic import BaseModel, JsonValue, TypeAdapter

from tailslate.contract import Excerpt, Look, Pipeline, Seen
from tailslate.errors import PipelineError
from tailslate.result import Work
from tailslate.video import Span, Subtitle, SubtitleTrack

SCAN_FORMAT = 1
"""Raised when a pipeline can no longer use what an earlier release observed."""


class Segment(BaseModel, frozen=True):
    """A stretch of the video to scan in one round, for all pipelines that look or listen there."""

    round: int
    span: Span
    looks: dict[str, list[Look]]
    """Each pipeline's looks, unclipped. Only their frames within `span` are scanned."""
    share: float
    """The fraction of the job's progress that it stands for. All shares add up to less than 1."""
    windows: dict[str, list[Span]] = {}
    """Each pipeline's windows of sound. A window belongs to the segment in which it starts."""
    excerpts: dict[str, list[Excerpt]] = {}
    """Each pipeline's excerpts. They too belong to the segment in which they start."""
    subtitles: dict[str, list[SubtitleTrack]] = {}
    """Each pipeline's tracks of subtitles. The video's first segment reads them whole."""

    @property
    def pipelines(self) -> list[str]:
        """Those that observe here, and so may call their models."""
        return list(self.looks | self.windows | self.excerpts)


class Scan(BaseModel, frozen=True):
    """A scanned segment."""

    segment: Segment
    observations: dict[str, list[tuple[int, JsonValue]]]
    """Each pipeline's observations, as pairs of a frame's time and a value."""
    damaged: list[int]
    """The first few times at which the decoder met damage."""
    work: Work
    sounds: dict[str, list[tuple[int, JsonValue]]] = {}
    """Each pipeline's observations of sound, as pairs of a window's start and a value."""
    undecodable_sound: int | None = None
    """The start of the first window whose sound could not be decoded."""
    excerpts: dict[str, list[JsonValue]] = {}
    """Each pipeline's observations of its excerpts, in their order. None where there is none."""
    subtitles: dict[int, list[Subtitle]] = {}
    """The subtitles that were read, by their track's stream."""
    format: int = 0
    """The `SCAN_FORMAT` of the release that scanned it. In an upgrade, a job has several."""


def seen_by(name: str, pipeline: Pipeline[Any], scans: Iterable[Scan]) -> Seen[Any]:
    """What one pipeline has seen in these scans, whatever their order."""
    adapter, sound_adapter = observation_adapters(type(pipeline))
    looks: dict[Look, None] = {}
    history: list[tuple[int, Any]] = []
    sounds: dict[int, JsonValue] = {}
    excerpts: dict[Excerpt, JsonValue] = {}
    subtitles: dict[SubtitleTrack, list[Subtitle]] = {}
    for scan in sorted(scans, key=lambda scan: (scan.segment.round, scan.segment.span)):
        looks |= dict.fromkeys(scan.segment.looks.get(name, ()))
        if scan.format >= pipeline._min_scan_format:
            observed = scan.observations.get(name, ())
            history += [(time, adapter.validate_python(each)) for time, each in observed]
        sounds.update(scan.sounds.get(name, ()))
        asked = scan.segment.excerpts.get(name, ())
        excerpts.update(zip(asked, scan.excerpts.get(name, ()), strict=True))
        subtitles |= {t: scan.subtitles[t.stream] for t in scan.segment.subtitles.get(name, ())}
    return Seen(
        looks=sorted(looks, key=lambda look: (look.span, repr(look))),
        frames=dict(sorted(dict(history).items())),
        history=history,
        sounds={time: sound_adapter.validate_python(sounds[time]) for time in sorted(sounds)},
        excerpts={
            excerpt: None if value is None else sound_adapter.validate_python(value)
            for excerpt, value in excerpts.items()
        },
        subtitles=subtitles,
    )


@cache
def observation_adapters(kind: type[Pipeline[Any]]) -> tuple[TypeAdapter[Any], TypeAdapter[Any]]:
    """These convert the `T` and the `S` of a `Pipeline[T, S]` to and from JSON values."""
    for base in kind.__mro__:
        generic = getattr(base, "__pydantic_generic_metadata__", {})
        if generic.get("origin") is Pipeline:
            of_frames, of_sound = generic["args"]
            return TypeAdapter(of_frames), TypeAdapter(of_sound)
    raise PipelineError(f"{kind.__name__} must say what it observes, as in Pipeline[float]")
