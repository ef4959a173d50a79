"""The result of an analysis, as the library, the command line and the API give it."""

from collections import Counter
from fractions import Fraction
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, JsonValue

from tailslate.timecode import frame_at, timecode
from tailslate.video import MIN_LINES, Header, Rendition, Span, Video


class Marker(BaseModel, frozen=True):
    """Something that a pipeline found, from `start_s` up to `end_s`."""

    pipeline: str
    type: str
    start_s: float = Field(ge=0)
    end_s: float
    start_timecode: str
    end_timecode: str
    confidence: float = Field(ge=0, le=1)
    attributes: dict[str, JsonValue]

    @classmethod
    def over(
        cls, video: Video, span: Span, type: str, confidence: float = 1, **attributes: JsonValue
    ) -> Self:
        """A marker for a span of the video. Pipelines make theirs with this, in `conclude`."""
        start_s, end_s = (video.seconds(edge) for edge in span.clip(video.span))
        return cls(
            pipeline="",  # The engine fills this in: a pipeline does not know its own name.
            type=type,
            confidence=round(confidence, 3),
            attributes=attributes,
            **marker_times(start_s, end_s, video.frame_rate),
        )


def marker_times(start_s: float, end_s: float, rate: Fraction) -> dict[str, Any]:
    """The four fields that say where a marker is."""
    start_s, end_s = round(start_s, 3), round(end_s, 3)
    return {
        "start_s": start_s,
        "end_s": end_s,
        "start_timecode": timecode(frame_at(start_s, rate), rate),
        "end_timecode": timecode(frame_at(end_s, rate), rate),
    }


class VideoSummary(BaseModel, frozen=True):
    """The video that was analysed. `width` and `height` are as displayed."""

    duration_s: float
    width: int
    height: int
    frame_rate: str
    codec: str
    fingerprint: str
    start_timecode: str | None = None
    """The file's own timecode at time zero, if it has one. Markers' timecodes count from zero."""
    origin_s: float = 0
    """The file's own timestamp at time zero. Some players, such as Chrome, count from there."""
    header: Header | None = None
    """The container, colour range and sound tracks. Null if they are not known."""
    rendition: Rendition | None = None
    """Null unless the video is an HLS or DASH stream."""

    @property
    def min_lines(self) -> int:
        """The setting that opens the same rendition again."""
        return self.rendition.min_lines if self.rendition else MIN_LINES

    @classmethod
    def of(cls, video: Video) -> Self:
        return cls(
            duration_s=round(video.seconds(video.span.end), 3),
            width=video.width,
            height=video.height,
            frame_rate=f"{video.frame_rate.numerator}/{video.frame_rate.denominator}",
            codec=video.codec,
            fingerprint=video.fingerprint,
            start_timecode=video.start_timecode,
            origin_s=round(video.seconds(video.track.origin), 6),
            header=video.track.header,
            rendition=video.rendition,
        )


class FileChapter(BaseModel, frozen=True):
    """A chapter that the file itself lists. Its title may be empty."""

    title: str
    start_s: float
    end_s: float


class ModelUsed(BaseModel, frozen=True):
    version: int
    sha256: str


class Work(BaseModel, frozen=True):
    """The resources that a step used. Seconds add up over segments that may run in parallel."""

    frames_decoded: int = 0
    bytes_read: int = 0
    inferences: dict[str, int] = {}
    read_s: float = 0
    decode_s: float = 0
    inference_wait_s: float = 0

    def __add__(self, other: "Work") -> "Work":
        return Work(
            frames_decoded=self.frames_decoded + other.frames_decoded,
            bytes_read=self.bytes_read + other.bytes_read,
            inferences=Counter(self.inferences) + Counter(other.inferences),
            read_s=round(self.read_s + other.read_s, 3),
            decode_s=round(self.decode_s + other.decode_s, 3),
            inference_wait_s=round(self.inference_wait_s + other.inference_wait_s, 3),
        )


class Stats(Work, frozen=True):
    """What the analysis cost. Unlike the markers, this depends on how it was run."""

    backend: str


class Result(BaseModel, frozen=True):
    schema_version: Literal[1] = 1
    video: VideoSummary
    markers: list[Marker]
    """In time order."""
    chapters: list[FileChapter] = []
    """The file's own chapters, in time order."""
    curves: dict[str, list[tuple[float, float]]] = {}
    """By pipeline, pairs of a time in seconds and a score from 0 to 1. Meant only for display."""
    warnings: list[str]
    """Why the markers may be incomplete: for example, a truncated or damaged file."""
    models: dict[str, ModelUsed]
    stats: Stats
