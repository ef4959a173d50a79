"""Filters, order and paging, on results made with no video."""

import json
from fractions import Fraction
from types import SimpleNamespace

import pytest

from tailslate.pipelines.labels.phrases import built_in, vocabulary
from tailslate_services.api.rekognition.categories import CATEGORY_OF
from tailslate_services.api.rekognition.errors import RekognitionError
from tailslate_services.api.rekognition.labels import LabelDetection
from tailslate_services.api.rekognition.paging import page
from tailslate_services.api.rekognition.segments import SegmentDetection
from tailslate_services.api.rekognition.shapes import Get, GetLabelDetection
from tailslate_services.api.rekognition.text import TextDetection
from tests.analysis.exports.results import NTSC, result_of

VIDEO = {"S3Object": {"Bucket": "films", "Name": "film.mp4"}}


def job_of(detection, **start):
    request = detection.start_shape.model_validate_json(json.dumps({"Video": VIDEO, **start}))
    return SimpleNamespace(**detection.job_options(request).model_dump())


def entries(detection, result, start=None, **get):
    request = detection.get_shape(JobId="0", **get)
    groups = detection.entries(job_of(detection, **start or {}), result, request)
    return [entry for group in groups for entry in group()]


def label_filters(**filters):
    return {"Settings": {"GeneralLabels": {f"Label{k}Filters": v for k, v in filters.items()}}}


def test_segments_come_in_the_order_asked_for_and_each_type_has_its_filter():
    result = result_of(
        96,
        ("shot", 0, 24, {"confidence": 0.7}),
        ("shot", 24, 96, {"confidence": 0.8}),
        ("slate", 0, 24, {"confidence": 0.95}),
        ("end_credits", 48, 96, {"confidence": 0.85}),
    )
    filters = {
        "ShotFilter": {"MinSegmentConfidence": 80},
        "TechnicalCueFilter": {"MinSegmentConfidence": 90},
    }
    start = {"SegmentTypes": ["SHOT", "TECHNICAL_CUE", "SHOT"], "Filters": filters}
    shot, cue = entries(SegmentDetection(), result, start)
    assert (shot["ShotSegment"]["Index"], cue["TechnicalCueSegment"]["Type"]) == (1, "Slate")


def test_every_default_label_has_a_category():
    assert vocabulary().keys() <= CATEGORY_OF.keys() <= built_in().keys()


@pytest.mark.parametrize(
    ("filters", "phrases"),
    [
        ({"Inclusion": ["Dog", "Tiger", "dog", ""]}, ["dog", "Tiger"]),
        ({"Inclusion": ["Cat"], "CategoryInclusion": ["Education"]}, ["cat", "classroom"]),
        ({"CategoryInclusion": ["Weapons and Military"]}, ["gun"]),
        ({"Inclusion": ["Sword", "Gun"], "Exclusion": ["Gun"]}, ["sword"]),
        ({"Inclusion": ["Cat", "Car"], "CategoryExclusion": ["Animals and Pets"]}, ["car"]),
        ({"Exclusion": ["Person"], "CategoryExclusion": ["Religion"]}, list(vocabulary())[1:]),
    ],
)
def test_label_filters_choose_what_is_sought(filters, phrases):
    job = job_of(LabelDetection(), MinConfidence=75, **label_filters(**filters))
    assert job.options["labels"] == {"phrases": phrases, "threshold": 0.75}


def test_filters_that_leave_no_label_are_refused():
    with pytest.raises(RekognitionError, match="exclude every label"):
        job_of(LabelDetection(), **label_filters(Inclusion=["Cat"], Exclusion=["Cat"]))


def test_labels_are_listed_at_each_sample_or_as_segments_by_time_or_name():
    result = result_of(
        750,
        ("label", 0, 300, {"label": "dog", "confidence": 0.6}),
        ("label", 150, 300, {"label": "car park", "confidence": 0.7}),
        ("label", 600, 750, {"label": "dog", "confidence": 0.9}),
        rate=NTSC,
    )

    def listed(start=None, **get):
        found = entries(LabelDetection(), result, start, **get)
        return [(each["Timestamp"] / 1000, each["Label"]["Name"]) for each in found]

    assert listed() == [(0, "Dog"), (5, "Car Park"), (5, "Dog"), (20, "Dog")]
    assert listed(SortBy="NAME") == [(5, "Car Park"), (20, "Dog"), (0, "Dog"), (5, "Dog")]
    assert listed(AggregateBy="SEGMENTS") == [(0, "Dog"), (5, "Car Park"), (20, "Dog")]
    assert listed(label_filters(Exclusion=["Dog"])) == [(5, "Car Park")]


def box(top, left=0.0, right=1.0):
    return {"left": left, "top": top, "right": right, "bottom": top + 0.1}


def region(left, top, width, height):
    place = {"Left": left, "Top": top, "Width": width, "Height": height}
    return {"RegionsOfInterest": [{"BoundingBox": place}]}


def texts(result, filters):
    return [
        (each["Timestamp"], each["TextDetection"]["DetectedText"])
        for each in entries(TextDetection(), result, {"Filters": filters})
        if each["TextDetection"]["Type"] == "LINE"
    ]


def test_words_follow_their_frames_lines_and_name_their_parent():
    lines = [("text", 0, 24, {"text": t, "box": box(y)}) for t, y in [("b c", 0.5), ("a", 0.1)]]
    found = [each["TextDetection"] for each in entries(TextDetection(), result_of(24, *lines))]
    assert [(each["Id"], each.get("ParentId"), each["DetectedText"]) for each in found] == [
        *((0, None, "a"), (1, None, "b c")),
        *((2, 0, "a"), (3, 1, "b"), (4, 1, "c")),
    ]
    assert found[-1]["Geometry"]["BoundingBox"] == pytest.approx(
        {"Left": 2 / 3, "Top": 0.5, "Width": 1 / 3, "Height": 0.1}, abs=1e-4
    )


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, ["Music by Ann"]),
        ({"WordFilter": {"MinConfidence": 60}}, ["Music by Ann", "blurred"]),
        ({"WordFilter": {"MinBoundingBoxWidth": 0.2}}, ["Music Ann"]),
        ({"WordFilter": {"MinBoundingBoxHeight": 0.2}}, []),
        (region(0.3, 0, 0.7, 1), ["by Ann"]),
    ],
)
def test_a_line_keeps_the_words_that_pass(filters, expected):
    result = result_of(
        24,
        ("text", 0, 24, {"text": "Music by Ann", "box": box(0.2)}),
        ("text", 0, 24, {"text": "blurred", "box": box(0.6), "confidence": 0.7}),
    )
    assert [text for _, text in texts(result, filters)] == expected


def test_a_scrolling_line_is_in_a_region_only_while_it_passes_through():
    path = [{"at_s": at * 1.001, "box": box(0.8 - at * 0.2)} for at in range(4)]
    result = result_of(120, ("text", 0, 120, {"text": "Ann", "path": path}), rate=NTSC)
    assert texts(result, region(0, 0.35, 1, 0.4)) == [(1000, "Ann"), (2000, "Ann")]


def test_each_frame_of_a_slow_video_is_listed():
    result = result_of(3, ("text", 0, 3, {"text": "Ann"}), rate=Fraction(1))
    assert [at for at, _ in texts(result, {})] == [0, 1000, 2000]


@pytest.mark.parametrize("attributes", [{}, {"box": "top"}, {"path": [1]}])
def test_a_line_that_a_person_added_is_listed(attributes):
    result = result_of(72, ("text", 12, 48, {"text": "Ann", **attributes}))
    assert texts(result, {}) == [(500, "Ann"), (1000, "Ann")]


def test_a_page_holds_a_thousand_at_most_and_builds_only_its_own_groups():
    built = []
    groups = [lambda n=n: built.append(n) or [n] * 600 for n in range(5)]
    first, token = page(groups, Get(JobId="0", MaxResults=5000), 0)
    second, _ = page(groups, Get(JobId="0", NextToken=token), 0)
    assert (first, second) == ([0] * 600 + [1] * 400, [1] * 200 + [2] * 600 + [3] * 200)
    assert built == [0, 1, 1, 2, 3]


@pytest.mark.parametrize("change", [{"JobId": "1"}, {"SortBy": "NAME"}])
def test_a_token_belongs_to_its_job_and_order(change):
    groups = [lambda: [1, 2]]
    _, token = page(groups, GetLabelDetection(JobId="0", MaxResults=1), 0)
    with pytest.raises(RekognitionError, match="NextToken"):
        page(groups, GetLabelDetection(**{"JobId": "0", "NextToken": token} | change), 0)
