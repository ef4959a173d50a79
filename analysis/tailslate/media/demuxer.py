"""The packets of a container's video stream."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

import av
from av.container import InputContainer
from av.stream import Discard, Disposition

from tailslate.errors import VideoError
from tailslate.media.cursor import Cursor

Packet: TypeAlias = "av.Packet[av.VideoStream]"

# No protocol has this name. So a playlist that poses as a video can open no other file or URL.
_NO_PROTOCOLS = {"protocol_whitelist": "none"}

# A demuxer that fails this often in a row has lost its place for good.
_MOST_ERRORS = 100

# FFmpeg's own threshold: a longer step between packets is a splice, not a pause.
JUMP_S = 10


class Demuxer:
    """With `restamp`, timestamps are made to run on from the first, across gaps and jumps."""

    def __init__(self, cursor: Cursor, stream: int | None = None, restamp: bool = False) -> None:
        self._cursor = cursor
        self.restamp = restamp
        self.errors = 0
        self._open(stream)

    def packets(self) -> Iterator[Packet]:
        """The packets from the current position. Damage is counted in `errors` and passed over."""
        failures = 0
        while failures < _MOST_ERRORS:
            try:
                for packet in self.container.demux(self.stream):
                    if packet.size:
                        failures, self._at_start = 0, False
                        yield self._restamped(packet) if self.restamp else packet
                return
            except av.FFmpegError:
                failures += 1
                self.errors += 1

    def seek(self, timestamp: int) -> None:
        """Move to about the last keyframe before a timestamp. Callers check where they landed."""
        if not self.restamp:
            self._at_start = False
            with suppress(av.FFmpegError):
                self.container.seek(timestamp, stream=self.stream)
        elif self._next_dts is not None and self._next_dts > timestamp:
            self.rewind()

    def rewind(self) -> None:
        """Move to the very first packet, which seeking does not always reach."""
        if not self._at_start:
            index = self.stream.index
            self.close()
            self._open(index)

    def close(self) -> None:
        self.container.close()

    def _open(self, stream: int | None) -> None:
        self._cursor.seek(0)
        try:
            self.container: InputContainer = av.open(
                self._cursor, "r", container_options=_NO_PROTOCOLS, metadata_errors="replace"
            )
        except av.FFmpegError:
            raise VideoError(_why_unreadable(self._cursor)) from None
        try:
            self.stream = _picture(self.container, stream)
        except VideoError:
            self.close()
            raise
        for other in self.container.streams:
            if other.index != self.stream.index:
                other.discard = Discard.all
        self.stream.codec_context.thread_count = 1  # Segments are the unit of parallelism.
        self.time_base = self.stream.time_base or Fraction(1, 90_000)
        self.entries_at_open = len(self.stream.index_entries)
        self._at_start = True
        self._next_dts: int | None = None
        self._shift = 0

    def _restamped(self, packet: Packet) -> Packet:
        if packet.dts is None:
            packet.dts = self._next_dts or 0
        else:
            if self._next_dts is not None:
                step_s = (packet.dts + self._shift - self._next_dts) * self.time_base
                if not -Fraction(1, 4) < step_s < JUMP_S:
                    self._shift = self._next_dts - packet.dts
            packet.dts += self._shift
        if packet.pts is not None:
            packet.pts += self._shift
        usual = 1 / (self.stream.guessed_rate or Fraction(25)) / self.time_base
        packet.duration = packet.duration or round(usual)
        self._next_dts = packet.dts + packet.duration
        return packet


def interlaced(stream: av.VideoStream) -> bool:
    return stream.codec_context.field_order > 1  # 0 is unknown, and 1 is progressive.


def _picture(container: InputContainer, index: int | None) -> av.VideoStream:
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
