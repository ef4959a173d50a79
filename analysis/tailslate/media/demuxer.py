"""The packets of a container's video stream and, on request, of its sound."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeAlias

import av
from av.container import InputContainer
from av.stream import Discard, Disposition, Stream

from tailslate.errors import FrameTooLargeError, VideoError
from tailslate.media.cursor import Cursor
from tailslate.video import Checkpoint, StreamInfo

Packet: TypeAlias = "av.Packet[av.VideoStream]"

# This allows FFmpeg no protocol, so a playlist that poses as a video cannot open files or URLs.
_NO_PROTOCOLS = {"protocol_whitelist": "none"}

# After this many errors in a row, the rest of the file is taken to be unreadable.
_MAX_ERRORS_IN_A_ROW = 100

# These formats skip damage without an error, so it shows only as a gap in the timestamps.
_SILENTLY_SKIPPING_FORMATS = ("matroska", "mpeg")

# After a seek, an MPEG program stream gives wrong timestamps until this many of the container's
# packets have begun. Frames before that are dropped.
UNRELIABLE_PACKETS = 4

# A longer step between timestamps is a discontinuity, not a pause. FFmpeg uses the same value.
JUMP_S = 10
# Timestamps may step back this little without one, where a muxer had to guess them.
_MAX_STEP_BACK_S = Fraction(1, 4)


class Demuxer:
    """With `restamp`, timestamps are rewritten to be continuous across gaps and jumps."""

    def __init__(self, cursor: Cursor, track: StreamInfo | None = None) -> None:
        self._cursor = cursor
        self.restamp = track.restamp if track else False
        self.checkpoints = track.checkpoints if track else ()
        self._origin = track.origin if track else 0
        self.errors = 0
        self._open(track.stream if track else None)

    @property
    def can_seek(self) -> bool:
        """If not, `seek` only goes back to the start, or stays where it is."""
        return bool(self.checkpoints) or not self.restamp

    def packets(self) -> Iterator[Packet]:
        """The packets from the current position. Damage is counted in `errors` and passed over."""
        return self.packets_with()

    def packets_with(self, *sound: av.AudioStream) -> Iterator["av.Packet[Any]"]:
        """Like `packets`, with those of a sound track among them."""
        failures = 0
        skips_silently = self.container.format.name.startswith(_SILENTLY_SKIPPING_FORMATS)
        gaps = GapDetector() if skips_silently else None
        while failures < _MAX_ERRORS_IN_A_ROW:
            try:
                packets: Iterator[av.Packet[Any]] = self.container.demux(self.stream, *sound)
                for packet in packets:
                    if not packet.size:
                        continue
                    failures, self._at_start = 0, False
                    if self._awaited and not self._reached(packet, self._awaited):
                        continue
                    if packet.stream_index != self.stream.index:
                        if not self.restamp or self._restamp_sound(packet):
                            yield packet
                        continue
                    self._to_drop -= self._to_drop > 0 and packet.pos is not None
                    if self._to_drop:
                        continue
                    if self.restamp:
                        self._restamp(packet)
                    self.errors += packet.is_corrupt or bool(gaps and gaps.gap_before(packet))
                    yield packet
                return
            except av.FFmpegError:
                failures += 1
                self.errors += 1

    def seek(self, timestamp: int, stream: Stream | None = None) -> None:
        """Move to about the last keyframe before a timestamp. Callers check where they landed."""
        if passed := bisect_right(self.checkpoints, timestamp, key=lambda each: each.timestamp):
            self._resume(self.checkpoints[passed - 1])
        elif not self.restamp:
            self._moved()
            with suppress(av.FFmpegError):
                self.container.seek(timestamp, stream=stream or self.stream)
        elif self._next_dts is not None and self._next_dts > timestamp:
            self.rewind()

    def seek_byte(self, offset: int) -> None:
        self._moved()
        with suppress(av.FFmpegError):
            self.container.seek(offset, unsupported_byte_offset=True)

    def rewind(self) -> None:
        """Move to the very first packet, which seeking does not always reach."""
        if not self._at_start:
            index = self.stream.index
            self.close()
            self._open(index)

    def close(self) -> None:
        self.container.close()

    def _open(self, stream: int | None) -> None:
        self.container = open_container(self._cursor)
        try:
            self.stream = _main_video_stream(self.container, stream)
        except VideoError:
            self.close()
            raise
        for other in self.container.streams:
            if other.index != self.stream.index:
                other.discard = Discard.all
        self.stream.codec_context.thread_count = 1  # Segments are the unit of parallelism.
        self.time_base = self.stream.time_base or Fraction(1, 90_000)
        self.index_size_at_open = len(self.stream.index_entries)
        self._at_start = True
        self._next_dts: int | None = None
        self._last_dts = 0
        self.shift = self.earlier_shift = 0
        self._to_drop = 0
        self._awaited: Checkpoint | None = None

    def _moved(self) -> None:
        self._at_start = False
        self._to_drop = UNRELIABLE_PACKETS if self.container.format.name == "mpeg" else 0

    def _resume(self, checkpoint: Checkpoint) -> None:
        if self.restamp and not checkpoint.offset:
            self.rewind()
            return
        if self.container.format.name.startswith("matroska"):
            # Only a seek by time makes this parser expect the start of a cluster.
            with suppress(av.FFmpegError):
                self.container.seek(self.checkpoints[0].timestamp, stream=self.stream)
        self.seek_byte(checkpoint.offset)
        if self.restamp:
            self._awaited, self._next_dts, self._to_drop = checkpoint, checkpoint.timestamp, 0

    def _reached(self, packet: "av.Packet[Any]", checkpoint: Checkpoint) -> bool:
        """Whether this is the checkpoint's packet. If so, restamping goes on as it did there."""
        is_picture = packet.stream_index == self.stream.index
        if not is_picture or packet.pos is None or packet.pos < (checkpoint.packet_offset or 0):
            return False
        # FFmpeg numbers the packets of some formats by counting, which a seek upsets.
        self.shift = checkpoint.shift if packet.dts is None else checkpoint.timestamp - packet.dts
        self.earlier_shift, self._awaited = checkpoint.earlier_shift, None
        return True

    def _restamp(self, packet: Packet) -> None:
        if packet.dts is None:
            packet.dts = self._next_dts or 0
        else:
            if self._next_dts is not None:
                step_s = (packet.dts + self.shift - self._next_dts) * self.time_base
                if is_jump(step_s):
                    self.earlier_shift, self.shift = self.shift, self._next_dts - packet.dts
            packet.dts += self.shift
        if packet.pts is not None:
            packet.pts += self.shift
        usual = 1 / (self.stream.guessed_rate or Fraction(25)) / self.time_base
        packet.duration = packet.duration or round(usual)
        self._next_dts = packet.dts + packet.duration
        self._last_dts = packet.dts

    def _restamp_sound(self, packet: "av.Packet[Any]") -> bool:
        """Shift a packet of sound as the picture was shifted. False if it has no place near it."""
        if packet.pts is None or not packet.time_base:
            return False
        if self._next_dts is None:
            return True
        scale = packet.time_base / self.time_base
        if self.checkpoints and self.container.format.name == "mxf":
            # FFmpeg times MXF's sound by counting too. It is stored with its frame, so use that.
            frame = self._last_dts - self.checkpoints[0].timestamp
            packet.pts = round((self._origin + frame) / scale)
            return True
        ahead = packet.pts * scale - self._next_dts
        # Sound from before a jump may be stored after the picture has jumped.
        shift = min(self.shift, self.earlier_shift, key=lambda shift: abs(ahead + shift))
        packet.pts += round(shift / scale)
        return abs(ahead + shift) * self.time_base < JUMP_S


class GapDetector:
    """Finds missing frames, and a clock that restarts where probing did not look.

    Only a gap after a steady run counts, as a variable rate has many.
    """

    _STEADY_PACKETS = 24
    _GAP_FRAMES = 3

    def __init__(self) -> None:
        self._expected_dts: int | None = None
        self._steady = 0

    def gap_before(self, packet: Packet) -> bool:
        if packet.dts is None or not packet.duration:
            return False
        late = 0 if self._expected_dts is None else packet.dts - self._expected_dts
        is_gap = abs(late) > self._GAP_FRAMES * packet.duration
        is_gap &= self._steady >= self._STEADY_PACKETS
        self._steady = self._steady + 1 if abs(late) <= packet.duration / 4 else 0
        self._expected_dts = packet.dts + packet.duration
        return is_gap


def open_container(cursor: Cursor) -> InputContainer:
    cursor.seek(0)
    try:
        return av.open(cursor, "r", container_options=_NO_PROTOCOLS, metadata_errors="replace")
    except av.FFmpegError:
        raise VideoError(_why_unreadable(cursor)) from None


def is_jump(step_s: Fraction) -> bool:
    """Whether a step from one decoding timestamp to the next is a discontinuity."""
    return not -_MAX_STEP_BACK_S < step_s < JUMP_S


def interlaced(stream: av.VideoStream) -> bool:
    return stream.codec_context.field_order > 1  # 0 is unknown, and 1 is progressive.


def check_frame_size(frame: av.VideoFrame, max_pixels: int | None) -> None:
    """Refuse a frame by its coded size, which may exceed the displayed one and change any time."""
    if max_pixels is not None and frame.width * frame.height > max_pixels:
        raise FrameTooLargeError(
            f"the video has frames of {frame.width}x{frame.height}; "
            f"the limit is {max_pixels:,} pixels"
        )


def _main_video_stream(container: InputContainer, index: int | None) -> av.VideoStream:
    """The stream that a player shows: the default one, else the first. Never cover art."""
    streams = [
        stream
        for stream in container.streams.video
        if not stream.disposition & Disposition.attached_pic and index in (None, stream.index)
    ]
    if not streams:
        raise VideoError("no video stream" + (", only audio" if container.streams.audio else ""))
    if not (decodable := [stream for stream in streams if stream.codec_context]):
        raise VideoError("the video's codec is one that FFmpeg cannot decode")
    return max(decodable, key=lambda stream: bool(stream.disposition & Disposition.default))


def _why_unreadable(cursor: Cursor) -> str:
    cursor.seek(0)
    head = cursor.read(512).lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if head[4:8] == b"ftyp":
        return "an MP4 file whose index is missing or damaged; it may be cut short or still copying"
    if head.startswith((b"#extm3u", b"ffconcat")) or b"<mpd" in head:
        return "not a video but a playlist"
    if head.startswith((b"<!doctype html", b"<html")):
        return "not a video but a web page"
    return "not a video: no known format matches its content"
