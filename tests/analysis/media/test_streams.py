"""An HLS or DASH stream gives the frames and the sound of the file that it was made from."""

import random
import re

import av
import numpy as np
import pytest

import tailslate
from tailslate import Look, Span
from tailslate.media.batches import batches
from tailslate.media.opening import open_source
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tests.analysis.hearing import BEEPS_S, beeping_film, record
from tests.analysis.media.test_sound import assert_in_step, assert_same
from tests.ffmpeg import ffmpeg
from tests.films import film
from tests.servers.files import files
from tests.streams import FORMS, edit, ladder, package


@pytest.fixture(scope="module")
def beeps(tmp_path_factory):
    return beeping_film(tmp_path_factory.mktemp("beeps") / "beeps.mp4", grain=True)


@pytest.fixture(scope="module")
def shots(tmp_path_factory):
    """Twelve seconds with B-frames, and a cut every two."""
    return film(tmp_path_factory.mktemp("shots") / "shots.mp4", seconds=12)


def frames(video):
    with open_source(video) as source, Reader(source, probed := probe(source)[0]) as reader:
        look = Look(span=probed.span, size=(16, 16))
        return np.concatenate([batch.pixels for batch in batches(reader, [look], probed.span)])


def cuts(result):
    return [marker.start_s for marker in result.markers[1:]]


def assert_any_order_gives_the_same_frames(manifest):
    with open_source(manifest) as source, Reader(source, video := probe(source)[0]) as reader:
        in_order, time = {}, 0
        while frame := reader.frame_from(time):
            in_order[time], time = (frame.time, frame.picture.to_ndarray()), frame.time + 1
        for time in random.Random(0).sample(sorted(in_order), 25):
            frame = reader.frame_from(time)
            assert frame.time == in_order[time][0] < video.span.end
            np.testing.assert_array_equal(frame.picture.to_ndarray(), in_order[time][1])


@pytest.mark.parametrize("form", FORMS)
def test_each_form_has_the_files_frames_with_the_sound_in_step(beeps, tmp_path, form):
    manifest = package(beeps, tmp_path / "stream", form)
    with files(tmp_path) as server:
        url = server.url(f"stream/{manifest.name}")
        np.testing.assert_array_equal(frames(url), frames(beeps))
        heard = record(url, 1000, 1.6)
    assert not heard.result.warnings
    assert heard.result.video.rendition.protocol == form.split()[0]
    assert heard.result.video.duration_s == pytest.approx(12, abs=0.05)
    assert [heard.video.seconds(t) for t in heard.flashes] == pytest.approx(BEEPS_S, abs=0.05)
    assert assert_in_step(heard) == len(BEEPS_S)
    assert_same(heard, record(manifest, random.Random(form).uniform(0.7, 5), 1.6))


@pytest.mark.parametrize("form", ["hls ts cut between keyframes", "hls fmp4", "dash number"])
def test_a_time_gives_the_same_frame_whatever_was_read_before(shots, tmp_path, form):
    assert_any_order_gives_the_same_frames(package(shots, tmp_path / "stream", form))


def test_sound_in_bare_aac_segments_and_subtitles_beside_it(beeps, tmp_path):
    ffmpeg("-i", beeps, "-an", "-c", "copy", "-hls_list_size", "0", "picture.m3u8", folder=tmp_path)
    cut = ["-f", "segment", "-segment_time", "2", "-segment_list", "sound.m3u8", "sound%d.aac"]
    ffmpeg("-i", beeps, "-vn", "-c", "copy", *cut, folder=tmp_path)
    (master := tmp_path / "master.m3u8").write_text(
        '#EXTM3U\n#EXT-X-MEDIA:TYPE=SUBTITLES,GROUP-ID="a",NAME="en",URI="absent.m3u8"\n'
        '#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="commentary",URI="absent.m3u8"\n'
        '#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="main",DEFAULT=YES,URI="sound.m3u8"\n'
        '#EXT-X-STREAM-INF:BANDWIDTH=1,AUDIO="a",SUBTITLES="a"\npicture.m3u8\n'
    )
    samples = np.concatenate(list(record(master, 5, 1).windows.values()))
    loud = np.flatnonzero(np.abs(samples) > samples.max() / 2)
    assert loud[np.diff(loud, prepend=-16_000) > 4000] / 16_000 == pytest.approx(BEEPS_S, abs=0.05)


def joined(manifests, target):
    """One after the other, as an advert is spliced in."""
    if target.suffix == ".m3u8":
        parts = [
            re.sub(r'(URI="|\n(?=\w))', rf"\1{each.parent.name}/", each.read_text())
            for each in manifests
        ]
        body = [re.search(r"(?s)#EXT(-X-MAP|INF).*(?=#EXT-X-ENDLIST)", part)[0] for part in parts]
        target.write_text("#EXTM3U\n" + "#EXT-X-DISCONTINUITY\n".join(body) + "#EXT-X-ENDLIST\n")
    else:
        periods = [
            f'<Period id="ad" duration="PT12S"><BaseURL>{each.parent.name}/</BaseURL>'
            + re.search(r"(?s)<AdaptationSet.*</Period>", each.read_text())[0]
            for each in manifests
        ]
        target.write_text(f"<MPD>{''.join(periods)}</MPD>")
    return target


@pytest.mark.parametrize("form", ["hls ts", "hls fmp4", "dash timeline"])
def test_discontinuities_and_periods_play_on_across_a_change_of_codec(beeps, tmp_path, form):
    other = [
        "-c:v",
        "libx265",
        "-x265-params",
        "keyint=25:open-gop=0:scenecut=0:log-level=none",
        "-s",
        "64x64",
    ]
    ffmpeg("-i", beeps, *other, "-ar", "44100", "other.mp4", folder=tmp_path)
    first = package(beeps, tmp_path / "first", form)
    second = package(tmp_path / "other.mp4", tmp_path / "second", form)
    manifest = joined([first, second, first], tmp_path / f"joined{first.suffix}")

    heard = record(manifest, 7, 1.6)

    expected = [start + time for start in (0, 12, 24) for time in BEEPS_S]
    assert [heard.video.seconds(t) for t in heard.flashes] == pytest.approx(expected, abs=0.09)
    assert assert_in_step(heard) == len(expected)
    assert not heard.result.warnings
    assert_same(heard, record(manifest, 1000, 1.6))
    assert_any_order_gives_the_same_frames(manifest)


def test_a_period_shows_only_its_part_of_the_media(shots, tmp_path):
    whole = package(shots, tmp_path / "whole", "dash timeline")
    manifest = joined([whole, whole], tmp_path / "cut.mpd")
    edit(manifest, "PT12S", "PT5S", count=1)
    edit(manifest, "PT12S", "PT9S")
    offset = rf'\1 presentationTimeOffset="{3 * 12288}"'
    edit(manifest, r'(?s)(</Period>.*timescale="12288")', offset)
    result = tailslate.analyze(manifest, "shots")
    assert result.video.duration_s == pytest.approx(14, abs=0.1)
    assert cuts(result) == pytest.approx([2, 4, 5, 6, 8, 10, 12], abs=0.1)


def test_a_clock_that_restarts_with_no_tag_follows_the_playlist(shots, tmp_path):
    cut = ["-f", "segment", "-segment_time", "4", "-reset_timestamps", "1"]
    ffmpeg("-i", shots, "-c", "copy", *cut, "-segment_list", "a.m3u8", "a%d.ts", folder=tmp_path)
    result = tailslate.analyze(tmp_path / "a.m3u8", "shots")
    assert cuts(result) == pytest.approx([2, 4, 6, 8, 10], abs=0.1)


def test_times_come_from_the_timestamps_where_durations_are_rounded(shots, tmp_path):
    manifest = edit(package(shots, tmp_path / "stream"), r"EXTINF:2.0+", "EXTINF:2.04")
    assert cuts(tailslate.analyze(manifest, "shots")) == pytest.approx([2, 4, 6, 8, 10], abs=0.01)
    assert_any_order_gives_the_same_frames(manifest)


@pytest.mark.parametrize("form", ["hls", "dash"])
def test_the_smallest_rendition_with_enough_lines_is_read(shots, tmp_path, form):
    manifest = ladder(shots, tmp_path, [720, 360, 540], form)

    def chosen(*min_lines):
        with open_source(manifest, *min_lines) as source:
            video, _ = probe(source)
        return video.height, video.rendition.name

    names = ["720p.m3u8", "360p.m3u8", "540p.m3u8"] if form == "hls" else ["0", "1", "2"]
    expected = [(540, names[2]), (360, names[1]), (720, names[0])]
    assert [chosen(), chosen(360), chosen(1080)] == expected
    edit(manifest, r',RESOLUTION=\w+| (width|height)="\d+"', "")
    assert [chosen(), chosen(360), chosen(1080)] == expected


def test_only_the_segments_that_are_looked_at_are_fetched(shots, tmp_path):
    package(shots, tmp_path / "stream")
    with (
        files(tmp_path / "stream") as server,
        open_source(server.url("master.m3u8")) as source,
        Reader(source, video := probe(source)[0]) as reader,
    ):
        assert reader.frame_from(video.ticks(9.5)).time == video.ticks(9.5)
    fetched = sorted(target for target, _ in server.requests if target.endswith(".ts"))
    assert fetched == [f"/master{number}.ts" for number in (0, 3, 4, 5)]


def test_a_long_indexed_file_is_read_in_ranges(tmp_path):
    long = film(tmp_path / "long.mp4", seconds=20, size=(320, 192))
    ffmpeg("-stream_loop", "29", "-i", long, "-c", "copy", "longer.mp4", folder=tmp_path)
    manifest = package(tmp_path / "longer.mp4", tmp_path / "stream", "dash indexed file")
    with (
        files(manifest.parent) as server,
        open_source(server.url(manifest.name)) as source,
        Reader(source, video := probe(source)[0]) as reader,
    ):
        assert video.span == Span(0, video.ticks(600))
        for time in map(video.ticks, (400.5, 13.25, 599.5, 0)):
            assert reader.frame_from(time).time == time
    assert server.bytes_served < (tmp_path / "longer.mp4").stat().st_size / 3


@pytest.mark.parametrize(
    ("gone", "warning", "found"),
    [
        (2, "damaged, first near 4.0 s", [2, 6, 8, 10]),
        (0, "first 2.0 s are missing", [4, 6, 8, 10]),
        (5, "truncated: it holds 10.0 s of the 12.0 s", [2, 4, 6, 8]),
    ],
)
def test_a_missing_segment_gives_a_warning_and_moves_nothing(shots, tmp_path, gone, warning, found):
    manifest = package(shots, tmp_path / "stream")
    (manifest.parent / f"master{gone}.ts").unlink()
    with files(manifest.parent) as server:
        for address in (manifest, server.url(manifest.name)):
            result = tailslate.analyze(address, "shots")
            (only,) = result.warnings
            assert warning in only
            assert cuts(result) == pytest.approx(found, abs=0.01)


def test_missing_sound_is_left_out_and_not_taken_for_silence(beeps, tmp_path):
    manifest = package(beeps, tmp_path / "stream", "dash timeline")
    (manifest.parent / "chunk-stream1-00003.m4s").unlink()
    heard = record(manifest, 1000, 1)
    (warning,) = heard.result.warnings
    assert "sound cannot be decoded" in warning
    assert heard.video.ticks(5) not in heard.windows
    assert heard.video.ticks(9) in heard.windows


@pytest.fixture(scope="module")
def minute(shots):
    ffmpeg("-stream_loop", "4", "-i", shots, "-c", "copy", "minute.mp4", folder=shots.parent)
    return shots.with_name("minute.mp4")


def test_a_long_transport_stream_segment_keeps_its_first_frames(minute, tmp_path):
    ffmpeg("-i", minute, "-c", "copy", "-hls_time", "34", "long.m3u8", folder=tmp_path)
    np.testing.assert_array_equal(frames(tmp_path / "long.m3u8"), frames(minute))


def test_segments_that_are_cut_out_late_with_no_tag_leave_no_hole(minute, tmp_path):
    manifest = edit(package(minute, tmp_path / "stream"), r"#EXTINF.*\nmaster2[012].ts\n", "")
    assert tailslate.analyze(manifest, "shots").video.duration_s == pytest.approx(54, abs=0.1)


@pytest.mark.parametrize("seconds", [10, 40])
def test_a_presentation_may_end_before_its_indexed_file(minute, tmp_path, seconds):
    manifest = edit(
        package(minute, tmp_path / "stream", "dash indexed file"), "1M0.0", f"{seconds}"
    )
    with open_source(manifest) as source:
        video, _ = probe(source)
    assert video.seconds(video.span.end) == pytest.approx(seconds, abs=0.3)


def test_a_timeline_that_starts_late_keeps_its_end(shots, tmp_path):
    ffmpeg(
        "-i",
        shots,
        "-c",
        "copy",
        "-output_ts_offset",
        "8",
        *FORMS["dash timeline"],
        folder=tmp_path,
    )
    np.testing.assert_array_equal(frames(tmp_path / "manifest.mpd"), frames(shots))


def test_a_segment_that_is_cut_short_gives_a_warning(shots, tmp_path):
    manifest = package(shots, tmp_path / "stream")
    whole = (path := manifest.with_name("master2.ts")).read_bytes()
    path.write_bytes(whole[: len(whole) // 376 * 188])
    (warning,) = tailslate.analyze(manifest, "shots").warnings
    assert "damaged" in warning


def test_picture_that_overruns_a_discontinuity_gives_a_warning(shots, tmp_path):
    part = edit(package(shots, tmp_path / "part"), r"EXTINF:2.0+", "EXTINF:1", count=1)
    (warning,) = tailslate.analyze(joined([part, part], tmp_path / "both.m3u8"), "shots").warnings
    assert "damaged, first near 11.0 s" in warning


def test_bare_sound_is_placed_by_its_id3_timestamps(beeps, tmp_path):
    master = package(beeps, tmp_path / "stream", "hls ts separate sound")
    for path in master.parent.glob("part1*.ts"):
        with av.open(str(path)) as container:
            packets = [packet for packet in container.demux() if packet.size]
            data = b"com.apple.streaming.transportStreamTimestamp\0" + packets[0].pts.to_bytes(8)
            frame = b"PRIV" + len(data).to_bytes(4) + b"\0\0" + data
            tag = b"ID3\4\0\0" + len(frame).to_bytes(4) + frame
            path.write_bytes(tag + b"".join(map(bytes, packets)))
    edit(master.with_name("part1.m3u8"), r"EXTINF:[12]\.\d+", "EXTINF:1.9")
    assert assert_in_step(record(master, 5, 1)) == len(BEEPS_S)
