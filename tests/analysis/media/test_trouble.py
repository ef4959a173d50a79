"""Odd and broken files give a right result, a partial one with a warning, or a named cause."""

import os
import socket

import av
import numpy as np
import pytest

import tailslate
from tests.films import encode, film, shot


def analyze(path):
    return tailslate.analyze(path, "shots")


def cuts(result):
    return [marker.start_s for marker in result.markers[1:]]


def remux(source, target, **muxing):
    with av.open(str(source)) as old, av.open(str(target), "w", container_options=muxing) as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        for packet in old.demux():
            if packet.size:
                packet.stream = stream
                new.mux(packet)
    return target


def song(path, cover=False):
    with av.open(str(path), "w") as container:
        sound = container.add_stream("aac", rate=8000, layout="mono")
        if cover:
            art = container.add_stream("mjpeg", width=160, height=96, pix_fmt="yuvj420p")
            art.disposition = av.stream.Disposition.attached_pic
            container.mux(art.encode(av.VideoFrame.from_ndarray(next(shot(0, 1)), format="rgb24")))
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        frame.sample_rate = 8000
        container.mux([*sound.encode(frame), *sound.encode()])
    return path


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return film(tmp_path_factory.mktemp("trouble") / "whole.mp4", seconds=12)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"Dear diary,\n" * 200, "not a video"),
        (np.random.default_rng(0).bytes(20_000), "not a video"),
        (b"<!DOCTYPE html><title>Sign in</title>", "web page"),
    ],
    ids=["empty", "text", "noise", "page"],
)
def test_what_is_no_video_is_named(tmp_path, content, cause):
    (tmp_path / "film.mp4").write_bytes(content)
    with pytest.raises(tailslate.VideoError, match=cause):
        analyze(tmp_path / "film.mp4")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(tailslate.SourceError, match="no such file"):
        analyze(tmp_path / "film.mp4")


def test_a_pipe_is_refused_and_not_waited_on(tmp_path):
    os.mkfifo(tmp_path / "film.mp4")
    with pytest.raises(tailslate.VideoError, match="not a regular file"):
        analyze(tmp_path / "film.mp4")


@pytest.mark.parametrize("cover", [False, True])
def test_sound_is_no_video_even_with_cover_art(tmp_path, cover):
    with pytest.raises(tailslate.VideoError, match="no video stream"):
        analyze(song(tmp_path / "song.mp4", cover))


def test_a_still_image_is_no_video(tmp_path):
    encode(tmp_path / "poster.png", shot(0, 1), codec="png", pix_fmt="rgb24")
    with pytest.raises(tailslate.VideoError, match="no video, only a still image"):
        analyze(tmp_path / "poster.png")


def test_an_mp4_cut_before_its_index_says_so(whole, tmp_path):
    (tmp_path / "half.mp4").write_bytes(whole.read_bytes()[:20_000])
    with pytest.raises(tailslate.VideoError, match="index is missing"):
        analyze(tmp_path / "half.mp4")


@pytest.mark.parametrize(
    ("name", "muxing"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.flv", {})]
)
def test_a_truncated_file_gives_what_it_holds_with_a_warning(whole, tmp_path, name, muxing):
    path = remux(whole, tmp_path / name, **muxing)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])

    result = analyze(path)

    assert 5 < result.video.duration_s < 9
    assert cuts(result)[:2] == pytest.approx([2, 4], abs=0.1)
    assert result.markers[-1].end_s == result.video.duration_s
    assert len(result.warnings) == 1
    assert "truncated" in result.warnings[0]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_damage_in_the_middle_is_passed_over_with_a_warning(whole, tmp_path, name):
    path = remux(whole, tmp_path / name)
    data = bytearray(path.read_bytes())
    start = len(data) * 42 // 100
    data[start : start + 4000] = np.random.default_rng(1).bytes(4000)
    path.write_bytes(data)

    result = analyze(path)

    assert result.video.duration_s == pytest.approx(12, abs=0.1)
    assert {2, 8, 10} <= {round(cut, 1) for cut in cuts(result)}
    assert any("damaged" in warning for warning in result.warnings)


def test_the_extension_does_not_matter(whole, tmp_path):
    (tmp_path / "notes.txt").write_bytes(whole.read_bytes())
    assert analyze(tmp_path / "notes.txt").markers == analyze(whole).markers


WRAP = 2**33 * 24 // 90_000  # The frame at which a transport stream's 33-bit clock runs out.


@pytest.mark.parametrize(
    "starts", [(240, 240), (240, 24_000), (24_000, 240), (WRAP - 60, WRAP + 36)], ids=str
)
def test_a_transport_stream_whose_clock_jumps_or_wraps_plays_straight_on(tmp_path, starts):
    parts = [
        encode(tmp_path / "part.ts", shot(seed, 96), times=range(start, start + 96)).read_bytes()
        for seed, start in enumerate(starts)
    ]
    (tmp_path / "spliced.ts").write_bytes(b"".join(parts))

    result = analyze(tmp_path / "spliced.ts")

    assert result.video.duration_s == pytest.approx(8, abs=0.05)
    assert cuts(result) == pytest.approx([4], abs=0.05)


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile whole.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:12\n#EXTINF:12,\n{file}\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:12\n#EXTINF:12,\n{url}\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "hls_file", "hls_url"],
)
def test_ffmpeg_opens_no_file_or_url_that_a_playlist_names(whole, tmp_path, monkeypatch, playlist):
    monkeypatch.chdir(tmp_path)
    other = remux(whole, tmp_path / "whole.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/whole.ts"
        (tmp_path / "film.m3u8").write_text(playlist.format(file=other, url=url))

        (tmp_path / "outer.m3u8").write_text("#EXTM3U\n#EXTINF:12,\nfilm.m3u8\n#EXT-X-ENDLIST\n")

        with pytest.raises(tailslate.VideoError, match="playlist"):
            analyze(tmp_path / "outer.m3u8")  # The playlist poses as a media segment.

        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
