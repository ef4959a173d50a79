"""The `Pipeline` base class, and the types that its methods take and return.

A pipeline keeps no state. It says what to look at and listen to, observes batches of frames and of
sound, and concludes from all its observations. So any segment can be scanned on any worker, in any
order, or twice.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator
from typing_extensions import TypeVar

from tailslate.errors import PipelineError
from tailslate.markers import MarkerType
from tailslate.result import Marker
from tailslate.video import Span, Subtitle, SubtitleTrack, Video

Pixels = NDArray[np.uint8]
"""RGB, full range, the right way up: `[height, width, 3]`, or a stack of those."""

Observation = TypeVar("Observation")
Heard = TypeVar("Heard", default=Any)


class Look(BaseModel, frozen=True, extra="forbid"):
    """A pipeline's request for frames: which ones, and at what size."""

    span: Span
    size: tuple[PositiveInt, PositiveInt]
    """The width and height that the picture is stretched to."""
    every: NonNegativeInt = 0
    """Take only the first frame in each stretch of this many ticks, counted from zero."""
    keyframes: bool = False
    """Take only keyframes, which are cheap as they need no other frame. Some videos have few."""
    context: NonNegativeInt = 0
    """How many of this look's earlier frames come with each batch, as `Batch.before`."""
    crops: bool = False
    """Keep the frames at full size too, for `Batch.crop`."""
    purpose: str = ""
    """Any label, by which the pipeline can tell its looks apart in `observe`."""
    # Left out of JSON when false, as the first release's workers refuse a field they do not know.
    skim: bool = Field(default=False, exclude_if=operator.not_)
    """Save decoding by skipping single frames that seem to show nothing new: `Batch.skipped`."""

    @model_validator(mode="after")
    def _skims_every_frame(self) -> Self:
        if self.skim and (self.every or self.keyframes):
            raise ValueError("only a look at every frame can skim")
        return self


@dataclass(frozen=True)
class Batch:
    """Consecutive frames of one look. Do not rely on where a batch begins or ends."""

    video: Video
    look: Look
    times: Sequence[int]
    pixels: Pixels
    before: Pixels
    """The `look.context` frames before these; fewer at the start of the look."""
    _originals: Sequence[Callable[[], Pixels]] = field(default=(), repr=False)
    skipped: frozenset[int] = frozenset()
    """With `look.skim`, the frames that were left black. Negative indices are those of `before`."""

    def crop(self, index: int, left: float, top: float, right: float, bottom: float) -> Pixels:
        """Part of a frame at its displayed size. The edges are fractions of the picture."""
        if not self.look.crops:
            raise PipelineError("Batch.crop needs a look with crops=True")
        width, height = self.video.width, self.video.height
        rows = slice(max(0, round(top * height)), max(0, round(bottom * height)))
        columns = slice(max(0, round(left * width)), max(0, round(right * width)))
        return self._originals[index]()[rows, columns]


class Excerpt(BaseModel, frozen=True, extra="forbid"):
    """A pipeline's request for up to 60 s of sound in one piece, wherever the grid falls."""

    span: Span
    purpose: str = ""
    """Any text, which `hear` finds in `Sound.excerpt`."""


@dataclass(frozen=True)
class Sound:
    """Windows of sound, in order but perhaps not adjacent. Do not rely on which come together."""

    rate: ClassVar[int] = 16_000
    """Samples a second."""

    video: Video
    times: Sequence[int]
    """Where each window starts: a multiple of `window`, unless it is an excerpt."""
    window: int
    """Each window's length in ticks."""
    samples: NDArray[np.int16]
    """Mono, `[windows, samples]`. They are zero where the track has no sound."""
    excerpt: Excerpt | None = None
    """If this is set, it is the only window."""


@dataclass(frozen=True)
class Seen(Generic[Observation, Heard]):
    """A pipeline's looks and observations so far."""

    looks: Sequence[Look]
    frames: Mapping[int, Observation]
    """Observations by time, in order. If two rounds observe a frame, the later is kept."""
    sounds: Mapping[int, Heard] = field(default_factory=dict)
    """Observations of sound, by the time at which their window starts, in order."""
    artefact: bytes | None = None
    """The pipeline's artefact, once looking is over. If it was stored, nothing else was seen."""
    history: Sequence[tuple[int, Observation]] = ()
    """Every observation of a frame with its time, round by round, even those not in `frames`."""
    excerpts: Mapping[Excerpt, Heard | None] = field(default_factory=dict)
    """Each excerpt that was asked for, with its observation."""
    subtitles: Mapping[SubtitleTrack, Sequence[Subtitle]] = field(default_factory=dict)
    """Each track that was asked for, with its subtitles in order."""


class Models(Protocol):
    """The models that a pipeline named in `uses`, wherever they run."""

    async def infer(self, model: str, /, **inputs: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """A model's outputs by name. The first axis of each tensor is the batch."""


class Pipeline(BaseModel, ABC, Generic[Observation, Heard]):
    """An analysis. Its fields are its options.

    Subclass `Pipeline[T]`, where `T` is its observation of one frame: any small type that
    pydantic can turn into JSON and back. One that listens subclasses `Pipeline[T, S]`, where `S`
    is its observation of one window of sound.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    uses: ClassVar[tuple[str, ...]] = ()
    """The names of the models that `observe` and `hear` may call."""
    marker_types: ClassVar[tuple[MarkerType, ...]] = ()
    """The types of the markers that `conclude` makes. A type that is left out gets defaults."""
    _excerpts_per_window: ClassVar[float] = 0
    """For estimating progress: how many excerpts a window usually leads to in later rounds."""
    sound_window_s: ClassVar[float] = 4
    """The length of the windows that `hear` gets, from 0.1 to 60 s. Rounded up to whole ticks."""
    artefact_name: ClassVar[str | None] = None
    """Pipelines with the same name here share their artefacts. By default, no two classes do."""
    _max_artefact_bytes: ClassVar[int] = 64 * 2**20
    """Work across videos holds many in memory at once."""
    _min_scan_format: ClassVar[int] = 0
    """Frames that were observed in a scan of a lower `Scan.format` are observed again."""

    @abstractmethod
    def look(self, video: Video, seen: Seen[Observation, Heard]) -> Iterable[Look]:
        """What to observe next. Called once a round, until it returns no new look."""

    @abstractmethod
    async def observe(self, batch: Batch, models: Models) -> Iterable[Observation | None]:
        """One observation for each frame, or `None` where there is nothing to keep."""

    @abstractmethod
    def conclude(self, video: Video, seen: Seen[Observation, Heard]) -> Iterable[Marker]:
        """The markers, made with `Marker.over`. Also called if `look` ran out of rounds."""

    def curve(self, video: Video, seen: Seen[Observation, Heard]) -> Mapping[int, float]:
        """Optional scores from 0 to 1, by time. They are plotted to explain the markers."""
        return {}

    def listen(
        self, video: Video, seen: Seen[Observation, Heard]
    ) -> Iterable[Span | Excerpt | SubtitleTrack]:
        """Optional spans and excerpts to hear, and any of `video.subtitles` to read.

        Called once a round, like `look`. Nothing is heard or read twice.
        """
        return ()

    async def hear(self, sound: Sound, models: Models) -> Iterable[Heard | None]:
        """One observation for each window, or `None` where there is nothing to keep."""
        raise PipelineError(f"{type(self).__name__} listens, so it needs a `hear` method")

    def warnings(self, video: Video, seen: Seen[Observation, Heard]) -> Iterable[str]:
        """Optional sentences for the result's warnings, such as a doubt that needs review."""
        return ()

    def artefact_version(self) -> str | None:
        """Optional. Any text that changes whenever `artefact` would, with the code or an option.

        A video that has an artefact of this version is not looked at or listened to again.
        """
        return None

    def artefact(self, video: Video, seen: Seen[Observation, Heard]) -> bytes:
        """Compact data to keep for later jobs. `conclude` gets it as `seen.artefact`."""
        raise PipelineError(f"{type(self).__name__} has an artefact_version but no `artefact`")
