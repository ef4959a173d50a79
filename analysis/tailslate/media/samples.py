"""Turns a sound track's packets into mono samples on the video's clock."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

from tailslate.contract import Sound

# Decoding starts this long before a window, so that the decoder has settled. Opus needs 80 ms, and
# TrueHD up to 110 ms. It goes on a little past the window, for the resampler's filter.
PRE_ROLL_S = 0.25
POST_ROLL_S = 0.01

# Timestamps are rounded, and Vorbis's wander by part of a packet. Sound that is further than this
# from its timestamp follows a gap or an overlap, and is moved there. It is less than one frame.
_MAX_DRIFT_S = 0.02


class SoundPacket(NamedTuple):
    """A packet of sound. Its times are on the video's clock."""

    start_s: float
    end_s: float
    data: bytes
    hidden: bool
    """Whether an edit list leaves it out. The decoder still needs it for the packet after."""


@dataclass
class _Run:
    """Decoded sound of one format, with no gap."""

    start_s: float
    end_s: float
    frames: list[av.AudioFrame]


def decode_window(
    stream: av.AudioStream, packets: Iterable[SoundPacket], start_s: float, length: int
) -> NDArray[np.int16] | None:
    """`length` samples, which are zero where there is no sound. None if no packet decodes."""
    samples = np.zeros(length, np.int16)
    packets = list(packets)
    try:
        runs = _runs(_decode(stream, packets))
        for run in runs:
            mono, offset = _to_mono(run.frames), round((run.start_s - start_s) * Sound.rate)
            first, last = max(0, offset), min(length, offset + len(mono))
            if first < last:
                samples[first:last] = mono[first - offset : last - offset]
    except av.FFmpegError:  # FFmpeg cannot mix these channels.
        return None
    # A lone packet may give nothing, as some codecs need two.
    return samples if runs or sum(not packet.hidden for packet in packets) < 2 else None


def _decode(
    stream: av.AudioStream, packets: Iterable[SoundPacket]
) -> Iterator[tuple[float, av.AudioFrame]]:
    """Each frame and its time, passing over damaged packets.

    The decoder is new, because a flushed one remembers: AAC and AC-3 fill in noise from a random
    generator, whose state would make the samples depend on what was decoded before.
    """
    # Copying the stream is PyAV's only way to a new decoder with all of the stream's parameters.
    with av.open(io.BytesIO(), "w", format="null") as scratch:
        decoder = scratch.add_stream_from_template(stream, opaque=True).codec_context
        # The timestamps already allow for the encoder's priming, so the decoder must not trim it.
        decoder.options = {"flags2": "+skip_manual"}
        for packet in packets:
            try:
                frames = decoder.decode(av.Packet(packet.data))
            except av.FFmpegError:
                continue
            time_s = packet.start_s
            for frame in () if packet.hidden else frames:
                yield time_s, frame
                time_s += frame.samples / frame.sample_rate


def _runs(frames: Iterable[tuple[float, av.AudioFrame]]) -> list[_Run]:
    runs: list[_Run] = []
    last_format = None
    for time_s, frame in frames:
        # A broadcast may switch between stereo and 5.1 at any packet.
        format_ = (frame.format.name, frame.layout.name, frame.sample_rate)
        if format_ != last_format or abs(time_s - runs[-1].end_s) > _MAX_DRIFT_S:
            runs.append(_Run(time_s, time_s, []))
        runs[-1].frames.append(frame)
        runs[-1].end_s += frame.samples / frame.sample_rate
        last_format = format_
    return runs


def _to_mono(frames: list[av.AudioFrame]) -> NDArray[np.int16]:
    """FFmpeg's standard downmix, in which the centre channel weighs most and nothing clips."""
    resampler = av.AudioResampler("s16", "mono", Sound.rate)
    parts = [part.to_ndarray()[0] for each in [*frames, None] for part in resampler.resample(each)]
    return np.concatenate([np.zeros(0, np.int16), *parts], dtype=np.int16)
