import csv
import io
import json
from fractions import Fraction
from urllib.parse import unquote, urlsplit

import botocore.session
import opentimelineio as otio
import pytest
from botocore.validate import ParamValidator

from tailslate import Result
from tailslate.exports import EXPORTS
from tests.analysis.exports.results import AWKWARD_TEXT, FILM, NTSC, STEREO, broadcast, result_of


def render(format, result, name="film.mp4"):
    return EXPORTS[format].render(result, name)


def rows(document):
    return list(csv.DictReader(io.StringIO(document, newline="")))


def timeline_of(result, name="film.mp4"):
    return otio.core.deserialize_json_from_string(render("otio", result, name))


def valid_for_rekognition(result):
    document = json.loads(render("rekognition", result))
    service = botocore.session.Session().get_service_model("rekognition")
    shape = service.operation_model("GetSegmentDetection").output_shape
    assert ParamValidator().validate(document, shape).generate_report() == ""
    # The validator checks neither enumerations nor upper limits.
    segment = shape.members["Segments"].member.members
    for each in document["Segments"]:
        assert each["Type"] in segment["Type"].enum
        detail = each.get("TechnicalCueSegment") or each["ShotSegment"]
        assert detail["Confidence"] <= 100
        if each["Type"] == "TECHNICAL_CUE":
            assert detail["Type"] in segment["TechnicalCueSegment"].members["Type"].enum
    return document


def test_no_two_formats_share_a_sidecar_but_the_dialects_of_edl():
    suffixes = [export.suffix for export in EXPORTS.values()]
    sharing = [name for name, export in EXPORTS.items() if suffixes.count(export.suffix) > 1]
    assert sharing == ["edl", "jellyfin-edl"]


def test_json_reads_back_as_the_result():
    assert Result.model_validate_json(render("json", broadcast())) == broadcast()


def test_csv_has_a_row_for_each_marker_with_its_exact_attributes():
    found = [
        (row["type"], float(row["start_s"]), row["end_timecode"], json.loads(row["attributes"]))
        for row in rows(render("csv", broadcast()))
    ]
    assert found == [(m.type, m.start_s, m.end_timecode, m.attributes) for m in broadcast().markers]


@pytest.mark.parametrize("text", [AWKWARD_TEXT, "+44 20", "- Who's there?", "@home", "\t=A1"])
def test_csv_keeps_a_spreadsheet_from_running_text(text):
    (row,) = rows(render("csv", result_of(24, ("text", 0, 24, {"text": text})), name=text))
    assert row["text"] == row["video"] == "'" + text


def test_csv_leaves_other_text_as_it_is():
    (row,) = rows(render("csv", result_of(24, ("label", 0, 24, {"label": 'a "red", old car'}))))
    assert row["text"] == 'a "red", old car'


def test_opentimelineio_loads_the_timeline_with_its_markers():
    name = "Part 2: #1 100% 映画.mp4"
    timeline = timeline_of(broadcast(), name)
    (clip,) = timeline.find_clips()
    url = urlsplit(clip.media_reference.target_url)
    assert (timeline.name, url.scheme, unquote(url.path)) == (name, "", name)
    assert timeline.duration().to_seconds() == 20
    markers = {marker.name: marker for marker in timeline.tracks.markers}
    assert len(timeline.tracks.markers) == len(broadcast().markers)
    assert markers["extra_scene"].marked_range.start_time.to_seconds() == 14.5
    assert markers[AWKWARD_TEXT].metadata["tailslate"]["attributes"]["text"] == AWKWARD_TEXT


@pytest.mark.parametrize("rate", [FILM, NTSC, 2 * NTSC, Fraction(25)])
def test_clips_keep_the_shots_timecodes_over_a_feature(rate):
    cuts = [0, 1799, 1800, 17_982, 107_892, 172_627, 323_677]
    shots = [("shot", cuts[i], cuts[i + 1]) for i in range(len(cuts) - 1)]
    result = result_of(cuts[-1], *shots, rate=rate)
    timeline = timeline_of(result)
    starts = [clip.range_in_parent().start_time for clip in timeline.find_clips()]
    assert [start.value for start in starts] == cuts[:-1]
    assert [start.to_timecode() for start in starts] == [m.start_timecode for m in result.markers]


def test_botocore_validates_the_rekognition_document():
    segments = valid_for_rekognition(broadcast())["Segments"]
    assert [segment["TechnicalCueSegment"]["Type"] for segment in segments] == [
        *("ColorBars", "Slate", "BlackFrames", "OpeningCredits", "Content", "BlackFrames"),
        *("Content", "EndCredits", "Content", "EndCredits"),
    ]


def test_rekognition_describes_the_container_and_the_sound():
    document = valid_for_rekognition(result_of(240, header=STEREO))
    assert document["AudioMetadata"] == [
        {"Codec": "aac", "DurationMillis": 10_000, "SampleRate": 48_000, "NumberOfChannels": 2}
    ]
    (video,) = document["VideoMetadata"]
    assert (video["Format"], video["ColorRange"]) == ("QuickTime / MOV", "LIMITED")


def test_a_rekognition_segment_ends_on_its_last_frame_rounded_down():
    result = result_of(3600, ("shot", 0, 1), ("shot", 1, 1802), ("black", 5, 9), rate=NTSC)
    cue, _, shot = valid_for_rekognition(result)["Segments"]
    assert cue["Type"] == "TECHNICAL_CUE"
    assert shot == {
        "Type": "SHOT",
        "StartTimestampMillis": 33,
        "EndTimestampMillis": 60_093,
        "DurationMillis": 60_060,
        "StartTimecodeSMPTE": "00:00:00;01",
        "EndTimecodeSMPTE": "00:01:00;03",
        "DurationSMPTE": "00:01:00;02",
        "StartFrameNumber": 1,
        "EndFrameNumber": 1801,
        "DurationFrames": 1800,
        "ShotSegment": {"Index": 1, "Confidence": 100},
    }


def test_an_unsure_marker_and_a_warning_fit_rekognition():
    result = result_of(24, ("shot", 0, 24, {"confidence": 0.2}), warnings=["it is truncated"])
    assert valid_for_rekognition(result)["StatusMessage"] == "it is truncated"


def test_a_result_with_no_markers_still_makes_documents():
    empty = result_of(240)
    assert valid_for_rekognition(empty)["Segments"] == []
    assert timeline_of(empty).duration().to_seconds() == 10
    assert render("csv", empty).count("\n") == 1
