import csv
from fractions import Fraction

import pytest
from opentimelineio.adapters import read_from_string
from opentimelineio.opentime import RationalTime

from tailslate.exports import EXPORTS
from tailslate.exports.markers import frames
from tailslate.timecode import timecode
from tests.analysis.exports.results import FILM, NTSC, result_of
from tests.analysis.steps import run
from tests.films import encode, shot

FEATURE_S = 3 * 3600


@pytest.mark.parametrize(
    "rate", [FILM, NTSC, pytest.param(2 * NTSC, marks=pytest.mark.slow), Fraction(25)], ids=str
)
def test_every_frame_of_a_feature_has_the_timecode_that_opentimelineio_gives_it(rate):
    per_second = float(rate)
    wrong = (
        frame
        for frame in range(round(FEATURE_S * rate))
        if timecode(frame, rate) != RationalTime(frame, per_second).to_timecode()
    )
    assert next(wrong, None) is None


def test_drop_frame_keeps_up_with_the_clock_and_film_rate_does_not():
    assert timecode(round(3600 * NTSC), NTSC) == "01:00:00;00"
    assert timecode(round(3600 * FILM), FILM) == "00:59:56:10"


@pytest.mark.parametrize("rate", [FILM, NTSC, 2 * NTSC, Fraction(240), Fraction(1, 2)], ids=str)
def test_a_marker_gives_back_its_frames(rate):
    starts = range(0, 400_000, 899)
    result = result_of(500_000, *(("shot", start, start + 899) for start in starts), rate=rate)
    assert [frames(m, rate) for m in result.markers] == [range(s, s + 899) for s in starts]


@pytest.mark.parametrize(
    ("rate", "seconds", "label"),
    [
        ("25/2", 30.16, "00:00:30:02"),
        ("25/2", 3600.96, "01:00:00:12"),
        ("25/2", 3601.04, "01:00:01:00"),
        ("15/2", 600, "00:10:00:00"),
        ("1/2", 10, "00:00:10:00"),
        ("15000/1001", 3603.6, "01:00:03:08"),
        ("2997/100", 3600, "01:00:00;00"),
        ("48000/1001", 3603.6, "01:00:00:00"),
        ("120000/1001", 3599.996, "01:00:00;00"),
        ("240", 1.5, "00:00:01:120"),
    ],
)
def test_timecodes_at_unusual_rates(rate, seconds, label):
    rate = Fraction(rate)
    frame = round(seconds * rate)
    assert result_of(frame, ("shot", 0, frame), rate=rate).markers[0].end_timecode == label


@pytest.mark.parametrize(
    ("rate", "start", "frame", "label"),
    [
        (Fraction(25), "10:00:00:00", 1501, "10:01:00:01"),
        (Fraction(25), "23:59:59:24", 2, "00:00:00:01"),
        (Fraction(25), None, 1501, "00:01:00:01"),
        (NTSC, "00:59:59;28", 1802, "01:01:00;02"),
        (NTSC, "00:59:59:28", 1802, "01:01:00:00"),
    ],
)
def test_an_export_counts_on_from_the_files_own_timecode(rate, start, frame, label):
    result = result_of(2000, ("black", frame, 2000), rate=rate, start_timecode=start)
    (row,) = csv.DictReader(EXPORTS["source-csv"].render(result, "film.mxf").splitlines())
    assert (row["start_timecode"], float(row["start_s"])) == (label, result.markers[0].start_s)


def test_a_timeline_and_its_media_start_at_the_files_own_timecode():
    shots = ("shot", 0, 50), ("shot", 50, 100), ("black", 25, 30)
    result = result_of(100, *shots, rate=Fraction(25), start_timecode="10:00:00:00")
    timeline = read_from_string(EXPORTS["source-otio"].render(result, "film.mxf"))
    clip, marker = timeline.tracks[0][1], timeline.tracks.markers[0]
    times = [
        timeline.global_start_time,
        clip.available_range().start_time,
        clip.source_range.start_time,
        timeline.global_start_time + marker.marked_range.start_time,
    ]
    labels = [time.to_timecode() for time in times]
    assert labels == ["10:00:00:00", "10:00:00:00", "10:00:02:00", "10:00:01:00"]


@pytest.mark.parametrize(
    ("name", "tag", "start"),
    [
        ("film.mxf", "10:00:00:00", "10:00:00:00"),
        ("film.mov", "09:59:58:12", "09:59:58:12"),
        ("film.mkv", "01:00:00:00", "01:00:00:00"),
        ("film.mkv", "=not a timecode", None),
    ],
)
def test_the_result_has_the_files_own_timecode(tmp_path, name, tag, start):
    def label(stream):
        stream.container.metadata["timecode"] = tag

    path = encode(tmp_path / name, shot(0, 25), rate=25, codec="mpeg2video", prepare=label)
    result = run(path, "shots", 60)
    assert (result.video.start_timecode, result.markers[0].start_timecode) == (start, "00:00:00:00")
