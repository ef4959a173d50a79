"""Against real DALI, which is the extra `dali` and 950 MB."""

import io
from contextlib import closing

import av
import numpy as np
import pytest

from tailslate import Analyzer, Look, Span
from tailslate.media.batches import batches
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tests.films import encode, shared, shot

pytestmark = pytest.mark.slow

VP9 = {"codec": "libvpx-vp9", "options": {"g": "12", "deadline": "realtime", "crf": "20"}}
OPEN_GOPS = {
    "libx264": {"x264-params": "open-gop=1:keyint=12:bframes=3:b-adapt=0:scenecut=0"},
    "libx265": {"x265-params": "open-gop=1:keyint=12:bframes=3:b-adapt=0:log-level=none"},
}

# Mean levels out of 255. Filters differ by under 2 on these films; neighbouring frames by over 5.
CLOSE = 3


@pytest.fixture
def dali():
    pytest.importorskip("nvidia.dali", reason="needs the extra `dali`")
    from tailslate.media import dali

    return dali


def pictures(frames=50):
    return (picture for picture in list(shot(1, 2 * frames, (320, 192)))[::2])


def read(kind, path, parts=1, **look):
    """The times, the pixels, and the reader that gave them."""
    with FileSource(path) as source:
        video, _ = probe(source)
        looks = [Look(span=video.span, size=(96, 64), context=2, **look)]
        edges = np.linspace(*video.span, parts + 1).astype(int).tolist()
        with closing(kind(source, video)) as reader:
            found = [
                batch
                for part in reversed(range(parts))
                for batch in batches(reader, looks, Span(*edges[part : part + 2]))
            ]
    found.sort(key=lambda batch: batch.times[0])
    times = [time for batch in found for time in batch.times]
    return times, np.concatenate([batch.pixels for batch in found]).astype(int), reader


def like_opencv(dali, path, **how):
    class CountingReader(dali.DaliReader):
        decoded_by_dali = 0

        def _decode_by_dali(self, gop, times):
            counted = self._decoded
            for frame in super()._decode_by_dali(gop, times):
                self.decoded_by_dali += self._decoded - counted
                counted = self._decoded
                yield frame

    expected_times, expected, _ = read(Reader, path, **how)
    times, pixels, reader = read(CountingReader, path, **how)
    assert times == expected_times
    assert np.abs(pixels - expected).mean(axis=(1, 2, 3)).max() < CLOSE
    return reader


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"pix_fmt": "yuv420p10le"},
        {"pix_fmt": "yuvj444p"},
        {"codec": "libx264rgb", "pix_fmt": "rgb24"},
    ],
    ids=str,
)
def test_dali_resizes_what_pyav_decodes(dali, tmp_path, how):
    like_opencv(dali, encode(tmp_path / "film.mkv", pictures(), **how))


@pytest.mark.parametrize(
    "name", ["media__sample_rotate_and_reflect.mp4", "derived__hls_rendition_switch.ts"]
)
def test_rotation_and_a_change_of_size_are_honoured(dali, name):
    like_opencv(dali, shared(f"formats/{name}"))


@pytest.mark.parametrize("how", [{}, {"parts": 3}, {"every": 300}], ids=str)
def test_dali_decodes_vp9_at_uneven_times(dali, tmp_path, how):
    times = [5 + frame + frame // 7 for frame in range(50)]
    path = encode(tmp_path / "film.webm", pictures(), times=times, **VP9)
    assert like_opencv(dali, path, **how).decoded_by_dali >= 30


def test_the_pixels_do_not_depend_on_the_segments(dali, tmp_path):
    path = encode(tmp_path / "film.webm", pictures(), **VP9)
    assert np.array_equal(read(dali.DaliReader, path)[1], read(dali.DaliReader, path, parts=7)[1])


def test_pyav_takes_over_where_dali_fails(dali, tmp_path, monkeypatch):
    monkeypatch.setattr(dali, "_CPU_CODECS", {"mpeg2video"})  # Which DALI decodes nowhere.
    path = encode(tmp_path / "film.mkv", pictures(), codec="mpeg2video")
    assert like_opencv(dali, path).decoded_by_dali == 0


@pytest.mark.parametrize("container", ["mp4", "mkv"])
@pytest.mark.parametrize("codec", OPEN_GOPS)
def test_the_files_meant_for_nvdec_hold_each_frame_of_open_gops(dali, tmp_path, codec, container):
    path = encode(tmp_path / f"film.{container}", pictures(), codec=codec, options=OPEN_GOPS[codec])
    with av.open(path) as whole:
        expected = {frame.pts: frame.to_ndarray().tobytes() for frame in whole.decode(video=0)}
    found, open_gops = {}, 0
    with av.open(path) as whole:
        for gop, stamps in dali.gops(packet for packet in whole.demux(video=0) if packet.size):
            open_gops += len(gop) > 1 and not gop[-1].is_keyframe and len(gop) > len(stamps)
            with av.open(io.BytesIO(dali.as_file(gop, whole.streams.video[0]))) as part:
                frames = [frame.to_ndarray().tobytes() for frame in part.decode(video=0)]
            found.update(zip(stamps, frames, strict=False))
    assert open_gops
    assert found == expected


@pytest.mark.gpu
@pytest.mark.parametrize("codec", OPEN_GOPS)
def test_nvdec_gives_the_frames_that_pyav_gives(dali, tmp_path, codec):
    if not dali.backend.GetCUDADeviceCount():
        pytest.skip("needs an NVIDIA GPU")
    path = encode(tmp_path / "film.mp4", pictures(), codec=codec, options=OPEN_GOPS[codec])
    assert like_opencv(dali, path, parts=3).decoded_by_dali >= 48


@pytest.mark.usefixtures("dali")
@pytest.mark.parametrize("name", ["big_buck_bunny.mp4", "sintel_credits.mp4"])
async def test_dali_and_opencv_find_the_same_credits(name):
    found = []
    for preprocess in ("opencv", "dali"):
        async with Analyzer("credits", preprocess=preprocess) as analyzer:
            found.append((await analyzer.analyze(shared(f"films/{name}"))).markers)
    assert "end_credits" in [marker.type for marker in found[0]]
    for ours, theirs in zip(*found, strict=True):
        assert (ours.type, ours.attributes) == (theirs.type, theirs.attributes)
        edges = pytest.approx((theirs.start_s, theirs.end_s), abs=2.1 / 24)
        assert (ours.start_s, ours.end_s) == edges
