import asyncio
import random
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import psutil
import pytest

from tailslate.errors import SourceError
from tailslate.media.source import SourceRefusedError
from tailslate_services.settings.sources import StorageSettings
from tailslate_services.sources.storage import NotStoredError, Storage, StorageError, list_s3
from tests.servers import eventually
from tests.servers.files import files
from tests.servers.minio import minio

MIB = random.Random(0).randbytes(2**20)


@pytest.fixture(scope="module")
def s3():
    with minio() as server:
        yield server


@pytest.fixture(params=["folder", "s3"])
def place(request, tmp_path):
    """A storage, and a function that gives the files of its unfinished uploads."""
    if request.param == "folder":
        storage = Storage(StorageSettings.of(data_dir=tmp_path))
        return SimpleNamespace(storage=storage, unfinished=lambda: list(tmp_path.rglob("*#*")))
    s3 = request.getfixturevalue("s3")
    storage = Storage(StorageSettings.of(storage=f"s3://{s3.new_bucket()}/in/here/", **s3.settings))
    parts = s3.data / ".minio.sys" / "multipart"
    return SimpleNamespace(storage=storage, unfinished=lambda: list(parts.glob("*/*")))


@pytest.fixture
def storage(place):
    return place.storage


async def stream(mebibytes):
    for _ in range(mebibytes):
        yield MIB


def test_put_get_list_and_delete(storage):
    keys = ["a/b/été #1 100%20[x]?.json", "a/c", "ab"]
    for key in keys:
        storage.put(key, key.encode())
    assert [storage.get(key).decode() for key in keys] == keys
    assert {key: storage.open(key).size for key in storage.list("a")} == {
        key: len(key.encode()) for key in keys[:2]
    }
    for key in keys[:2] * 2:
        storage.delete(key)
    assert list(storage.list()) == ["ab"]
    with pytest.raises(NotStoredError):
        storage.get("a/c")
    with pytest.raises(SourceRefusedError, match="no such object"):
        storage.open("a/c")


def test_a_key_cannot_climb_out(storage):
    with pytest.raises(StorageError):
        storage.put("../outside", b"x")
    with pytest.raises(SourceRefusedError):
        storage.open("../outside")


@pytest.mark.parametrize("mebibytes", [0, 1, 35])
async def test_an_upload_is_read_back_by_ranges(storage, mebibytes):
    data = MIB * mebibytes
    assert await storage.upload("u/video", stream(mebibytes)) == len(data)
    with storage.open("u/video") as source:
        assert source.size == len(data)
        assert (
            source.read(len(data) // 3, len(data) // 2) == data[len(data) // 3 :][: len(data) // 2]
        )


async def test_an_upload_holds_little_of_itself_in_memory(storage):
    process, sizes = psutil.Process(), []

    async def measured():
        for _ in range(400):
            sizes.append(process.memory_info().rss)
            yield bytes(bytearray(MIB))

    await storage.upload("large", measured())
    storage.delete("large")
    assert max(sizes) - sizes[0] < 200 * 2**20


@pytest.mark.parametrize("error", [ConnectionResetError, asyncio.CancelledError])
async def test_an_aborted_upload_leaves_nothing(place, error):
    async def broken():
        async for chunk in stream(40):
            yield chunk
        assert place.unfinished()
        if error is asyncio.CancelledError:
            upload.cancel()
            await asyncio.Event().wait()
        raise error

    upload = asyncio.create_task(place.storage.upload("u/video", broken()))
    with pytest.raises(error):
        await upload
    eventually(lambda: not place.unfinished(), timeout_s=30)
    assert not list(place.storage.list())


def test_what_a_killed_upload_left_is_dropped_once_it_is_old(tmp_path):
    script = """if True:
        import asyncio, os, sys
        from tailslate_services.sources.storage import Storage, StorageSettings
        async def chunks():
            for _ in range(40):
                yield bytes(2**20)
            os._exit(0)
        asyncio.run(Storage(StorageSettings.of(storage=sys.argv[1])).upload("video", chunks()))
    """
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
    storage = Storage(StorageSettings.of(storage=str(tmp_path)))
    storage.put("kept#a", b"")
    storage.drop_unfinished(datetime.now(UTC) - timedelta(days=1))
    assert len(list(tmp_path.iterdir())) == 2
    storage.drop_unfinished(datetime.now(UTC) + timedelta(days=1))
    assert [each.name for each in tmp_path.iterdir()] == ["kept#a"]


def test_a_full_disk_is_called_that_and_is_left_empty(tmp_path):
    mount = 'mount -t tmpfs -o size=4m tmpfs "$0" && "$@"'
    on_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, tmp_path]
    if sys.platform != "linux" or subprocess.run([*on_small_disk, "true"]).returncode:
        pytest.skip("a small disk needs a mount namespace, which this system does not give")
    script = """if True:
        import asyncio, os, sys, pytest
        from tailslate_services.sources.storage import Storage, StorageFullError, StorageSettings
        storage = Storage(StorageSettings.of(storage=sys.argv[1]))
        async def chunks(mebibytes):
            for _ in range(mebibytes):
                yield bytes(2**20)
        for mebibytes in (5, 17, 100):
            with pytest.raises(StorageFullError):
                asyncio.run(storage.upload("video", chunks(mebibytes)))
        with pytest.raises(StorageFullError):
            storage.put("artefact", bytes(5 * 2**20))
        assert not os.listdir(sys.argv[1]), os.listdir(sys.argv[1])
        os._exit(0)  # obstore's threads can abort a Python that shuts down right after an upload.
    """
    subprocess.run([*on_small_disk, sys.executable, "-c", script, tmp_path], check=True)


def test_an_object_that_changes_says_so(storage):
    storage.put("video", b"first")
    with storage.open("video") as source:
        storage.put("video", b"second")
        with pytest.raises(SourceRefusedError, match="changed"):
            source.read(0, 5)


def test_a_prefix_is_listed_past_the_first_page(s3):
    bucket = s3.new_bucket()
    settings = StorageSettings.of(storage=f"s3://{bucket}", **s3.settings)
    storage = Storage(settings)
    keys = [f"films/{number} +é.mp4" for number in range(1001)]
    for key in [*keys, "films-too/a.mp4"]:
        storage.put(key, b"")
    assert set(list_s3(f"s3://{bucket}/films/", settings.s3)) == {
        f"s3://{bucket}/{k}" for k in keys
    }


def test_the_standard_variables_serve_when_nothing_is_set(s3, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3.endpoint)
    monkeypatch.setenv("AWS_REGION", s3.region)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", s3.access_key)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", s3.secret_key)
    storage = Storage(StorageSettings.of(storage=f"s3://{s3.new_bucket()}"))
    storage.put("a", b"b")
    assert storage.get("a") == b"b"


def test_our_settings_are_not_mixed_with_the_standard_variables(s3, monkeypatch, tmp_path):
    with files(tmp_path) as other:
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", other.url(""))
        monkeypatch.setenv("AWS_SESSION_TOKEN", "of-another-key")
        storage = Storage(StorageSettings.of(storage=f"s3://{s3.new_bucket()}", **s3.settings))
        storage.put("a", b"b")
        assert storage.get("a") == b"b"
        assert not other.requests


def test_a_wrong_key_or_bucket_is_named(s3):
    wrong = s3.settings | {"s3_secret_key": "wrong"}
    storage = Storage(StorageSettings.of(storage=f"s3://{s3.new_bucket()}", **wrong))
    with pytest.raises(StorageError, match=r"SignatureDoesNotMatch$"):
        storage.put("a", b"")
    with pytest.raises(SourceRefusedError, match="denies"):
        storage.open("a")
    with pytest.raises(StorageError, match=r"NoSuchBucket$"):
        Storage(StorageSettings.of(storage="s3://absent", **s3.settings)).put("a", b"")


async def test_an_outage_is_an_error_that_passes(s3):
    storage = Storage(StorageSettings.of(storage=f"s3://{s3.new_bucket()}", **s3.settings))
    storage.put("video", b"bytes")
    source = storage.open("video")

    async def killing():
        async for chunk in stream(20):
            yield chunk
        s3.kill()
        yield MIB

    try:
        with pytest.raises(StorageError):
            await storage.upload("large", killing())
        with pytest.raises(SourceError, match="the storage failed") as caught:
            source.read(0, 5)
        assert caught.type is SourceError
    finally:
        s3.start()
    assert source.read(0, 5) == b"bytes"
