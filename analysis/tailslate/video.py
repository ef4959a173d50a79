"""A probed video and its clock.

Times are integer ticks of the video's time base. Zero is where a player's clock shows zero.
"""

from fractions import Fraction
from typing import Literal, NamedTuple

from pydantic import BaseModel


class Span(NamedTuple):
    """The ticks from `start` up to, but not including, `end`."""

    start: int
    end: int

    @property
    def length(self) -> int:
        return max(0, self.end - self.start)

    def clip(self, other: "Span") -> "Span":
        """The part inside `other`; its length is zero where there is none."""
        return Span(max(self.start, other.start), min(self.end, other.end))


class Chapter(NamedTuple):
    """A chapter that the file itself lists. Its title may be empty."""

    title: str
    span: Span


class SubtitleTrack(NamedTuple):
    """A track of subtitles that are text, and not pictures."""

    stream: int
    language: str | None
    """As the file gives it, such as `eng` or `en-US`."""
    title: str
    default: bool
    partial: bool
    """Whether it is marked as forced or as a commentary, and so is not the whole dialogue."""


class Subtitle(NamedTuple):
    span: Span
    text: str
    """One line, with no markup. Empty if it cannot be decoded."""


class Orientation(NamedTuple):
    """The steps that turn a stored picture into the displayed one, in the order they apply."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False


class Checkpoint(NamedTuple):
    """A place from which a file that cannot be sought by time can be read on."""

    timestamp: int
    """That of a packet at or just before a keyframe, in the stream's own ticks."""
    offset: int
    """The byte to seek to."""
    packet_offset: int | None = None
    """In a restamped stream, where that packet is. Those before it only settle the parser."""
    shift: int = 0
    earlier_shift: int = 0
    """What restamping adds to timestamps here, and what it added before the last jump."""


class SoundTrack(BaseModel, frozen=True):
    codec: str
    sample_rate: int
    channels: int
    duration_s: float | None


class Header(BaseModel, frozen=True):
    """How the file says that it is encoded. The analysis relies on none of this."""

    container: str
    color_range: Literal["limited", "full"]
    sound_tracks: tuple[SoundTrack, ...]


class StreamInfo(BaseModel, frozen=True):
    """How the container stores the video stream. For the reader, not for pipelines."""

    stream: int
    clock: Literal["pts", "dts"]
    """Where a frame's time comes from: its presentation timestamp or, in AVI and raw streams,
    which store none, the decoding timestamp of the packet that made the decoder output it."""
    restamp: bool
    """Whether timestamps are missing or jump, so that times must be counted from the start."""
    origin: int
    """The stream's timestamp at time zero."""
    delay: int
    """On the `dts` clock, how much later than its own packet a frame is stamped."""
    orientation: Orientation
    keyframes: tuple[int, ...]
    """The times in the container's keyframe index, if it has one."""
    lag: int
    """The most ticks by which a keyframe is displayed later than its time in the index."""
    sound_stream: int | None = None
    """The sound track that a player would play, if there is one."""
    header: Header | None = None
    checkpoints: tuple[Checkpoint, ...] = ()
    """Our own index, in order, of a file that probing had to read through."""


MIN_LINES = 480
"""The text detector works at about this size, so a larger rendition only costs more."""


class Rendition(BaseModel, frozen=True):
    """Which rendition of an HLS or DASH stream was read."""

    protocol: Literal["hls", "dash"]
    name: str
    """Its playlist's name, or its representation's id."""
    bandwidth: int | None
    """In bits a second, as the manifest states it."""
    min_lines: int
    """The setting by which it was chosen."""


class Video(BaseModel, frozen=True):
    """A video's properties, as probing found them. `width` and `height` are as displayed."""

    fingerprint: str
    """Identifies the file across jobs, whatever its name."""
    codec: str
    width: int
    height: int
    frame_rate: Fraction
    time_base: Fraction
    span: Span
    """From the first frame to the end of the last, whatever the header claims."""
    truncated: bool
    """Whether the file ends before the duration that its header gives."""
    warnings: tuple[str, ...]
    track: StreamInfo
    chapters: tuple[Chapter, ...] = ()
    """The file's own chapters in order of time, clipped to `span`."""
    start_timecode: str | None = None
    """The file's own timecode at time zero, if it has one."""
    rendition: Rendition | None = None
    subtitles: tuple[SubtitleTrack, ...] = ()
    sound_language: str | None = None
    """As the file gives it for its sound track, such as `eng`."""

    @property
    def has_sound(self) -> bool:
        """Whether the file has a sound track. It may be silent, or impossible to decode."""
        return self.track.sound_stream is not None

    def ticks(self, seconds: float | Fraction) -> int:
        """A length of time in ticks, rounded up so that a short one does not vanish."""
        return -(-Fraction(seconds).limit_denominator(1_000_000) // self.time_base)

    def seconds(self, ticks: int) -> float:
        return ticks * self.time_base.numerator / self.time_base.denominator

    @property
    def frame_ticks(self) -> int:
        """How long a typical frame lasts."""
        return self.ticks(1 / self.frame_rate)
