"""Random access to a video's sound, in windows. It decodes no picture."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count

import av
import numpy as np
from av.stream import Discard
from numpy.typing import NDArray

from tailslate.contract import Sound
from tailslate.media.cursor import Cursor
from tailslate.media.demuxer import Demuxer
from tailslate.media.samples import POST_ROLL_S, PRE_ROLL_S, SoundPacket, decode_window
from tailslate.video import Span, Video

# After a seek in an MPEG stream, the first packets may be partial or wrongly timed. A seek must
# land this long before the first packet that is needed.
_SEEK_MARGIN_S = 0.5

# How far apart in a file the sound and the picture of one moment may be: FFmpeg's own limit when
# it writes one. Where the picture has run this far with no sound, there is none.
_MAX_INTERLEAVE_S = 10

# Reading on for this long is assumed cheaper than seeking, which goes back to a keyframe.
_READ_AHEAD_S = 3


class Listener:
    """A window's samples depend only on the packets around it, never on what was read before."""

    def __init__(self, cursor: Cursor, video: Video, interrupted: Callable[[], bool]) -> None:
        self._video, self._interrupted = video, interrupted
        self._demuxer = Demuxer(cursor, video.track)
        self._zero_s = video.seconds(video.track.origin - video.track.delay)
        # MP4 indexes each track, so its sound is read alone. Other formats seek by the picture.
        self._sound_alone = self._demuxer.container.format.name.startswith("mov")

        self._packets: Iterator[None] | None = None
        self._held: deque[SoundPacket] = deque()
        self._held_from_s = -math.inf  # `_held` has all that was read and ends after this time.
        self._sound_s = self._picture_s = -math.inf  # How far each stream has been read.

    def samples(self, window: Span) -> NDArray[np.int16] | None:
        """A window's mono samples, or None if its sound cannot be decoded."""
        if not self._stream.codec_context:
            return None
        start_s, length_s = self._video.seconds(window.start), self._video.seconds(window.length)
        packets = self._packets_between(start_s - PRE_ROLL_S, start_s + length_s + POST_ROLL_S)
        return decode_window(self._stream, packets, start_s, round(length_s * Sound.rate))

    def close(self) -> None:
        self._packets = None
        self._demuxer.close()

    @property
    def _stream(self) -> av.AudioStream:
        streams = self._demuxer.container.streams.audio
        return next(each for each in streams if each.index == self._video.track.sound_stream)

    def _packets_between(self, from_s: float, to_s: float) -> list[SoundPacket]:
        far = from_s > max(self._sound_s, self._picture_s) + _READ_AHEAD_S
        if not self._packets or from_s < self._held_from_s or (far and self._demuxer.can_seek):
            self._packets = self._start_before(from_s)
        self._held_from_s = from_s
        while self._held and self._held[0].end_s <= from_s:
            self._held.popleft()
        if not self._has_passed(to_s):
            for _ in self._packets:
                if self._has_passed(to_s):
                    break
        return [packet for packet in self._held if packet.end_s > from_s and packet.start_s < to_s]

    def _has_passed(self, time_s: float) -> bool:
        return max(self._sound_s, self._picture_s - _MAX_INTERLEAVE_S) >= time_s

    def _start_before(self, time_s: float) -> Iterator[None]:
        """Start reading before a time. A seek may overshoot, so this checks and goes back."""
        self._held_from_s, latest_s = time_s, time_s - _SEEK_MARGIN_S
        for attempt in count():
            target_s = latest_s - (2**attempt - 1)
            if target_s <= 0 or not self._demuxer.can_seek:
                break
            stream = self._stream if self._sound_alone else self._demuxer.stream
            time_base = stream.time_base or self._demuxer.time_base
            self._demuxer.seek(math.floor((target_s + self._zero_s) / time_base), stream)
            packets = self._read()
            for _ in packets:
                if -math.inf < self._picture_s <= latest_s - _MAX_INTERLEAVE_S:
                    return packets
                if -math.inf < self._sound_s <= latest_s:
                    return packets
                if self._has_passed(latest_s):
                    break
        self._demuxer.rewind()
        return self._read()

    def _read(self) -> Iterator[None]:
        """Read on from the demuxer's position into `_held`, one packet at each step."""
        self._held.clear()
        self._sound_s = self._picture_s = -math.inf
        self._demuxer.stream.discard = Discard.all if self._sound_alone else Discard.default
        sound = self._stream
        sound.discard = Discard.default
        return map(self._take, self._demuxer.packets_with(sound))

    def _take(self, packet: "av.Packet[av.stream.Stream]") -> None:
        if self._interrupted():
            raise InterruptedError
        stamp = packet.dts if packet.pts is None else packet.pts
        if stamp is None or not packet.time_base:
            return
        tick_s = packet.time_base.numerator / packet.time_base.denominator
        start_s = stamp * tick_s - self._zero_s
        if packet.stream_index != self._video.track.sound_stream:
            self._picture_s = start_s
            return
        self._sound_s, end_s = start_s, start_s + (packet.duration or 0) * tick_s
        if end_s > self._held_from_s:
            self._held.append(SoundPacket(start_s, end_s, bytes(packet), packet.is_discard))
