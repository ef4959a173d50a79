"""Random access to a stream's sound, in windows."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count, groupby

import av
import numpy as np
from numpy.typing import NDArray

from tailslate.contract import Sound
from tailslate.media.adaptive.demuxer import RenditionDemuxer
from tailslate.media.adaptive.presentation import Presentation
from tailslate.media.cursor import Meter
from tailslate.media.samples import POST_ROLL_S, PRE_ROLL_S, SoundPacket, decode_window
from tailslate.video import Span, Video

# Reading on for this long is assumed cheaper than opening a media segment again.
_READ_AHEAD_S = 1


class RenditionListener:
    """A window's samples depend only on the packets around it, never on what was read before."""

    def __init__(
        self,
        presentation: Presentation,
        meter: Meter,
        video: Video,
        interrupted: Callable[[], bool],
    ) -> None:
        self._video, self._interrupted = video, interrupted
        self._demuxer = RenditionDemuxer(presentation, "audio", meter)
        self._packets: Iterator[tuple[av.AudioStream, SoundPacket]] = iter(())
        self._held: deque[tuple[av.AudioStream, SoundPacket]] = deque()
        self._held_from_s = self._reached_s = math.inf

    def samples(self, window: Span) -> NDArray[np.int16] | None:
        """A window's mono samples, or None if some of its sound is missing or cannot be decoded."""
        start_s, end_s = (self._video.seconds(edge) for edge in window)
        packets = self._packets_between(start_s - PRE_ROLL_S, end_s + POST_ROLL_S)
        if any(first_s < end_s and last_s > start_s for first_s, last_s in self._demuxer.lost):
            return None
        samples = np.zeros(round(self._video.seconds(window.length) * Sound.rate), np.int16)
        for _, group in groupby(packets, lambda pair: id(pair[0])):  # Each run has its own codec.
            streams, run = zip(*group, strict=True)
            if (part := decode_window(streams[0], run, start_s, len(samples))) is None:
                return None
            samples = np.where(samples, samples, part)
        return samples

    def close(self) -> None:
        self._packets = iter(())
        self._demuxer.close()

    def _packets_between(
        self, from_s: float, to_s: float
    ) -> list[tuple[av.AudioStream, SoundPacket]]:
        if not self._held_from_s <= from_s <= self._reached_s + _READ_AHEAD_S:
            self._start_before(from_s)
        self._held_from_s = from_s
        while self._reached_s < to_s:
            self._take()
        while self._held and self._held[0][1].end_s <= from_s:
            self._held.popleft()
        return [pair for pair in self._held if pair[1].start_s < to_s]

    def _start_before(self, time_s: float) -> None:
        """A seek may overshoot, as a manifest's times are rounded. So this checks and goes back."""
        for attempt in count():
            target_s = time_s - (2**attempt - 1)
            self._demuxer.seek(self._video.ticks(max(0, target_s)))
            self._packets = self._read()
            self._held.clear()
            self._take()
            if target_s <= 0 or (self._held and self._held[0][1].start_s <= time_s):
                return

    def _take(self) -> None:
        if self._interrupted():
            raise InterruptedError
        if pair := next(self._packets, None):
            self._held.append(pair)
        self._reached_s = pair[1].end_s if pair else math.inf

    def _read(self) -> Iterator[tuple[av.AudioStream, SoundPacket]]:
        for packet in self._demuxer.packets():
            start = packet.pts or 0
            start_s, end_s = map(self._video.seconds, (start, start + (packet.duration or 0)))
            yield (
                self._demuxer.stream,
                SoundPacket(start_s, end_s, bytes(packet), packet.is_discard),
            )
