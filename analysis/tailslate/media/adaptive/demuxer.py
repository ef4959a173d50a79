"""The packets of a rendition's media segments, as one stream on the player's clock."""

from bisect import bisect_right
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
from tailslate.media.demuxer import open_container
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
        for index, (segment, source) in enumerate(found, first):
            if (container := self._open(segment, source)) is None:
                if segment.end_s - segment.start_s > _PHANTOM_S:
                    self.lost.add((segment.start_s, segment.end_s))
                continue
            try:
                yield from self._demux(index, container, target_s if index == first else None)
            finally:
                # A container whose stream is or was `stream` lives as long as that is used.
                if not is_long(segment) and container is not self._decoder_container():
                    container.close()

    def _open(self, segment: MediaSegment, source: Source | None) -> InputContainer | None:
        if self._indexed and self._indexed[0] == segment:  # Its index may be large.
            return self._indexed[1]
        with suppress(VideoError):
            container = open_container(Cursor(source)) if source else None
            if container and is_long(segment):
                self._indexed = segment, container
            return container
        return None

    def _decoder_container(self) -> InputContainer | None:
        return None if self._decoding is None else self.stream.container

    def _demux(
        self, index: int, container: InputContainer, target_s: float | None
    ) -> Iterator[Packet]:
        segment = self._segments[index]
        streams = [s for s in container.streams if s.type == self._kind and s.codec_context]
        if not streams:
            return
        stream = streams[0]
        for other in container.streams:
            other.discard = Discard.default if other.index == stream.index else Discard.all
        time_base, shift_s = stream.time_base or TIME_BASE, self._shift_s(index, container)
        if is_long(segment):
            with suppress(av.FFmpegError):
                at_s = (segment.start_s if target_s is None else target_s) - shift_s
                container.seek(max(stream.start_time or 0, int(at_s / time_base)), stream=stream)

        shift, scale = round(shift_s / TIME_BASE), time_base / TIME_BASE
        run_start = round(self._run_starts_s[segment.run] / TIME_BASE)
        next_run_s = self._run_starts_s.get(segment.run + 1)
        run_end = None if next_run_s is None else round(next_run_s / TIME_BASE)
        try:
            for packet in container.demux(stream):
                if not packet.size or packet.pts is None:
                    continue
                dts = packet.pts if packet.dts is None else packet.dts
                pts, dts = (round(stamp * scale) + shift for stamp in (packet.pts, dts))
                if run_end is not None and pts >= run_end:
                    return
                packet.pts, packet.dts, packet.time_base = pts, dts, TIME_BASE
                packet.duration = round((packet.duration or 0) * scale)
                if pts < run_start and target_s is None:  # Never shown, so not to be looked at.
                    packet.is_keyframe = False
                if self._decoding != (segment.run, segment.init):
                    self.stream, self._decoding = stream, (segment.run, segment.init)
                    self.stream.codec_context.thread_count = 1
                self.errors += packet.is_corrupt
                yield packet
        except (av.FFmpegError, OverflowError):
            self.errors += 1

    def _shift_s(self, index: int, container: InputContainer) -> float:
        segment = self._segments[index]
        if segment.shift_s is not None:
            return segment.shift_s
        by_playlist_s = segment.start_s - _start_s(container)
        has_clock = container.format.name.startswith(("mpegts", "mov"))  # Bare sound has none.
        if not has_clock or (by_run_s := self._shift_of_run_s(segment.run)) is None:
            return by_playlist_s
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


def _tolerances(segments: list[MediaSegment]) -> list[float]:
    def rounding_s(segment: MediaSegment) -> float:
        whole = round(segment.end_s - segment.start_s, 6).is_integer()
        return _WHOLE_SECONDS_ROUNDING_S if whole else _ROUNDING_S

    return [
        _MAX_DISAGREEMENT_S + sum_s
        for _, run in groupby(segments, lambda segment: segment.run)
        for sum_s in accumulate(map(rounding_s, run))
    ]
