"""Chooses the frames that a skimming look goes without, from their packets alone.

A frame is minor if it is stored after the frames on both sides of it, and the picture seems to
change steadily there. Encoders seldom let anything depend on such a B-frame, so the decoder can
skip it. Two minor frames are never adjacent.

The choice depends only on the packets since the last keyframe. So it is the same wherever decoding
began, and whether or not another look has the frame decoded.
"""

from bisect import bisect_left

from tailslate.media.demuxer import Packet
from tailslate.video import Video

# An anchor is a frame that shows after all those stored before it. The B-frames that follow it lie
# between it and the previous anchor, and a cut among them changes its size by more than this.
_STEADY_SIZE_RATIOS = (0.4, 1.5)
# A B-frame with more than this share of its anchor's bytes shows fast motion, or something new.
_MAX_SIZE_SHARE = 0.5

# A frame's neighbours are among this many of the latest. H.264 reorders at most 16.
_FRAMES_KEPT = 18


class MinorFrames:
    def __init__(self, video: Video) -> None:
        self._start, self._frame_ticks = video.span.start, video.frame_ticks
        self._times: list[int] = []  # In order, and without the minor frames.
        self._anchor_bytes = 0
        self._steady = False

    def is_minor(self, packet: Packet, time: int) -> bool:
        """Call this for each packet, in the order in which they are stored."""
        if packet.is_keyframe:
            self._times, self._anchor_bytes, self._steady = [], 0, False
        elif not self._times or time > self._times[-1]:
            least, most = (ratio * self._anchor_bytes for ratio in _STEADY_SIZE_RATIOS)
            self._steady, self._anchor_bytes = least < packet.size < most, packet.size

        at = bisect_left(self._times, time)
        small = packet.size < _MAX_SIZE_SHARE * self._anchor_bytes
        if self._steady and small and 0 < at < len(self._times):
            before, after = self._times[at - 1 : at + 1]
            if before >= self._start and self._adjoin(before, time) and self._adjoin(time, after):
                return True
        self._times.insert(at, time)
        del self._times[:-_FRAMES_KEPT]
        return False

    def _adjoin(self, earlier: int, later: int) -> bool:
        """Whether two times are one frame apart. Timestamps may be rounded."""
        return 4 * abs(later - earlier - self._frame_ticks) < self._frame_ticks
