import os
from contextlib import closing, contextmanager

import boto3
import pytest
from botocore.config import Config

from tests.servers.minio import minio
from tests.services.processes import service

KEYS = {scope: f"{scope}:0123456789/abcdef" for scope in ("read", "submit", "admin")}


@pytest.fixture(scope="package", autouse=True)
def _no_aws_settings_from_outside():
    with pytest.MonkeyPatch.context() as patch:
        for name in [n for n in os.environ if n.startswith(("AWS_ENDPOINT_", "AWS_PROFILE"))]:
            patch.delenv(name)
        patch.setenv("AWS_CONFIG_FILE", os.devnull)
        patch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield


@pytest.fixture(scope="package")
def session(_no_aws_settings_from_outside):
    return boto3.Session(region_name="eu-west-1")


@pytest.fixture(scope="package")
def s3():
    with minio() as server:
        yield server


@pytest.fixture(scope="package")
def bucket(s3):
    return s3.new_bucket()


@pytest.fixture(scope="package")
def upload(session, s3, bucket):
    """Puts bytes in the bucket, and returns the `Video` parameter that names them."""
    keys = {"aws_access_key_id": s3.access_key, "aws_secret_access_key": s3.secret_key}
    with closing(session.client("s3", s3.region, endpoint_url=s3.endpoint, **keys)) as client:

        def put(name, content):
            client.put_object(Bucket=bucket, Key=name, Body=content)
            return {"S3Object": {"Bucket": bucket, "Name": name}}

        put.delete = lambda name: client.delete_object(Bucket=bucket, Key=name)
        yield put


@pytest.fixture(scope="package")
def platform(tmp_path_factory, s3, bucket):
    """Starts `api` or `up`, with keys unless the settings say otherwise."""

    @contextmanager
    def start(command, keys=True, **settings):
        settings |= s3.settings | {"allow_buckets": f"s3://{bucket}"}
        if keys:
            settings["api_keys"] = ",".join(f"{scope}:{key}" for scope, key in KEYS.items())
        with service(command, tmp_path_factory.mktemp(command), **settings) as running:
            running.http.headers["Authorization"] = f"Bearer {KEYS['admin']}"
            yield running
            assert [record for record in running.records() if record["level"] == "error"] == []

    return start


@pytest.fixture(scope="package")
def connect(session):
    """Makes Amazon's own client, which only the environment sends to our loopback server."""
    clients = []

    def client(server, secret=KEYS["submit"], key_id="tailslate", path="/rekognition", **config):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("AWS_ENDPOINT_URL_REKOGNITION", server.url + path)
            made = session.client(
                "rekognition",
                aws_access_key_id=key_id,
                aws_secret_access_key=secret,
                config=Config(retries={"total_max_attempts": 1}, proxies={}, **config),
            )
        assert made.meta.endpoint_url == server.url + path
        clients.append(made)
        return made

    yield client
    for each in clients:
        each.close()
