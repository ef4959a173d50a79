"""Small episodes for the tests, rendered on the spot from numbered scenes and tunes."""

from fractions import Fraction
from typing import NamedTuple

import av
import cv2
import numpy as np

RATE, SAMPLE_RATE, SIZE = 12, 16_000, (128, 72)
SHOT_S = 3


class Piece(NamedTuple):
    """Part of an endless scene, which cuts every `SHOT_S`. With no tune, it has its own sound."""

    scene: int
    seconds: float
    start_s: float = 0
    tune: int | None = None


INTRO, CREDITS = Piece(900, 12), Piece(901, 13)


def montage(tune, *places):
    """Two seconds from each scene and time, under one tune."""
    return [Piece(scene, 2, start_s, tune + at) for at, (scene, start_s) in enumerate(places)]


def season(folder):
    """Three episodes and their markers. The first has no recap, and the last no preview."""
    plans = [
        [INTRO, Piece(1, 42), CREDITS, *montage(50, (2, 12), (2, 24), (2, 33))],
        [*montage(60, (1, 3), (1, 18), (1, 30)), Piece(2, 7), INTRO, Piece(2, 33, 7), CREDITS],
        [Piece(3, 10.5), INTRO, Piece(3, 30, 12), CREDITS],
    ]
    markers = [
        [("intro", 0, 12), ("preview", 67, 73)],
        [("recap", 0, 6), ("intro", 13, 25)],
        [("intro", 10.5, 22.5)],
    ]
    folder.mkdir(exist_ok=True)
    names = ["Episode 9.mkv", "episode 10.mkv", "Episode 11.mkv"]
    return [episode(folder / name, plan) for name, plan in zip(names, plans, strict=True)], markers


def episode(
    path, pieces, *, volume=1.0, x264="keyint=60:min-keyint=6:scenecut=75", chapters=(), bars=0
):
    """With a volume of None, it has no sound track. `bars` adds black rows above and below."""
    with av.open(str(path), "w") as container:
        container.set_chapters(
            [
                {"id": n, "start": a, "end": b, "time_base": Fraction(1), "metadata": {"title": t}}
                for n, (t, a, b) in enumerate(chapters, 1)
            ]
        )
        options = {"preset": "veryfast", "x264-params": x264}
        video = container.add_stream("libx264", rate=RATE, options=options)
        video.width, video.height, video.thread_count = SIZE[0], SIZE[1] + 2 * bars, 1
        if volume is not None:
            audio = container.add_stream("mp2", rate=SAMPLE_RATE, layout="mono", bit_rate=48_000)
        frames = samples = 0
        for piece in pieces:
            for picture in _pictures(piece, bars):
                planes = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)  # Far quicker than PyAV.
                frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
                frame.pts, frames = frames, frames + 1
                container.mux(video.encode(frame))
            if volume is not None:
                sound = (_sound(piece) * volume).astype(np.int16)[None]
                frame = av.AudioFrame.from_ndarray(sound, format="s16", layout="mono")
                frame.sample_rate, frame.pts = SAMPLE_RATE, samples
                samples += frame.samples
                container.mux(audio.encode(frame))
        for stream in container.streams:
            container.mux(stream.encode())
    return path


def _pictures(piece, bars):
    first, shot = round(piece.start_s * RATE), None
    for number in range(first, first + round(piece.seconds * RATE)):
        if shot != (shot := number // (SHOT_S * RATE)):
            blotches = np.random.default_rng([piece.scene, shot]).integers(0, 256, (6, 16, 3))
            wide = (2 * SIZE[0], SIZE[1])
            scenery = cv2.resize(blotches.astype(np.uint8), wide, interpolation=cv2.INTER_CUBIC)
            scenery = np.pad(scenery, [(bars, bars), (0, 0), (0, 0)])
        yield scenery[:, number % (SHOT_S * RATE) // 3 :][:, : SIZE[0]]


def _sound(piece):
    """Noise whose spectrum changes ten times a second."""
    tune, start_s = (piece.scene, piece.start_s) if piece.tune is None else (piece.tune, 0)
    note = SAMPLE_RATE // 10
    first, count = round(start_s * SAMPLE_RATE), round(piece.seconds * SAMPLE_RATE)
    notes = (first + count) // note + 1
    levels = np.random.default_rng(tune).random((notes, 81), np.float32)[first // note :] ** 2
    phases = np.exp(2j * np.pi * np.random.default_rng(tune).random(note // 2 + 1))
    spectra = 150_000 * levels.repeat(10, axis=1)[:, : len(phases)] * phases.astype(np.complex64)
    return np.fft.irfft(spectra).ravel()[first % note :][:count]


def found(result):
    """The markers of `series`, to the nearest half second."""
    return [
        (marker.type, round(marker.start_s * 2) / 2, round(marker.end_s * 2) / 2)
        for marker in result.markers
        if marker.pipeline == "series"
    ]
