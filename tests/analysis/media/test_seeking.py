"""A search from the end reads little of a file, or all of it once if it cannot be sought."""

from fractions import Fraction

import av
import numpy as np
import pytest

from tailslate import Look, Marker, Pipeline, Span
from tests.analysis.steps import run
from tests.films import without_mxf_index

RATE, SECONDS, DARK_FROM_S = 25, 120, 107.48
LONG_GOP, B_FRAMES = {"g": "12", "bf": "0"}, {"g": "12", "bf": "2"}


class Search(Pipeline[bool, int]):
    """Goes back from the end by keyframes, listens there, and bisects to the first dark frame."""

    def look(self, video, seen):
        light = [time for time, dark in seen.frames.items() if not dark]
        if not light:
            end = video.span.end - video.ticks(2) * len(seen.looks)
            span = Span(end - video.ticks(2), end)
            yield Look(span=span, size=(8, 8), every=video.ticks(1), keyframes=True)
        else:
            frames = (self.first_dark(seen) - max(light)) // video.frame_ticks
            middle = max(light) + frames // 2 * video.frame_ticks
            yield Look(span=Span(middle - video.frame_ticks // 2, middle + 1), size=(8, 8))

    def listen(self, video, seen):
        if seen.frames:
            yield Span(self.first_dark(seen), video.span.end)

    async def observe(self, batch, models):
        return [bool(frame.mean() < 100) for frame in batch.pixels]

    async def hear(self, sound, models):
        return [0] * len(sound.times)

    def conclude(self, video, seen):
        yield Marker.over(video, Span(self.first_dark(seen), video.span.end), "dark")

    def first_dark(self, seen):
        return min(time for time, dark in seen.frames.items() if dark)


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    """One encoding of each kind, for all the containers that take it."""
    folder = tmp_path_factory.mktemp("masters")
    grain = np.random.default_rng(0).integers(0, 80, (5, 80, 96, 3), np.uint8)
    light, dark = (
        [av.VideoFrame.from_ndarray(each + level).reformat(format="yuv420p") for each in grain]
        for level in (np.uint8(120), np.uint8(0))
    )

    def master(codec, options):
        path = folder / f"{codec}{options['bf']}.nut"
        if not path.exists():
            with av.open(str(path), "w") as container:
                quality = {"qp": "20", "preset": "ultrafast"} if codec == "libx264" else {}
                stream = container.add_stream(codec, RATE, options | quality, width=96, height=80)
                stream.bit_rate, stream.thread_count = 1_600_000, 1
                for number in range(SECONDS * RATE):
                    frame = (dark if number >= round(DARK_FROM_S * RATE) else light)[number % 5]
                    frame.pts, frame.time_base = number, Fraction(1, RATE)
                    container.mux(stream.encode(frame))
                container.mux(stream.encode())
        return path

    return master


def wrap(master, path, sound=None, muxing=None, span_s=(0, SECONDS)):
    """The master's packets in another container, with silence in the codec `sound`."""
    with av.open(str(master)) as source, av.open(str(path), "w", options=muxing or {}) as out:
        picture = out.add_stream_from_template(source.streams.video[0])
        picture.time_base = Fraction(1, RATE)
        second = np.zeros((1, 48_000), np.int16)
        track = sound and out.add_stream(sound, 48_000, layout="mono")
        for number, packet in enumerate(p for p in source.demux() if p.size):
            if span_s[0] * RATE <= number < span_s[1] * RATE:
                packet.stream = picture
                out.mux(packet)
                if track and number % RATE == 0:
                    frame = av.AudioFrame.from_ndarray(second, "s16", "mono")
                    frame.sample_rate, frame.pts = 48_000, number * 1920
                    out.mux(track.encode(frame))
    return path


def search(path):
    """The share of the file that was read, and the warnings."""
    result = run(path, {"search": Search()}, 60)
    assert result.markers[0].start_s == pytest.approx(DARK_FROM_S, abs=0.1)
    assert result.video.duration_s == pytest.approx(SECONDS, abs=0.1)
    return result.stats.bytes_read / path.stat().st_size, result.warnings


SEEKABLE = {
    "film.mxf": ("mpeg2video", LONG_GOP, "pcm_s16le"),
    "b_frames.mxf": ("mpeg2video", B_FRAMES, None),
    "film.mov": ("mpeg2video", LONG_GOP, "pcm_s16le"),
    "film.mp4": ("libx264", LONG_GOP, "mp2"),
    "film.mkv": ("libx264", LONG_GOP, "mp2"),
    "film.ts": ("mpeg2video", B_FRAMES, "mp2"),
    "film.vob": ("mpeg2video", B_FRAMES, "mp2"),
    "film.avi": ("mpeg2video", LONG_GOP, "mp2"),
    "film.asf": ("mpeg2video", LONG_GOP, "mp2"),
    "indexed.flv": ("libx264", LONG_GOP, None, {"flvflags": "add_keyframe_index"}),
    "fragmented.mp4": ("libx264", LONG_GOP, None, {"frag_duration": "6000000"}),
    "sidx.mp4": ("libx264", LONG_GOP, None, {"movflags": "dash+global_sidx+frag_keyframe"}),
}

UNSEEKABLE = {
    "raw.m2v": ("mpeg2video", B_FRAMES, None),
    "no_index.flv": ("libx264", LONG_GOP, None),
    "no_index.mkv": ("libx264", LONG_GOP, "mp2", {"live": "1"}),
}


@pytest.mark.parametrize("name", SEEKABLE)
def test_a_search_reads_less_than_half_of_a_file(master, tmp_path, name):
    codec, options, *wrapping = SEEKABLE[name]
    share, warnings = search(wrap(master(codec, options), tmp_path / name, *wrapping))
    assert (share < 0.5, warnings) == (True, [])


def assert_read_through_once(path):
    share, warnings = search(path)
    assert share < 1.6  # Once, the parts searched, and what FFmpeg reads to open it.
    assert ["cannot be sought" in warning for warning in warnings] == [True]


@pytest.mark.parametrize("name", UNSEEKABLE)
def test_a_file_with_no_index_is_read_through_once(master, tmp_path, name):
    codec, options, *wrapping = UNSEEKABLE[name]
    assert_read_through_once(wrap(master(codec, options), tmp_path / name, *wrapping))


@pytest.mark.parametrize("name", ["joined.ts", "joined.vob"])
def test_a_stream_whose_clock_restarts_is_read_through_once(master, tmp_path, name):
    path, source = tmp_path / name, master("mpeg2video", LONG_GOP)
    first = wrap(source, path, "mp2", span_s=(0, 72)).read_bytes()
    second = wrap(source, path, "mp2", {"output_ts_offset": "-72"}, (72, SECONDS)).read_bytes()
    path.write_bytes(first + second)
    assert_read_through_once(path)


def test_an_mxf_file_with_a_broken_index_is_read_through_once(master, tmp_path):
    path = wrap(master("mpeg2video", B_FRAMES), tmp_path / "film.mxf")
    assert_read_through_once(without_mxf_index(path))
