"""HLS and DASH on a running platform."""

import os

import pytest

from tailslate_services.schemas.corrections import Correction, Mark
from tailslate_services.settings.sources import StorageSettings
from tailslate_services.sources.storage import Storage
from tests.films import film
from tests.servers.files import files
from tests.servers.minio import minio
from tests.services.processes import run, service
from tests.streams import copy, edit, ladder, package


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogue")
    return package(film(folder / "film.mp4", seconds=12), folder / "Heat", "hls aes-128")


@pytest.fixture(scope="module")
def up(stream, tmp_path_factory):
    """It may read the catalogue's folder, one bucket, and 127.0.0.1."""
    with minio() as s3:
        bucket = s3.new_bucket()
        allowed = {
            "allow_folders": stream.parents[1],
            "allow_buckets": f"s3://{bucket}/films",
            "allow_networks": "127.0.0.1/32",
        }
        settings = {"workers": 2, "replicas": 0, "segment_s": 5, "min_lines": 100, **s3.settings}
        with service("up", tmp_path_factory.mktemp("up"), **allowed, **settings) as started:
            started.bucket, started.s3 = f"s3://{bucket}", s3.settings
            yield started


def put(up, folder, prefix):
    storage = Storage(StorageSettings.of(storage=f"{up.bucket}/{prefix}", **up.s3))
    for path in folder.iterdir():
        storage.put(path.name, path.read_bytes())
    return f"{up.bucket}/{prefix}"


def starts(up, job):
    return [round(marker.start_s, 1) for marker in up.markers(job)]


def failure(up, source):
    job = up.client.wait(up.client.submit(str(source), pipelines=["shots"]).id)
    assert job.status == "failed"
    return job.error.message


def test_a_stream_is_one_video_from_a_folder_a_bucket_or_a_renewed_url(up, stream):
    first = up.client.submit(str(stream), pipelines=["shots"])
    assert (first.name, starts(up, first)) == ("Heat", [0, 2, 4, 6, 8, 10])
    assert up.client.job(first.id).video.rendition.name == "master.m3u8"
    moved = Correction(
        pipeline="shots",
        type="shot",
        detected=Mark(start_s=2, end_s=4),
        corrected=Mark(start_s=3, end_s=4),
    )
    up.client.correct(first.id, [moved], revision=0)

    prefix = put(up, stream.parent, "films/Heat (1995) & more")
    done = run("submit", f"{prefix}/", "-p", "shots", api_url=up.url, **up.s3)
    (from_bucket,) = done.stdout.split()
    assert starts(up, up.client.job(from_bucket)) == [0, 3, 4, 6, 8, 10]
    with files(stream.parent) as server:
        server.token = "signature=new"
        job = up.client.submit(f"{server.url(stream.name)}?{server.token}", pipelines=["shots"])
        assert starts(up, job) == [0, 3, 4, 6, 8, 10]
        frame = up.http.get(f"/v1/jobs/{job.id}/frame?at_s=7")
        assert frame.content.startswith(b"\xff\xd8")
        assert up.http.get(f"/v1/jobs/{job.id}/video").status_code == 409


def test_the_setting_chooses_the_rendition(up, stream):
    manifest = ladder(stream.parents[1] / "film.mp4", stream.parents[1] / "ladder", [90, 180, 540])
    job = up.client.wait(up.client.submit(str(manifest), pipelines=["shots"]).id)
    assert (job.video.height, job.video.rendition.name) == (180, "180p.m3u8")


@pytest.mark.parametrize("named", ["master1.ts", "stream.key"])
def test_a_manifest_may_name_only_what_could_be_submitted(up, stream, tmp_path, named):
    private = copy(stream, tmp_path / "private").with_name(named)
    original = stream.read_text()
    manifest = copy(stream, stream.parents[1] / named)

    def naming(address):
        manifest.write_text(original.replace(named, str(address)))
        return manifest

    assert "--allow-folders" in failure(up, naming(private))
    assert "--allow-folders" in failure(up, naming(os.path.relpath(private, manifest.parent)))
    assert "--allow-buckets" in failure(up, naming(f"{up.bucket}/private/{named}"))
    prefix = put(up, naming(f"../../private/{named}").parent, f"films/{named}")
    assert "--allow-buckets" in failure(up, f"{prefix}/{manifest.name}")
    with files(manifest.parent) as allowed, files(private.parent, host="127.0.0.2") as refused:
        naming(refused.url(named))
        assert "--allow-networks" in failure(up, allowed.url(manifest.name))
        manifest.write_text(original)
        allowed.redirects[named] = refused.url(named)
        assert "--allow-networks" in failure(up, allowed.url(manifest.name))
    assert not refused.requests


def test_an_uploaded_manifest_names_nothing(up, stream, tmp_path):
    with files(stream.parent) as server:
        manifest = edit(copy(stream, tmp_path / "copy"), r"(?m)^master", server.url("master"))
        job = up.client.wait(up.client.upload(manifest, pipelines=["shots"]).id)
    assert (job.error.code, server.requests) == ("bad_video", [])
    assert "an uploaded one may name no other file" in job.error.message
    assert "use --in-place" in run("submit", manifest, api_url=up.url).stderr
