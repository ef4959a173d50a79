"""Buckets as docs/deploying.md sets them up: in any region, and under its IAM policy."""

import re

import botocore.session
import pytest

from tailslate.media.source import SourceRefusedError
from tailslate_models import ModelError
from tailslate_services.settings.sources import S3Settings, StorageSettings
from tailslate_services.sources.remote_store import BucketStore
from tailslate_services.sources.storage import Buckets, Storage, list_s3
from tests.servers.minio import minio
from tests.services.processes import REPOSITORY


@pytest.fixture(scope="module")
def s3():
    with minio(region="ap-south-1") as server:
        for bucket in ("videos", "archive", "models"):
            (server.data / bucket).mkdir()
        for bucket, key in [
            ("archive", "films/a.mp4"),
            ("archive", "payroll.mp4"),
            ("models", "tailslate/mine.json"),
        ]:
            Storage(StorageSettings.of(storage=f"s3://{bucket}", **server.settings)).put(key, b"ok")
        yield server


@pytest.mark.parametrize("region", ["eu-west-1", None])
def test_a_bucket_in_another_region_is_read_and_listed(s3, region):
    settings = S3Settings.of(**s3.settings | {"s3_region": region})
    assert Buckets(settings).open("s3://archive/films/a.mp4").read(0, 2) == b"ok"
    assert list(list_s3("s3://archive/films", settings)) == ["s3://archive/films/a.mp4"]
    assert BucketStore("s3://models/tailslate", settings).get("mine.json") == b"ok"


def test_the_documented_policy_allows_what_the_platform_does_and_no_more(s3, monkeypatch):
    [policy] = re.findall(
        r'```json\n(\{\n  "Version".*?)```',
        (REPOSITORY / "docs" / "deploying.md").read_text(),
        re.DOTALL,
    )
    sts = botocore.session.Session().create_client(
        "sts",
        s3.region,
        endpoint_url=s3.endpoint,
        aws_access_key_id=s3.access_key,
        aws_secret_access_key=s3.secret_key,
    )
    role = "arn:aws:iam::000000000000:role/tailslate"
    keys = sts.assume_role(RoleArn=role, RoleSessionName="test", Policy=policy)["Credentials"]
    sts.close()
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", keys["AccessKeyId"])
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", keys["SecretAccessKey"])
    monkeypatch.setenv("AWS_SESSION_TOKEN", keys["SessionToken"])
    settings = StorageSettings.of(storage="s3://videos/tailslate", s3_endpoint=s3.endpoint)

    storage, in_parts = Storage(settings), bytes(17 * 2**20)
    storage.put("uploads/a", in_parts)
    assert (storage.open("uploads/a").size, list(storage.list())) == (len(in_parts), ["uploads/a"])
    storage.delete("uploads/a")
    assert not list(storage.list())

    assert Buckets(settings.s3).open("s3://archive/films/a.mp4").read(0, 2) == b"ok"
    with pytest.raises(SourceRefusedError, match="denies"):
        Buckets(settings.s3).open("s3://archive/payroll.mp4")

    published = BucketStore("s3://models/tailslate", settings.s3)
    published.put("engines/a.plan", in_parts)
    assert published.listing() == {"mine.json", "engines/a.plan"}
    assert published.get("mine.json") == b"ok"
    with pytest.raises(ModelError, match="AccessDenied"):
        published.put("mine.json", b"")
