"""Random access to a video's frames and sound, decoding as little as it can."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import chain, count, dropwhile, groupby, islice
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

from tailslate.media.adaptive.demuxer import RenditionDemuxer
from tailslate.media.adaptive.listener import RenditionListener
from tailslate.media.adaptive.presentation import Media, Presentation
from tailslate.media.cursor import Cursor, Meter, SharedBytes
from tailslate.media.demuxer import Demuxer, Packet, check_frame_size, interlaced
from tailslate.media.listener import Listener
from tailslate.media.minor_frames import MinorFrames
from tailslate.media.subtitles import read_subtitles
from tailslate.result import Work
from tailslate.video import Span, Subtitle, Video

# In these codecs nothing depends on a frame that is marked as no reference, so it can be skipped.
_SKIPPABLE_CODECS = {"h264", "mpeg2video"}

# In a video with no index, decoding forward this far is assumed cheaper than seeking: a usual GOP.
_DECODE_AHEAD_S = 5

# The warning names only the earliest damage, so a few times are enough.
_DAMAGE_KEPT = 8


class Frame(NamedTuple):
    time: int
    picture: av.VideoFrame
    minor: tuple[int, ...] = ()
    """The times of the minor frames since the last one that was decoded, up to and with this."""


class Reader(AbstractContextManager["Reader"]):
    """A given time always gives the same frame, whatever was read before. Not thread-safe."""

    def __init__(self, source: Media, video: Video, max_frame_pixels: int | None = None) -> None:
        self.video = video
        self._max_frame_pixels = max_frame_pixels
        self._track = video.track
        self._source, self._meter = source, Meter()
        self.size = source.size
        self.shared = SharedBytes()
        self._demuxer = (
            RenditionDemuxer(source, "video", self._meter)
            if isinstance(source, Presentation)
            else Demuxer(Cursor(source, self.shared, self._meter), self._track)
        )
        self.shared.keeping = False  # It has the header. A scan that needs more turns it on.
        # The sound has its own position in the file, so that listening never interrupts decoding.
        self._listener: Listener | RenditionListener | None = None
        self._decode_ahead_ticks = video.ticks(_DECODE_AHEAD_S)

        self._frames: Iterator[Frame] | None = None
        self._wanted_time = 0
        self._skim_until = 0
        self._last_skimmed: int | None = None  # The latest minor frame that was not decoded.
        self._current: Frame | None = None
        self._shown_at: dict[int, int] = {}  # A keyframe's time, by its index entry.
        self._interrupted = False

        self._decoded = 0
        self._damaged: list[int] = []
        self.busy_s = 0.0  # Reading, decoding and resizing. `batches` measures it.

    def frame_from(self, time: int, skim_until: int | None = None) -> Frame | None:
        """The first frame at or after a time. Minor frames before `skim_until` may be passed."""
        self._skim_until = time if skim_until is None else skim_until
        if self._last_skimmed is not None and self._last_skimmed >= self._skim_until:
            self._frames = None
        if self._frames and self._current and self._wanted_time <= time <= self._current.time:
            return self._current
        nearby = self._current and time > self._current.time and self._is_near(self._current, time)
        self._wanted_time = time
        if not (self._frames and nearby):
            self._frames = self._start_before(time)
        self._current = next((frame for frame in self._frames if frame.time >= time), None)
        return self._current

    def keyframe_from(self, time: int, before: int) -> Frame | None:
        """The first keyframe at or after `time`, if it comes before `before`."""
        if self._track.clock == "dts":  # A frame's time then depends on the packets after it.
            while (time := max(time, self._next_index_entry(time))) < before:
                frame = self.frame_from(time)
                if frame is None or frame.picture.key_frame:
                    return frame
                time = frame.time + 1
            return None

        self._frames = None
        for shown, packets in self._keyframes_from(time, before):
            if shown >= before:
                break
            if shown >= time:
                self._wanted_time = self._skim_until = shown
                for frame in self._decode(packets):
                    if frame.time == shown:
                        return frame
        return None

    def samples(self, window: Span) -> NDArray[np.int16] | None:
        """A window of the video's sound, or None if it cannot be decoded."""
        if self._listener is None:
            self._listener = self._new_listener(lambda: self._interrupted)
        return self._listener.samples(window)

    def subtitles(self, stream: int) -> list[Subtitle]:
        """All the subtitles of one of the video's tracks."""
        assert not isinstance(self._source, Presentation)  # Probing lists no tracks for one.
        cursor = Cursor(self._source, self.shared, self._meter)
        return read_subtitles(cursor, self.video, stream, lambda: self._interrupted)

    def interrupt(self) -> None:
        """Make a read in another thread give up. The reader is of no use afterwards."""
        self._interrupted = True

    def take_stats(self) -> tuple[Work, list[int]]:
        """The work done since the last call, and the first times at which it met damage."""
        meter = self._meter
        work = Work(
            frames_decoded=self._decoded,
            bytes_read=meter.bytes_read,
            read_s=meter.read_s,
            decode_s=max(0, self.busy_s - meter.read_s),
        )
        if isinstance(self._demuxer, RenditionDemuxer):
            for start_s, _ in sorted(self._demuxer.lost):
                self._note_damage(max(self.video.ticks(start_s), self.video.span.start))
            self._demuxer.lost.clear()
        damaged, self._damaged = self._damaged, []
        self._decoded, self.busy_s = 0, 0
        meter.bytes_read, meter.read_s = 0, 0
        return work, damaged

    def close(self) -> None:
        self._frames = self._current = None
        self._demuxer.close()
        if self._listener:
            self._listener.close()

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _new_listener(self, interrupted: Callable[[], bool]) -> Listener | RenditionListener:
        if isinstance(self._source, Presentation):
            return RenditionListener(self._source, self._meter, self.video, interrupted)
        return Listener(Cursor(self._source, self.shared, self._meter), self.video, interrupted)

    def _is_near(self, current: Frame, time: int) -> bool:
        """Whether decoding forward from the current frame is cheaper than seeking."""
        if not (entries := self._track.keyframes):
            return time - current.time <= self._decode_ahead_ticks
        passed = bisect_right(entries, time - self._track.lag)
        return not passed or entries[passed - 1] <= current.time

    def _next_index_entry(self, time: int) -> int:
        """The first index entry whose keyframe may show at or after a time."""
        if not (entries := self._track.keyframes):
            return time
        index = bisect_left(entries, time - self._track.lag)
        return entries[index] if index < len(entries) else self.video.span.end

    def _keyframes_from(self, time: int, before: int) -> Iterator[tuple[int, Iterable[Packet]]]:
        """Each keyframe's time and packets, beginning at or shortly before a time."""
        entries, lag = self._track.keyframes, self._track.lag
        if not entries or self._track.restamp:
            packets = self._packets_from(time) or self._all_packets()
            for packet in packets:
                if packet.is_keyframe and (shown := self._time(packet)) is not None:
                    # A transport stream may send a frame's second field in the next packet.
                    fields = int(interlaced(self._demuxer.stream))
                    yield shown, chain([packet], islice(packets, fields))
            return

        for index in range(bisect_left(entries, time - lag), bisect_left(entries, before)):
            entry = entries[index]
            if self._shown_at.get(entry, time) < time:
                continue
            target = min([entry + lag, *(later - 1 for later in entries[index + 1 : index + 2])])
            for packet in self._packets_from(target) or self._all_packets():
                indexed_at = packet.dts if lag else packet.pts
                if not packet.is_keyframe or indexed_at is None or packet.pts is None:
                    continue
                if indexed_at - self._track.origin >= entry:
                    self._shown_at[entry] = packet.pts - self._track.origin
                    yield self._shown_at[entry], [packet]
                    break

    def _start_before(self, time: int) -> Iterator[Frame]:
        """Frames from at or before a time. A seek may overshoot, so this checks and goes back."""
        for limit in self._earlier_times(time):
            if (packets := self._packets_from(limit)) is None:
                break
            key = next(packets)
            landed = self._time(key) or 0
            if not self._track.keyframes:  # So that a very long GOP is not decoded over and over.
                self._decode_ahead_ticks = max(self._decode_ahead_ticks, 2 * (time - landed))
            # In an open GOP, the frames that show before the keyframe lack a reference.
            frames = dropwhile(
                lambda frame, landed=landed: self._is_leading(frame, landed),  # type: ignore[misc]
                self._decode(chain([key], packets)),
            )
            if (first := next(frames, None)) and first.time <= time:
                return chain([first], frames)
        return self._decode(self._all_packets())

    def _is_leading(self, frame: Frame, landed: int) -> bool:
        """Whether a frame is shown before the keyframe that a seek landed on."""
        return frame.time < landed if self._track.clock == "pts" else not frame.picture.key_frame

    def _packets_from(self, limit: int) -> Iterator[Packet] | None:
        """Packets from a keyframe at or before a time, or None if seeking finds none."""
        for target in self._earlier_times(limit):
            if self._track.restamp:  # A seek may land early, so read up to the keyframe.
                passed = bisect_right(self._track.keyframes, target)
                target = self._track.keyframes[passed - 1] if passed else target
            self._demuxer.seek(target + self._track.origin - self._track.delay)
            packets = self._watched(self._demuxer.packets())
            for packet in packets:
                if (time := self._time(packet)) is None or (self._track.restamp and time < target):
                    continue
                if packet.is_keyframe and time <= limit:
                    return chain([packet], packets)
                if packet.is_keyframe or time > limit + self.video.ticks(1):
                    break
        return None

    def _all_packets(self) -> Iterator[Packet]:
        self._demuxer.rewind()
        return self._watched(self._demuxer.packets())

    def _earlier_times(self, time: int) -> Iterator[int]:
        """The time itself, then 1, 3, 7... seconds earlier, down to the video's start."""
        second = self.video.ticks(1)
        for attempt in count():
            yield max(earlier := time - second * (2**attempt - 1), self.video.span.start)
            if earlier <= self.video.span.start:
                return

    def _watched(self, packets: Iterable[Packet]) -> Iterator[Packet]:
        """The same packets, while recording damage and obeying `interrupt`."""
        errors = self._demuxer.errors
        for packet in packets:
            if self._interrupted:
                raise InterruptedError
            if self._demuxer.errors > errors:
                errors = self._demuxer.errors
                self._note_damage(self._time(packet))
            yield packet

    def _decode(self, packets: Iterable[Packet]) -> Iterator[Frame]:
        """The frames of these packets, in strictly rising time."""
        last: int | None = None
        minor: list[int] = []
        self._last_skimmed = None
        for picture in self._pictures(packets, minor):
            check_frame_size(picture, self._max_frame_pixels)
            stamp = picture.pts if self._track.clock == "pts" else picture.dts
            if stamp is not None:
                time = stamp - self._track.origin
            else:
                time = self.video.span.start if last is None else last + self.video.frame_ticks
            if picture.is_corrupt:
                self._note_damage(time)
            if last is None or time > last:
                last = time
                passed = tuple(minor[: bisect_right(minor, time)])
                del minor[: len(passed)]
                yield Frame(time, picture, passed)

    def _pictures(self, packets: Iterable[Packet], minor: list[int]) -> Iterator[av.VideoFrame]:
        """Decode the packets, adding the times of the minor frames among them to a sorted list."""
        # In HLS and DASH, each period has a decoder of its own.
        for decoder, own in groupby(packets, lambda _: self._demuxer.stream.codec_context):
            codec = decoder.codec.canonical_name
            can_skip = self._track.clock == "pts" and codec in _SKIPPABLE_CODECS
            # Each field of an interlaced frame may be a packet, and the two cannot be parted.
            can_skim = can_skip and not interlaced(self._demuxer.stream)
            minor_frames = MinorFrames(self.video)
            if decoder.is_open:
                decoder.flush_buffers()
            for packet in chain(own, [None]):
                sent = self._time(packet) if packet else None
                unwanted = sent is not None and sent < self._wanted_time
                if can_skim and packet and sent is not None and minor_frames.is_minor(packet, sent):
                    insort(minor, sent)
                    if self._wanted_time <= sent < self._skim_until:
                        unwanted, self._last_skimmed = True, max(sent, self._last_skimmed or sent)
                if can_skip:
                    decoder.skip_frame = "NONREF" if unwanted else "DEFAULT"
                try:
                    pictures = decoder.decode(packet)
                except av.FFmpegError:
                    self._note_damage(sent)
                    continue
                self._decoded += len(pictures)
                yield from pictures

    def _time(self, packet: Packet) -> int | None:
        """When a packet's frame shows; only roughly, on the `dts` clock."""
        stamp = packet.pts if self._track.clock == "pts" else packet.dts
        return None if stamp is None else stamp - self._track.origin + self._track.delay

    def _note_damage(self, time: int | None) -> None:
        if time is not None and time >= self.video.span.start and len(self._damaged) < _DAMAGE_KEPT:
            self._damaged.append(time)
