"""Finds where a stream really begins and ends, as its manifest's times are rounded."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from tailslate.errors import VideoError
from tailslate.media.adaptive.demuxer import TIME_BASE, RenditionDemuxer
from tailslate.media.adaptive.presentation import Presentation
from tailslate.media.cursor import Meter
from tailslate.media.source import Source
from tailslate.video import Span, StreamInfo, Video

# The first frame shown is among this many packets, however they are reordered.
_HEAD_PACKETS = 20


def main_part(stream: Presentation, meter: Meter) -> Iterator[Source]:
    """The media segments of the longest run, so that an advert does not set the frame rate."""
    lengths_s = defaultdict[int, float](float)
    for segment in stream.picture:
        lengths_s[segment.run] += segment.end_s - segment.start_s
    order = sorted(stream.picture, key=lambda segment: -lengths_s[segment.run])
    return (source for _, source in stream.available(order, meter) if source)


def whole_video(stream: Presentation, sample: Video, fingerprint: str, meter: Meter) -> Video:
    """The stream's properties, given those of one of its media segments."""
    with closing(RenditionDemuxer(stream, "video", meter)) as demuxer:
        head = [packet.pts or 0 for packet in islice(demuxer.packets(), _HEAD_PACKETS)]
        if not head:
            raise VideoError("no frame lies within the times that the manifest gives")
        last, duration = _last_frame(demuxer, round(stream.picture[-1].end_s / TIME_BASE))
        lost_s = sorted(demuxer.lost)
    span = Span(max(0, min(head)), last + (duration or round(1 / sample.frame_rate / TIME_BASE)))

    warnings = []
    end_s = float(span.end * TIME_BASE)
    if lost_s and lost_s[0][0] == 0 and span.start:
        start_s = float(span.start * TIME_BASE)
        warnings.append(f"the stream's first {start_s:.1f} s are missing")
    if truncated := bool(lost_s and lost_s[-1][1] > end_s):
        warnings.append(
            f"the stream is truncated: it holds {end_s:.1f} s of the "
            f"{stream.picture[-1].end_s:.1f} s that its manifest lists"
        )
    has_sound = sample.has_sound or stream.sound != stream.picture
    track = StreamInfo(
        stream=0,
        clock="pts",
        restamp=False,
        origin=0,
        delay=0,
        orientation=sample.track.orientation,
        keyframes=(),
        lag=0,
        sound_stream=0 if has_sound else None,
    )
    return Video(
        fingerprint=fingerprint,
        codec=sample.codec,
        width=sample.width,
        height=sample.height,
        frame_rate=sample.frame_rate,
        time_base=TIME_BASE,
        span=span,
        truncated=truncated,
        warnings=tuple(warnings),
        track=track,
        rendition=stream.rendition,
    )


def _last_frame(demuxer: RenditionDemuxer, listed_end: int) -> tuple[int, int]:
    """Its time and duration. This seeks further back until it finds any frame."""
    back = round(1 / TIME_BASE)
    while True:
        demuxer.seek(max(0, listed_end - back))
        frames = [(packet.pts or 0, packet.duration or 0) for packet in demuxer.packets()]
        if frames or back > listed_end:
            return max(frames, default=(0, 0))
        back *= 2
