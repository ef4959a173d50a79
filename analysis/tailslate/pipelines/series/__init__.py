"""`series`: intros, recaps and previews, found by comparing a season's episodes.

The pipeline itself only fingerprints one episode. `season.compare` then finds the markers of them
all, from those artefacts alone.
"""

from base64 import b64encode
from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, model_validator

from tailslate import Batch, Look, Marker, MarkerType, Models, Pipeline, Seen, Sound, Span, Video
from tailslate.pipelines.series.intros import LATEST_START_S, LONGEST_S
from tailslate.pipelines.series.sampling import Sample, episode_of, next_looks, samples_of
from tailslate.pipelines.series.sound_hashes import hashes_of

# Raise this with any change to what an artefact holds, so that stored ones are made again.
_ARTEFACT_FORMAT = 1


class Series(Pipeline[Sample, str]):
    """Finds intros, recaps and previews by comparing the episodes of a season."""

    marker_types = (
        MarkerType("intro", "Intro", "#7aa2ff", "▓", skip="automatic"),
        MarkerType("recap", "Recap", "#c792ea", "▒", skip="automatic"),
        MarkerType(
            "preview", "Preview", "#f78c6c", "░", skip="automatic", replaces=("extra_scene",)
        ),
    )
    sound_window_s = 16

    series: Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$")] | None = None
    """On the platform, any text that the jobs of one season share. `analyze` goes by folders."""
    episode: Annotated[float, Field(ge=0, le=1e9)] | None = None
    """On the platform, the episode's place in its season. `analyze` goes by the files' names."""
    head_s: Annotated[float, Field(ge=10, le=1800)] = 180
    """Every frame of this many seconds at the start is decoded. A recap must lie within them."""
    tail_s: Annotated[float, Field(ge=10, le=1800)] = 90
    """The same at the end, for a preview."""

    @model_validator(mode="after")
    def _episode_has_a_series(self) -> Self:
        if self.episode is not None and self.series is None:
            raise ValueError("`episode` needs `series`")
        return self

    def look(self, video: Video, seen: Seen[Sample, str]) -> Iterator[Look]:
        start, end = video.span
        head = Span(start, start + video.ticks(self.head_s))
        return next_looks(video, seen, head, Span(end - video.ticks(self.tail_s), end))

    async def observe(self, batch: Batch, models: Models) -> list[Sample | None]:
        return samples_of(batch)

    def listen(self, video: Video, seen: Seen[Sample, str]) -> Iterator[Span]:
        yield Span(0, video.ticks(LATEST_START_S + LONGEST_S))

    async def hear(self, sound: Sound, models: Models) -> list[str]:
        return [b64encode(hashes_of(window).tobytes()).decode() for window in sound.samples]

    def artefact_version(self) -> str:
        return f"{_ARTEFACT_FORMAT} {self.head_s:g} {self.tail_s:g}"

    def artefact(self, video: Video, seen: Seen[Sample, str]) -> bytes:
        return episode_of(video, seen).to_bytes()

    def conclude(self, video: Video, seen: Seen[Sample, str]) -> list[Marker]:
        return []  # One episode alone shows nothing.
