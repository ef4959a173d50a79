import av
import pytest

from tailslate.media.opening import open_source
from tailslate.media.probe import probe
from tailslate.result import VideoSummary
from tests.analysis.hearing import beeping_film
from tests.films import encode, shot
from tests.streams import package


def header_of(path):
    with open_source(path) as source:
        return VideoSummary.of(probe(source)[0]).header


@pytest.mark.parametrize(
    ("name", "container", "codec", "layout", "channels"),
    [
        ("film.mp4", "QuickTime / MOV", "aac", "stereo", 2),
        ("film.mkv", "Matroska / WebM", "eac3", "5.1(side)", 6),
        ("film.ts", "MPEG-TS (MPEG-2 Transport Stream)", "mp2", "mono", 1),
    ],
)
def test_a_sound_track_is_described(tmp_path, name, container, codec, layout, channels):
    lengths = {"picture_s": (0, 3), "sound_s": (0, 2)}
    header = header_of(beeping_film(tmp_path / name, codec=codec, layout=layout, **lengths))
    (track,) = header.sound_tracks
    assert (header.container, header.color_range) == (container, "limited")
    assert (track.codec, track.sample_rate, track.channels) == (codec, 48_000, channels)
    assert track.duration_s == pytest.approx(2, abs=0.1)


def test_every_sound_track_is_listed(tmp_path):
    one = beeping_film(tmp_path / "one.mp4", picture_s=(0, 1), sound_s=(0, 1))
    with av.open(str(one)) as source, av.open(str(tmp_path / "two.mp4"), "w") as target:
        copies = [target.add_stream_from_template(source.streams[at]) for at in (0, 1, 1)]
        for copy, at in zip(copies, (0, 1, 1), strict=True):
            with av.open(str(one)) as again:
                for packet in again.demux(again.streams[at]):
                    if packet.size:
                        packet.stream = copy
                        target.mux(packet)
    assert [track.codec for track in header_of(tmp_path / "two.mp4").sound_tracks] == ["aac"] * 2


@pytest.mark.parametrize("form", ["hls ts", "hls fmp4 separate sound", "dash timeline"])
def test_a_streams_sound_is_described_with_no_length(tmp_path, form):
    film = beeping_film(tmp_path / "film.mp4", picture_s=(0, 5), sound_s=(0, 5))
    (track,) = header_of(package(film, tmp_path / "stream", form)).sound_tracks
    assert dict(track) == {"codec": "aac", "sample_rate": 48_000, "channels": 2, "duration_s": None}


def test_a_stream_whose_sound_is_lost_still_opens(tmp_path):
    film = beeping_film(tmp_path / "film.mp4", picture_s=(0, 3), sound_s=(0, 3))
    manifest = package(film, tmp_path / "stream", "dash timeline")
    (manifest.parent / "init-stream1.m4s").unlink()
    assert header_of(manifest) is None


def test_full_range_and_no_sound(tmp_path):
    header = header_of(encode(tmp_path / "film.mp4", shot(0, 5), pix_fmt="yuvj420p"))
    assert (header.color_range, header.sound_tracks) == ("full", ())
