"""Signatures, parameters and errors, with boto3 and an API that has no workers."""

import json
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import botocore.auth
import httpx
import pytest
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from botocore.exceptions import ClientError

from tests.services.api.rekognition.conftest import KEYS

UNKNOWN = "ResourceNotFoundException"  # What a call that is let in gets for the job `0`.


@pytest.fixture(scope="module")
def api(platform):
    with platform("api") as running:
        yield running


@pytest.fixture(scope="module")
def client(connect, api):
    return connect(api)


@pytest.fixture(scope="module")
def video(upload):
    return upload("season 1/été #1 100%20.mp4", b"never read")


def refusal(call, **parameters):
    with pytest.raises(ClientError) as raised:
        call(**parameters)
    return raised.value.response["Error"]


def signed(api, body=b'{"JobId": "0"}', service="rekognition", headers=None, **changes):
    """The code that a signed request gets, once its `content` or `sent` headers are changed."""
    target = {"X-Amz-Target": "RekognitionService.GetTextDetection"}
    request = AWSRequest("POST", f"{api.url}/rekognition", headers or target, body)
    credentials = Credentials("tailslate", KEYS["submit"])
    botocore.auth.SigV4Auth(credentials, service, "us-east-1").add_auth(request)
    sent = target | dict(request.headers) | changes.get("sent", {})
    answer = api.http.post(request.url, content=changes.get("content", body), headers=sent)
    assert answer.status_code == 400
    return answer.json()["__type"]


@pytest.mark.parametrize(
    ("caller", "code"),
    [
        ({}, UNKNOWN),
        ({"secret": KEYS["read"]}, UNKNOWN),
        ({"path": "/rekognition/"}, UNKNOWN),
        ({"secret": "w" * 20}, "InvalidSignatureException"),
        ({"key_id": "AKIAEXAMPLE"}, "UnrecognizedClientException"),
        ({"signature_version": botocore.UNSIGNED}, "MissingAuthenticationTokenException"),
        ({"path": ""}, "UnknownOperationException"),
    ],
)
def test_only_an_api_key_signs(connect, api, caller, code):
    assert refusal(connect(api, **caller).get_segment_detection, JobId="0")["Code"] == code


def test_starting_needs_the_scope_submit(connect, api, video):
    reader = connect(api, KEYS["read"])
    with pytest.raises(reader.exceptions.AccessDeniedException, match="scope submit"):
        reader.start_text_detection(Video=video)
    assert connect(api, KEYS["admin"]).start_text_detection(Video=video)["JobId"]


@pytest.mark.parametrize("minutes", [-14, 14, -16, 16])
def test_a_clock_may_be_fifteen_minutes_off(client, monkeypatch, minutes):
    now = datetime.now(UTC) + timedelta(minutes=minutes)
    monkeypatch.setattr(botocore.auth, "get_current_datetime", lambda: now)
    error = refusal(client.get_text_detection, JobId="0")
    assert error["Code"] == (UNKNOWN if abs(minutes) < 15 else "InvalidSignatureException")
    assert ("Signature expired" in error["Message"]) == (abs(minutes) > 15)


def test_the_signature_covers_the_body_the_operation_and_the_service(api):
    other = {"X-Amz-Target": "RekognitionService.GetLabelDetection"}
    hashed = other | {"X-Amz-Content-SHA256": sha256(b'{"JobId": "0"}').hexdigest()}
    assert signed(api) == signed(api, headers=hashed) == UNKNOWN
    assert {
        signed(api, content=b'{"JobId": "1"}'),
        signed(api, content=b'{"JobId": "1"}', headers=hashed),
        signed(api, headers=other | {"X-Amz-Content-SHA256": "UNSIGNED-PAYLOAD"}),
        signed(api, sent=other),
        signed(api, service="s3"),
    } == {"InvalidSignatureException"}
    assert {
        signed(api, headers={"Accept": "*/*"}),
        signed(api, sent={"X-Amz-Date": "yesterday"}),
        signed(api, sent={"Authorization": f"Bearer {KEYS['admin']}"}),
    } == {"IncompleteSignatureException"}


def test_a_client_may_sign_headers_that_botocore_does_not(client, monkeypatch):
    monkeypatch.setattr(botocore.auth, "SIGNED_HEADERS_BLACKLIST", [])
    assert refusal(client.get_text_detection, JobId="0")["Code"] == UNKNOWN


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"{",
        b"\xff",
        b"[" * 9999,
        b'{"JobId": 0}',
        b'{"JobId": "\\u0000"}',
        b" " * 70_000,
    ],
    ids=range(8),
)
def test_a_bad_body_is_an_invalid_parameter(api, body):
    assert signed(api, body) == "InvalidParameterException"


def test_a_missing_or_forbidden_object_is_refused_at_once(client, s3, bucket):
    for place, cause in [
        ({"Bucket": bucket, "Name": "missing.mp4"}, "no such object"),
        ({"Bucket": bucket, "Name": "a/../b.mp4"}, "must name one object"),
        ({"Bucket": s3.new_bucket(), "Name": "film.mp4"}, "--allow-buckets"),
    ]:
        with pytest.raises(client.exceptions.InvalidS3ObjectException, match=cause):
            client.start_segment_detection(Video={"S3Object": place}, SegmentTypes=["SHOT"])


def test_what_cannot_be_honoured_is_refused_by_name_with_an_alternative(client, api, video):
    before = api.http.get("/v1/jobs").json()["jobs"]
    sns = {"SNSTopicArn": "arn:aws:sns:a:111122223333:b", "RoleArn": "arn:aws:iam::1:role/c"}
    versioned = {"S3Object": video["S3Object"] | {"Version": "1"}}
    polygon = {"RegionsOfInterest": [{"Polygon": [{"X": 0, "Y": 0}]}]}
    landmarks = {"GeneralLabels": {"LabelCategoryInclusionFilters": ["Popular Landmarks"]}}
    for call, parameters, message in [
        (client.start_text_detection, {"NotificationChannel": sns}, "NotificationChannel.*webhook"),
        (client.start_text_detection, {"Video": versioned}, "Version.*presigned"),
        (client.start_text_detection, {"Filters": polygon}, "Polygon.*as a BoundingBox"),
        (client.start_label_detection, {"Settings": landmarks}, "Landmarks.*LabelInclusionFilters"),
        (client.start_segment_detection, {"SegmentTypes": ["SCENE"]}, "SegmentTypes.*'SHOT'"),
    ]:
        with pytest.raises(client.exceptions.InvalidParameterException, match=message):
            call(**{"Video": video} | parameters)
    assert api.http.get("/v1/jobs").json()["jobs"] == before
    assert signed(api, json.dumps({"JobId": "0", "New": 1}).encode()) == "InvalidParameterException"


def test_another_operation_is_refused_by_name(client):
    error = refusal(client.detect_labels, Image={"Bytes": bytes(2**20)})
    assert error["Code"] == "UnknownOperationException"
    assert "'DetectLabels'; it has StartSegmentDetection" in error["Message"]


def test_a_token_starts_one_job_of_each_operation(client, upload):
    request = {"Video": upload("once.mp4", b"x"), "ClientRequestToken": "once"}
    job = client.start_text_detection(**request)["JobId"]
    assert client.start_label_detection(**request)["JobId"] != job
    upload.delete("once.mp4")
    assert client.start_text_detection(**request)["JobId"] == job
    for change in [
        {"JobTag": "other"},
        {"Filters": {"WordFilter": {"MinConfidence": 90}}},
        {"Video": upload("other.mp4", b"x")},
    ]:
        with pytest.raises(client.exceptions.IdempotentParameterMismatchException):
            client.start_text_detection(**request | change)


def test_a_job_is_an_ordinary_one(client, api, video):
    black = {"TechnicalCueFilter": {"BlackFrame": {"MaxPixelThreshold": 0.1}}}
    job = client.start_segment_detection(
        Video=video, SegmentTypes=["SHOT", "TECHNICAL_CUE"], JobTag="tt:1/2", Filters=black
    )["JobId"]
    (listed,) = api.http.get("/v1/jobs", params={"tag": "rekognition.JobTag=tt:1/2"}).json()["jobs"]
    assert (listed["id"], listed["pipelines"]) == (job, ["shots", "cues", "credits"])
    assert listed["options"]["cues"].items() >= {("black_level", 0.1), ("black_share", 0.99)}

    answer = client.get_segment_detection(JobId=job)
    assert (answer["JobStatus"], answer["Video"], answer["Segments"]) == ("IN_PROGRESS", video, [])
    with pytest.raises(client.exceptions.ResourceNotFoundException, match="another kind"):
        client.get_label_detection(JobId=job)
    api.http.post(f"/v1/jobs/{job}/cancel")
    answer = client.get_segment_detection(JobId=job)
    assert (answer["JobStatus"], answer["StatusMessage"]) == ("FAILED", "the job was cancelled")


def test_the_longest_tag_and_filters_fit(client, video):
    box = dict.fromkeys(("Left", "Top", "Width", "Height"), 1e-5 / 3)
    filters, tag = {"RegionsOfInterest": [{"BoundingBox": box}] * 10}, "0123456=" * 128
    job = client.start_text_detection(Video=video, JobTag=tag, Filters=filters)["JobId"]
    assert client.get_text_detection(JobId=job)["JobTag"] == tag


def test_limits_have_amazons_names_and_with_no_keys_any_secret_will_do(platform, connect, video):
    with platform("api", keys=False, max_unfinished_jobs=1, max_requests_per_s=2) as api:
        client = connect(api, "any secret", "any id")
        client.start_text_detection(Video=video)
        with pytest.raises(client.exceptions.LimitExceededException):
            client.start_text_detection(Video=video)
        page = {"X-Amz-Target": "RekognitionService.GetTextDetection", "Origin": "http://a.test"}
        answer = httpx.post(f"{api.url}/rekognition", headers=page, trust_env=False)
        assert answer.json()["__type"] == "AccessDeniedException"
        codes = {refusal(client.get_text_detection, JobId="0")["Code"] for _ in range(30)}
        assert "ProvisionedThroughputExceededException" in codes
