"""Reads how a file says that it is encoded: its container, colour range and sound tracks."""

import re
from contextlib import closing, suppress

import av
from av.container import InputContainer
from av.video.reformatter import ColorRange

from tailslate.errors import VideoError
from tailslate.media.adaptive.presentation import Presentation
from tailslate.media.cursor import Cursor, Meter
from tailslate.media.demuxer import open_container
from tailslate.media.source import SourceMissingError, SourceRefusedError
from tailslate.video import Header, SoundTrack, Video

# Every task and event of a job carries the list, so it is cut to this size.
_MAX_SOUND_TRACKS = 64

_MATROSKA_DURATION = re.compile(r"([0-9]{1,4}):([0-9]{2}):([0-9]{2}(?:\.[0-9]+)?)")


def read_header(container: InputContainer, frame: av.VideoFrame) -> Header:
    """`frame` is any decoded frame."""
    return Header(
        container=container.format.long_name,
        color_range="full" if frame.color_range == ColorRange.JPEG else "limited",
        sound_tracks=_sound_tracks(container),
    )


def with_stream_header(video: Video, stream: Presentation, sample: Video, meter: Meter) -> Video:
    """An HLS or DASH video, with the header of one media segment and the sound that is read.

    If its separate sound cannot be opened, it gets no header: the pipelines may need no sound.
    """
    header = sample.track.header
    assert header is not None
    tracks = header.sound_tracks
    if stream.sound != stream.picture and not (tracks := _separate_sound(stream, meter)):
        return video
    # A media segment states only its own length.
    tracks = tuple(track.model_copy(update={"duration_s": None}) for track in tracks)
    header = header.model_copy(update={"sound_tracks": tracks})
    return video.model_copy(update={"track": video.track.model_copy(update={"header": header})})


def _separate_sound(stream: Presentation, meter: Meter) -> tuple[SoundTrack, ...]:
    with suppress(VideoError, SourceMissingError, SourceRefusedError):
        for _, source in stream.available(stream.sound, meter):
            if source:
                with closing(open_container(Cursor(source))) as container:
                    return _sound_tracks(container)
    return ()


def _sound_tracks(container: InputContainer) -> tuple[SoundTrack, ...]:
    """One in a codec that FFmpeg lacks is left out."""
    known = [stream for stream in container.streams.audio if stream.codec_context]
    return tuple(
        SoundTrack(
            codec=stream.codec_context.codec.canonical_name,
            sample_rate=stream.codec_context.sample_rate,
            channels=stream.codec_context.layout.nb_channels,
            duration_s=_duration_s(stream),
        )
        for stream in known[:_MAX_SOUND_TRACKS]
    )


def _duration_s(stream: av.AudioStream) -> float | None:
    if tag := _MATROSKA_DURATION.fullmatch(stream.metadata.get("DURATION", "")):
        return round(3600 * int(tag[1]) + 60 * int(tag[2]) + float(tag[3]), 3)
    if stream.duration and stream.duration > 0 and stream.time_base:
        return round(float(stream.duration * stream.time_base), 3)
    return None
