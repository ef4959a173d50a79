"""A job's video and frames, and who may see them."""

import cv2
import numpy as np
import pytest

from tailslate_services.api.previews import passes
from tailslate_services.db import retention
from tailslate_services.db.tables import now
from tailslate_services.schemas.corrections import Correction, Mark
from tests.servers.files import files
from tests.services.web.conftest import KEYS


@pytest.fixture(autouse=True, scope="module")
def _no_job_left(up):
    """These tests take videos away, and the list would fail to show their thumbnails."""
    yield
    for job in list(up.client.jobs()):
        up.client.delete(job.id)


def test_the_video_is_served_whole_or_by_range(up, job, clip):
    whole, route = clip.read_bytes(), f"/v1/jobs/{job.id}/video"
    for wanted, status, content in [
        ("", 200, whole),
        ("bytes=0-1,5-6", 200, whole),
        ("bytes=10-19", 206, whole[10:20]),
        ("bytes=10-", 206, whole[10:]),
        ("bytes=-5", 206, whole[-5:]),
        ("bytes=10-99999999", 206, whole[10:]),
    ]:
        answer = up.http.get(route, headers={"Range": wanted})
        assert (answer.status_code, answer.content) == (status, content)
    assert answer.headers["Content-Range"] == f"bytes 10-{len(whole) - 1}/{len(whole)}"
    assert answer.headers["Content-Type"] == "video/mp4"
    assert up.http.get(route, headers={"Range": f"bytes={len(whole)}-"}).status_code == 416


def test_the_frames_on_either_side_of_a_cut_are_of_its_two_shots(up, job):
    def frame(at_s):
        answer = up.http.get(f"/v1/jobs/{job.id}/frame", params={"at_s": at_s, "size": 80})
        return cv2.imdecode(np.frombuffer(answer.content, np.uint8), cv2.IMREAD_COLOR).astype(int)

    earlier, before, after, later = map(frame, (1.917, 1.958, 2, 2.042))
    within = max(np.abs(earlier - before).mean(), np.abs(after - later).mean())
    assert np.abs(before - after).mean() > 2 * within
    assert frame(6).shape == (48, 80, 3)
    assert up.http.get(f"/v1/jobs/{job.id}/frame?at_s=7").status_code == 422


def test_a_video_at_a_url_is_passed_on_until_the_url_is_gone(up, clip):
    with files(clip.parent) as server:
        job = up.client.wait(up.client.submit(server.url(clip.name), pipelines=["shots"]).id)
        route = f"/v1/jobs/{job.id}"
        assert up.http.get(f"{route}/video").content == clip.read_bytes()
        assert up.http.get(f"{route}/frame?at_s=3").headers["Content-Type"] == "image/jpeg"
        clip.unlink()
        assert "404" in up.http.get(f"{route}/video").json()["detail"]


def test_nothing_is_served_from_a_source_that_has_become_another_file(up, clip):
    job = up.client.wait(up.client.submit(str(clip), pipelines=["shots"]).id)
    clip.write_text("private")
    for route in ("video", "frame?at_s=0"):
        answer = up.http.get(f"/v1/jobs/{job.id}/{route}")
        assert (answer.status_code, "no longer the video" in answer.text) == (422, True)


def test_once_the_upload_has_expired_the_html_export_does_without_frames(up, db, job):
    credits = Correction(pipeline="shots", type="end_credits", corrected=Mark(start_s=2, end_s=4))
    up.client.correct(job.id, [credits], revision=0)
    retention.release_uploads(db, finished_before=now())
    for route in ("video", "frame?at_s=0"):
        assert up.http.get(f"/v1/jobs/{job.id}/{route}").status_code == 410
    assert up.client.export(job.id, "html").count("No frame") == 4


def test_a_file_that_is_no_video_is_never_served(up):
    page = {"file": ("page.html", b"<script></script>")}
    job = up.client.wait(
        up.http.post("/v1/jobs", files=page, data={"pipelines": "shots"}).json()["id"]
    )
    assert up.http.get(f"/v1/jobs/{job.id}/video").status_code == 409


def test_a_pass_opens_one_jobs_video_and_nothing_else(keyed, job):
    http, mine = keyed.http, f"/v1/jobs/{job.id}"
    routes = [f"{mine}/video", f"{mine}/frame?at_s=0", f"{mine}/result", "/v1/jobs/0/video"]
    assert [http.get(route).status_code for route in routes] == [401] * 4
    answer = http.post(f"{mine}/pass", headers={"Authorization": f"Bearer {KEYS['admin']}"})
    cookie = {"Cookie": answer.headers["Set-Cookie"].partition(";")[0]}
    assert [http.get(route, headers=cookie).status_code for route in routes] == [200, 200, 401, 401]
    assert http.post(f"{mine}/pass", headers=cookie).status_code == 401


def test_a_pass_ends_with_its_hour_or_its_key():
    cookie = passes.issue("key", "job", now_s=0)
    assert passes.signing_key(cookie, ["other", "key"], "job", now_s=3600) == "key"
    assert not passes.signing_key(cookie, ["key"], "job", now_s=3601)
    assert not passes.signing_key(cookie, ["other"], "job", now_s=0)
    assert not passes.signing_key(cookie.replace("3600.", "9600."), ["key"], "job", now_s=3601)
