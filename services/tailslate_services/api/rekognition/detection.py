"""What segment, label and text detection each supply to the Start and Get operations."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Generic, TypeVar

from tailslate.exports.rekognition import Json, video_metadata
from tailslate.result import Marker, Result, VideoSummary
from tailslate_services.api.rekognition.paging import Groups
from tailslate_services.api.rekognition.shapes import Get, Start
from tailslate_services.schemas.jobs import Job, JobOptions

_Start = TypeVar("_Start", bound=Start)
_Get = TypeVar("_Get", bound=Get)


class Detection(ABC, Generic[_Start, _Get]):
    start_shape: type[_Start]
    get_shape: type[_Get]
    pipelines: tuple[str, ...]
    """Get reads any job that ran one of these, however it was submitted."""
    entries_field: str

    @abstractmethod
    def job_options(self, request: _Start) -> JobOptions:
        """The pipelines, options and tags of the job that a Start request stands for."""

    @abstractmethod
    def job_fields(self, job: Job, request: _Get) -> Json:
        """The fields of a Get response that need no result."""

    def video_fields(self, video: VideoSummary) -> Json:
        return {"VideoMetadata": video_metadata(video)}

    @abstractmethod
    def entries(self, job: Job, result: Result, request: _Get) -> Groups:
        """Everything that the job found and its filters keep."""


def sample_times_ms(marker: Marker, every_s: float, video: VideoSummary) -> list[int]:
    """When a pipeline that samples every `every_s` saw the marker. Rekognition lists each time."""
    every, frame = round(every_s * 1000), int(1000 / Fraction(video.frame_rate))
    start, end = round(marker.start_s * 1000), round(marker.end_s * 1000)
    # A sampled frame begins up to one frame after its place on the grid.
    place = start - start % every
    first = place if start - place <= frame else start
    return [first, *range(place + every, end - min(frame, every // 2), every)]
