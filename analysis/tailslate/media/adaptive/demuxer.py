"""The packets of a rendition's media segments, as one stream on the player's clock."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from fractions import Fraction
from itertools import accumulate, chain, groupby
from typing import Any, Literal, TypeAlias

import av
from av.container import InputContainer
from av.stream import Discard

from tailslate.errors import VideoError
from tailslate.media.adaptive.manifest import MediaSegment
from tailslate.media.adaptive.presentation import Presentation, is_long
from tailslate.media.cursor import Cursor, Meter
from tailslate.media.demuxer import GapDetector, open_container
from tailslate.media.source import Source

Packet: TypeAlias = "av.Packet[Any]"

# Each period may have a time base of its own, so all are converted to MPEG's.
TIME_BASE = Fraction(1, 90_000)

# A transport stream's clock has 33 bits.
_WRAP_S = float(2**33 * TIME_BASE)

# An HLS segment's timestamps are believed if they are this near the playlist's time, plus the
# rounding of each earlier duration in its run. If not, the clock restarted with no tag to say so.
_MAX_DISAGREEMENT_S = 1.0
_ROUNDING_S, _WHOLE_SECONDS_ROUNDING_S = 0.05, 0.5

_ID3_TIMESTAMP = re.compile(rb"streaming\.transportStreamTimestamp\0(.{8})", re.DOTALL)

# A rounded duration can imply one more segment than there is, of less than this length.
_PHANTOM_S = 0.5


class RenditionDemuxer:
    """Opens each media segment as a file. A packet's times never depend on what was read before.

    `stream` has the decoder for the latest packet. It changes where a new run begins.
    """

    stream: Any

    def __init__(
        self, presentation: Presentation, kind: Literal["video", "audio"], meter: Meter
    ) -> None:
        self._presentation, self._kind, self._meter = presentation, kind, meter
        self._segments = presentation.picture if kind == "video" else presentation.sound
        self._starts_s = [segment.start_s for segment in self._segments]
        self._run_starts_s = {each.run: each.start_s for each in reversed(self._segments)}
        self._tolerances_s = _tolerances(self._segments)
        self._decoding: object = None
        self._indexed: tuple[MediaSegment, InputContainer] | None = None
        self._target: int | None = None
        self.errors = 0
        self.lost: set[tuple[float, float]] = set()
        """The times of the segments that were found missing, or could not be opened."""

    def seek(self, timestamp: int) -> None:
        """Move to about the last keyframe before a timestamp. Callers check where they landed."""
        self._target = timestamp

    def rewind(self) -> None:
        self._target = None

    def packets(self) -> Iterator[Packet]:
        """The packets from where `seek` or `rewind` moved to."""
        if (target := self._target) is None:
            return self._from(0, None)
        target_s = float(target * TIME_BASE)
        index = max(0, bisect_right(self._starts_s, target_s) - 1)
        return self._skip_to(target, self._from(index, target_s))

    def close(self) -> None:
        self._indexed = None

    def _skip_to(self, target: int, packets: Iterator[Packet]) -> Iterator[Packet]:
        held: list[Packet] = []
        for packet in packets:
            if (shown := packet.pts or 0) <= target and packet.is_keyframe:
                held.clear()
            held.append(packet)
            if shown + (packet.duration or 0) > target:
                break
        yield from chain(held, packets)

    def _from(self, first: int, target_s: float | None) -> Iterator[Packet]:
        found = self._presentation.available(self._segments[first:], self._meter)
        gaps = defaultdict[int, GapDetector](GapDetector)
        for index, (segment, source) in enumerate(found, first):
            at_s = target_s if index == first else None
            if not source or (container := self._open(segment, source, at_s)) is None:
                if segment.end_s - segment.start_s > _PHANTOM_S:
                    self.lost.add((segment.start_s, segment.end_s))
                continue
            # A transport stream skips damage without an error.
            watched = self._kind == "video" and container.format.name == "mpegts"
            shift_s = self._shift_s(index, container, source)
            try:
                for packet in self._demux(segment, container, shift_s, at_s):
                    gap = watched and gaps[segment.run].gap_before(packet)
                    self.errors += packet.is_corrupt or gap
                    yield packet
            except (av.FFmpegError, OverflowError):
                self.errors += 1
            finally:
                # A container whose stream is or was `stream` lives as long as that is used.
                if not is_long(segment) and container is not self._decoder_container():
                    container.close()

    def _open(
        self, segment: MediaSegment, source: Source, at_s: float | None
    ) -> InputContainer | None:
        if self._indexed and self._indexed[0] == segment and _needs_seek(segment, at_s):
            return self._indexed[1]  # Its index may be large.
        with suppress(VideoError):
            container = open_container(Cursor(source))
            if is_long(segment):
                self._indexed = segment, container
            return container
        return None

    def _decoder_container(self) -> InputContainer | None:
        return None if self._decoding is None else self.stream.container

    def _demux(
        self, segment: MediaSegment, container: InputContainer, shift_s: float, at_s: float | None
    ) -> Iterator[Packet]:
        streams = [s for s in container.streams if s.type == self._kind and s.codec_context]
        if not streams:
            return
        stream = streams[0]
        for other in container.streams:
            other.discard = Discard.default if other.index == stream.index else Discard.all
        time_base = stream.time_base or TIME_BASE
        if _needs_seek(segment, at_s):
            with suppress(av.FFmpegError):
                stamp = int(((segment.start_s if at_s is None else at_s) - shift_s) / time_base)
                container.seek(max(stream.start_time or 0, stamp), stream=stream)

        shift, scale = round(shift_s / TIME_BASE), time_base / TIME_BASE
        run_start = round(self._run_starts_s[segment.run] / TIME_BASE)
        end_s = segment.cut_s or self._run_starts_s.get(segment.run + 1, math.inf)
        packets = (each for each in container.demux(stream) if each.size)
        for packet in packets:
            if packet.pts is None:
                continue
            dts = packet.pts if packet.dts is None else packet.dts
            pts, dts = (round(stamp * scale) + shift for stamp in (packet.pts, dts))
            if pts + 0.5 >= end_s / TIME_BASE:
                # A period may end anywhere. An HLS run only overruns if its durations are wrong.
                late = (end_s + _PHANTOM_S) / TIME_BASE - shift
                in_hls_picture = segment.shift_s is None and self._kind == "video"
                if in_hls_picture and any((each.pts or 0) * scale > late for each in packets):
                    self.lost.add((end_s, end_s))
                return
            packet.pts, packet.dts, packet.time_base = pts, dts, TIME_BASE
            packet.duration = round((packet.duration or 0) * scale)
            if pts < run_start and at_s is None:  # Never shown, so not to be looked at.
                packet.is_keyframe = False
            if self._decoding != (segment.run, segment.init):
                self.stream, self._decoding = stream, (segment.run, segment.init)
                self.stream.codec_context.thread_count = 1
            yield packet

    def _shift_s(self, index: int, container: InputContainer, source: Source) -> float:
        segment = self._segments[index]
        if segment.shift_s is not None:
            return segment.shift_s
        by_playlist_s, zero_s = segment.start_s - _start_s(container), _zero_s(container, source)
        if zero_s is None or (by_run_s := self._shift_of_run_s(segment.run)) is None:
            return by_playlist_s
        by_run_s += zero_s
        by_run_s += round((by_playlist_s - by_run_s) / _WRAP_S) * _WRAP_S
        agree = abs(by_run_s - by_playlist_s) <= self._tolerances_s[index]
        return by_run_s if agree else by_playlist_s

    def _shift_of_run_s(self, run: int) -> float | None:
        """The picture's first segment in a run ties its clock, and the sound's, to the playlist."""
        presentation = self._presentation
        if run not in presentation.shifts_s:
            shift_s, own = None, (each for each in presentation.picture if each.run == run)
            for segment, source in presentation.available(own, self._meter):
                with suppress(VideoError):
                    if source:
                        with closing(open_container(Cursor(source))) as container:
                            shift_s = segment.start_s - _start_s(container)
                        break
            presentation.shifts_s[run] = shift_s
        return presentation.shifts_s[run]


def _start_s(container: InputContainer) -> float:
    return (container.start_time or 0) / av.time_base


def _zero_s(container: InputContainer, source: Source) -> float | None:
    """Where a segment's own timestamps count from. Bare sound says so in an ID3 tag, if at all."""
    if container.format.name.startswith(("mpegts", "mov")):
        return 0
    tag = _ID3_TIMESTAMP.search(source.head())
    return tag and float(int.from_bytes(tag[1]) * TIME_BASE) - _start_s(container)


def _needs_seek(segment: MediaSegment, at_s: float | None) -> bool:
    """A seek does not reach the very start of a transport stream, so that is opened afresh."""
    return is_long(segment) and (segment.indexed or (at_s or 0) > segment.start_s + 1)


def _tolerances(segments: list[MediaSegment]) -> list[float]:
    def rounding_s(segment: MediaSegment) -> float:
        return _WHOLE_SECONDS_ROUNDING_S if segment.rounded else _ROUNDING_S

    return [
        _MAX_DISAGREEMENT_S + sum_s
        for _, run in groupby(segments, lambda segment: segment.run)
        for sum_s in accumulate(map(rounding_s, run))
    ]
