"""boto3 reads what real workers found in videos on MinIO."""

import json
import time

import numpy as np
import pytest
from botocore.validate import ParamValidator

from tests.analysis.hearing import film_with_sound
from tests.analysis.pipelines.pictures import SIZE, flat, lettered
from tests.films import shared, shot


@pytest.fixture(scope="module")
def up(platform):
    with platform("up", workers=1, replicas=0) as running:
        yield running


@pytest.fixture(scope="module")
def client(connect, up):
    """Each answer is checked as it was sent, since boto3 drops the fields that it does not know."""

    def validate(http_response, model, **_):
        if http_response.status_code == 200:
            report = ParamValidator().validate(json.loads(http_response.text), model.output_shape)
            assert report.generate_report() == ""

    made = connect(up)
    made.meta.events.register("after-call", validate)
    return made


@pytest.fixture(scope="module")
def video(upload, tmp_path_factory):
    """Seven seconds. Silent black is at 2-3 s, black with sound at 4-5 s, and then a slide."""
    slide = 255 - lettered(flat(), "Quarterly results", "1. Revenue grew", "2. Costs fell", top=60)
    black = [flat()] * 10
    pictures = [*shot(1, 10, SIZE), *shot(2, 10, SIZE), *black, *shot(3, 10, SIZE), *black]
    samples = np.repeat([9000, 0, 9000], [2, 1, 4]).repeat(16_000) * np.cos(np.arange(112_000))
    path = tmp_path_factory.mktemp("rekognition") / "film.mov"
    film_with_sound(path, samples, pictures=[*pictures, *[slide] * 20])
    return upload("film.mov", path.read_bytes())


def finished(get, job, timeout_s=300):
    deadline = time.monotonic() + timeout_s
    while (answer := get(JobId=job["JobId"]))["JobStatus"] == "IN_PROGRESS":
        assert time.monotonic() < deadline
        time.sleep(0.5)  # Faster polling would take much of the CPU from the worker.
    return answer


def pages(get, field, **parameters):
    found, token = [], ""
    while token is not None:
        answer = get(NextToken=token, **parameters)
        found.append(answer[field])
        token = answer.get("NextToken")
        assert len(found) < 100
    return found


def cues(answer):
    return [
        (each["TechnicalCueSegment"]["Type"], each["StartFrameNumber"], each["EndFrameNumber"])
        for each in answer["Segments"]
        if each["Type"] == "TECHNICAL_CUE"
    ]


def test_segments_are_found_paged_and_corrected(client, up, video):
    get = client.get_segment_detection
    job = client.start_segment_detection(Video=video, SegmentTypes=["TECHNICAL_CUE", "SHOT"])
    answer, id = finished(get, job), job["JobId"]
    assert cues(answer) == [("Content", 0, 19), ("BlackFrames", 20, 29), ("Content", 30, 69)]
    assert [each["StartFrameNumber"] for each in answer["Segments"][3:]] == [0, 10, 20, 30, 40, 50]
    assert answer["AudioMetadata"] == [
        {"Codec": "pcm_s16le", "DurationMillis": 7000, "SampleRate": 16_000, "NumberOfChannels": 1}
    ]
    export = up.http.get(f"/v1/jobs/{id}/result?format=rekognition").json()
    assert export == {field: answer[field] for field in export}

    segments = answer["Segments"]
    paged = pages(get, "Segments", JobId=id, MaxResults=3)
    assert paged == [segments[:3], segments[3:6], segments[6:]]
    token = get(JobId=id, MaxResults=2)["NextToken"]
    assert get(JobId=id, NextToken=token, MaxResults=5000)["Segments"] == segments[2:]

    credits = {"start_s": 5, "end_s": 7, "attributes": {"final": True}}
    body = {"corrections": [{"pipeline": "credits", "type": "end_credits", "corrected": credits}]}
    up.http.put(f"/v1/jobs/{id}/corrections", json=body, headers={"If-Match": '"0"'})
    assert cues(get(JobId=id))[-2:] == [("Content", 30, 49), ("EndCredits", 50, 69)]
    for stale in (token, "nonsense"):
        with pytest.raises(client.exceptions.InvalidPaginationTokenException):
            get(JobId=id, NextToken=stale)


def test_labels_are_found_among_those_asked_for(client, video):
    wanted = {"LabelCategoryInclusionFilters": ["Text and Documents"]}
    job = client.start_label_detection(
        Video=video, Settings={"GeneralLabels": wanted | {"LabelExclusionFilters": ["Chart"]}}
    )
    (found,) = finished(client.get_label_detection, job)["Labels"]
    assert (found["Timestamp"], found["Label"]["Name"]) == (5000, "Slide")
    answer = client.get_label_detection(JobId=job["JobId"], AggregateBy="SEGMENTS", SortBy="NAME")
    assert [each["DurationMillis"] for each in answer["Labels"]] == [2000]
    assert answer["GetRequestMetadata"] == {"SortBy": "NAME", "AggregateBy": "SEGMENTS"}


def test_text_is_found_in_its_region(client, video):
    top = {"BoundingBox": {"Left": 0, "Top": 0, "Width": 1, "Height": 0.27}}
    job = client.start_text_detection(Video=video, Filters={"RegionsOfInterest": [top]})
    found = finished(client.get_text_detection, job)["TextDetections"]
    assert [(each["Timestamp"], each["TextDetection"]["DetectedText"]) for each in found] == [
        (at, text) for at in (5000, 6000) for text in ("Quarterly results", "Quarterly", "results")
    ]
    paged = pages(client.get_text_detection, "TextDetections", JobId=job["JobId"], MaxResults=4)
    assert paged == [found[:4], found[4:]]


def test_get_reads_a_job_from_the_rest_api(client, up, clip):
    job = up.http.post("/v1/jobs", files={"file": clip.read_bytes()}, data={"pipelines": "shots"})
    answer = finished(client.get_segment_detection, {"JobId": job.json()["id"]})
    assert (len(answer["Segments"]), answer["AudioMetadata"]) == (6, [])
    assert [each["Type"] for each in answer["SelectedSegmentTypes"]] == ["SHOT"]


def test_an_object_that_is_no_video_fails_its_job(client, upload):
    job = client.start_segment_detection(Video=upload("empty.mp4", b""), SegmentTypes=["SHOT"])
    answer = finished(client.get_segment_detection, job)
    assert (answer["JobStatus"], answer["StatusMessage"]) == ("FAILED", "the file is empty")


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_big_buck_bunny(client, upload):
    video = upload("big_buck_bunny.mp4", shared("films/big_buck_bunny.mp4").read_bytes())
    job = client.start_segment_detection(Video=video, SegmentTypes=["TECHNICAL_CUE", "SHOT"])
    answer = finished(client.get_segment_detection, job, timeout_s=1700)
    ((_, first, last),) = [cue for cue in cues(answer) if cue[0] == "EndCredits"]
    assert 488.6 <= first / 24 <= 491.5
    assert last / 24 == pytest.approx(580, abs=1)
    content = [(start, end) for kind, start, end in cues(answer) if kind == "Content"]
    assert all(end < first or last < start for start, end in content)
    assert content[-1][0] / 24 == pytest.approx(581, abs=1.5)

    paged = pages(client.get_segment_detection, "Segments", JobId=job["JobId"], MaxResults=25)
    shots = [each for page in paged for each in page if each["Type"] == "SHOT"]
    assert len(paged) > 4
    assert [each["ShotSegment"]["Index"] for each in shots] == list(range(len(shots)))
    ends = [-1, *(each["EndFrameNumber"] for each in shots)]
    assert [each["StartFrameNumber"] - 1 for each in shots] == ends[:-1]
    assert ends[-1] == 14_314
