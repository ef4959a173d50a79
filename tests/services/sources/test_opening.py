from datetime import timedelta

import obstore
import pytest
from obstore.store import S3Store

from tailslate.media.source import SourceRefusedError
from tailslate_services.settings.group import SettingsError
from tailslate_services.settings.loading import load
from tailslate_services.settings.sources import SourceSettings
from tailslate_services.sources.opening import check_source, open_job_source
from tailslate_services.sources.storage import Storage
from tests.servers.files import files
from tests.servers.minio import minio

VIDEO = b"\0video"
NAME = "été #1 100%.mp4"


@pytest.fixture
def films(tmp_path):
    for folder in ("films", "films-private", "films/storage"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / NAME).write_bytes(VIDEO)
    return tmp_path / "films"


@pytest.fixture
def settings(films):
    return SourceSettings.of(allow_folders=[str(films)], data_dir=films)


def read(source, settings):
    with open_job_source(source, settings) as opened:
        return opened.read(0, opened.size)


def refusal(source, settings):
    with pytest.raises(SourceRefusedError) as caught:
        check_source(source, settings)
    return str(caught.value)


def test_a_path_or_file_url_in_an_allowed_folder_is_read(films, settings):
    (films / "link").symlink_to(NAME)
    for source in (str(films / NAME), (films / NAME).as_uri(), str(films / "link")):
        assert read(source, settings) == VIDEO
        assert "--allow-folders" in refusal(source, SourceSettings.of())


def test_paths_outside_are_refused_alike_whether_or_not_they_exist(films, settings):
    private = films.with_name("films-private")
    (films / "out").symlink_to(private)
    folders = (private, films / "out", films / "storage")
    paths = [folder / name for folder in folders for name in (NAME, "absent")]
    assert len({refusal(str(path), settings) for path in paths}) == 1


def test_a_file_that_is_overwritten_while_open_is_refused(films, settings):
    with open_job_source(str(films / NAME), settings) as source:
        (films / NAME).write_bytes(VIDEO + b"more")
        with pytest.raises(SourceRefusedError, match="changed"):
            source.read(0, 1)


def test_a_link_made_after_submission_is_refused_on_opening(films, settings):
    check_source(str(films / "later"), settings)
    (films / "later").symlink_to(films.with_name("films-private") / NAME)
    with pytest.raises(SourceRefusedError):
        read(str(films / "later"), settings)


@pytest.mark.parametrize(
    "source",
    [
        *("", "film.mp4", "{}/../films/a", "{}/a\0", "{}/\ud800", "file://{}/%2e%2e/a"),
        *("file://{}/%00", "file://host{}/a", "ftp://films.test/a", "concat:{}/a|{}/b"),
    ],
)
def test_anything_else_is_refused(films, settings, source):
    assert refusal(source.replace("{}", str(films)), settings)


def test_an_upload_can_be_opened_but_not_submitted(settings):
    Storage(settings.files).put("uploads/1", VIDEO)
    assert read("upload:uploads/1", settings) == VIDEO
    assert refusal("upload:uploads/1", settings)


def test_a_url_is_read_through_the_guard(films):
    with files(films) as server:
        assert read(server.url(NAME), SourceSettings.of(allow_networks="127.0.0.1")) == VIDEO
        with pytest.raises(SourceRefusedError, match="--allow-networks"):
            read(server.url(NAME), SourceSettings.of())


@pytest.mark.parametrize("source", ["http://films.test/a", "HTTPS://films.test/a", "s3://b/a"])
def test_remote_sources_can_be_switched_off(source):
    check_source(source, SourceSettings.of(allow_buckets="b"))
    assert "off" in refusal(source, SourceSettings.of(allow_buckets="b", remote_sources=False))


@pytest.mark.parametrize(
    "path",
    [
        *("other/films/a", "b/films-private/a", "b/films/../a", "b/films/", "b", "/b/films/a"),
        *("ours/kept/uploads/1", "ours//kept/uploads/1", "ours/./kept/uploads/1"),
    ],
)
def test_s3_is_open_only_where_allowed_and_never_to_uploads(path):
    settings = SourceSettings.of(allow_buckets="s3://b/films/,ours", storage="s3://ours/kept")
    check_source("s3://b/films/a", settings)
    check_source("s3://ours/a", settings)
    assert refusal(f"s3://{path}", settings)


def test_an_object_is_read_by_its_s3_url_and_by_a_presigned_one():
    with minio() as s3:
        bucket = s3.new_bucket()
        store = S3Store(
            bucket,
            endpoint=s3.endpoint,
            region=s3.region,
            access_key_id=s3.access_key,
            secret_access_key=s3.secret_key,
            client_options={"allow_http": True},
        )
        settings = SourceSettings.of(
            allow_buckets=f"{bucket}/in", allow_networks="127.0.0.1", **s3.settings
        )
        for key, data in {f"in/{NAME}": VIDEO, "in/empty": b"", "outside": b"\0"}.items():
            store.put(key, data)
            url = obstore.sign(store, "GET", key, timedelta(hours=1))
            assert read(url, settings) == data
        assert read(f"s3://{bucket}/in/{NAME}", settings) == VIDEO
        with pytest.raises(SourceRefusedError, match="no such object"):
            read(f"s3://{bucket}/in/%2e%2e/outside", settings)
        with pytest.raises(SourceRefusedError, match="403"):
            read(url.replace("outside", "in/empty"), settings)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"storage": "gs://bucket"}, "--storage: must be a folder or s3://"),
        ({"allow_buckets": "https://bucket"}, "--allow-buckets: 'https://bucket' is not s3://"),
        ({"s3_endpoint": "minio:9000"}, "--s3-endpoint: must be an http"),
        ({"s3_access_key": "id"}, "set both"),
    ],
)
def test_a_bad_setting_is_named(flags, message):
    with pytest.raises(SettingsError, match=message):
        load(SourceSettings, flags)
