"""A film that beeps whenever it flashes, and a pipeline that records both."""

from fractions import Fraction
from types import SimpleNamespace

import av
import numpy as np

from tailslate import Look, Pipeline, Span
from tests.analysis.steps import run

BEEPS_S = (2, 3.96, 6.2, 9)
RATE = 25


def beeping_film(
    path,
    *,
    codec="aac",
    layout="stereo",
    sample_rate=48_000,
    picture_codec="libx264",
    picture_s=(0, 12),
    sound_s=(0, 12),
    shift_s=0,
    muxing=None,
    grain=False,
    chapters=(),
):
    """The beeps are over a hiss, and of 5.1 channels only in the centre.

    `shift_s` moves all timestamps. In MP4, a negative shift hides the start by an edit list.
    """
    chance = np.random.default_rng(0)
    with av.open(str(path), "w", container_options=muxing or {}) as container:
        container.set_chapters(list(chapters))
        picture = container.add_stream(picture_codec, rate=RATE, options={"g": "25"})
        picture.width, picture.height = (128, 96) if grain else (32, 32)
        if grain:
            picture.options = {"g": "25", "qp": "0", "preset": "ultrafast"}
        options = {"aac_coder": "fast"} if codec == "aac" else {}
        sound = container.add_stream(codec, rate=sample_rate, layout=layout, options=options)

        packets = []
        for number in range(*(round(edge * RATE) for edge in picture_s)):
            level = 200 * any(number == round(time_s * RATE) for time_s in BEEPS_S)
            shape = (picture.height, picture.width, 3)
            pixels = chance.integers(level, level + 1 + 40 * grain, shape, np.uint8)
            frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
            frame.pts, frame.time_base = number + round(shift_s * RATE), Fraction(1, RATE)
            packets += picture.encode(frame)

        first, last = (round(edge * sample_rate) for edge in sound_s)
        times_s = np.arange(first, last) / sample_rate
        beeping = np.any([(at <= times_s) & (times_s < at + 0.1) for at in BEEPS_S], axis=0)
        channels = np.zeros((sound.layout.nb_channels, len(times_s)), np.float32)
        channels[2 if len(channels) == 6 else slice(None)] = 0.6 * beeping * np.sin(
            2 * np.pi * 1000 * times_s
        ) + chance.normal(0, 0.01, last - first)
        frame = av.AudioFrame.from_ndarray(channels, "fltp", layout)
        frame.sample_rate, frame.time_base = sample_rate, Fraction(1, sample_rate)
        frame.pts = first + round(shift_s * sample_rate)
        packets += [*sound.encode(frame), *sound.encode(), *picture.encode()]
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def record(path, segment_s, window_s, looks=True):
    """The `video`, its `flashes`, the samples of its `windows` by their start, and the `result`."""
    found = SimpleNamespace()

    class Recorder(Pipeline[bool, str]):
        sound_window_s = window_s

        def look(self, video, seen):
            return [Look(span=video.span, size=(8, 8))] * looks

        async def observe(self, batch, models):
            return [True if frame.mean() > 128 else None for frame in batch.pixels]

        def listen(self, video, seen):
            yield Span(0, video.span.end)

        async def hear(self, sound, models):
            return [samples.tobytes().hex() for samples in sound.samples]

        def conclude(self, video, seen):
            found.video, found.flashes = video, list(seen.frames)
            found.windows = {
                start: np.frombuffer(bytes.fromhex(text), np.int16)
                for start, text in seen.sounds.items()
            }
            return []

    found.result = run(path, {"recorder": Recorder()}, segment_s)
    return found


def film_with_sound(path, samples, rate=16_000, pictures=()):
    """Ten pictures a second, or grey, with these mono int16 samples. They are stored exactly."""
    height, width, _ = pictures[0].shape if pictures else (32, 32, 3)
    with av.open(str(path), "w") as container:
        picture = container.add_stream("libx264", rate=10, width=width, height=height)
        sound = container.add_stream("pcm_s16le", rate=rate, layout="mono")
        grey = np.full((32, 32, 3), 128, np.uint8)
        for number, part in enumerate(np.asarray(samples, np.int16).reshape(-1, 1, rate // 10)):
            pixels = np.ascontiguousarray(pictures[number]) if pictures else grey
            container.mux(picture.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
            frame = av.AudioFrame.from_ndarray(part, "s16", "mono")
            frame.sample_rate, frame.pts = rate, number * rate // 10
            container.mux(sound.encode(frame))
        container.mux([*picture.encode(), *sound.encode()])
    return path
