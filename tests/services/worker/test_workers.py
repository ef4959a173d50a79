"""What becomes of a job when its video, its pipeline or its worker is in trouble."""

import shutil
from fractions import Fraction

import psutil
import pytest
from sqlalchemy import text

import tailslate
from tailslate_services.client import ApiError
from tailslate_services.db.engine import Database
from tests.films import encode, film, growing, shot
from tests.servers import eventually, free_port
from tests.servers.files import files
from tests.servers.triton import replica, toy_model
from tests.services.pipelines import Rig, Rigged, Served
from tests.services.processes import have_ended, service


@pytest.fixture(scope="module")
def expected(clip):
    return tailslate.analyze(clip, {"rigged": Rigged()}).markers


@pytest.fixture(scope="module")
def lone(tmp_path_factory, videos):
    """One impatient worker, whose Triton is away."""
    settings = {"workers": 1, "triton": f"127.0.0.1:{free_port()}", "allow_folders": videos}
    settings |= {"segment_s": 2, "stall_s": 4, "max_attempts": 1, "drain_s": 1}
    with service("up", tmp_path_factory.mktemp("lone"), **settings) as platform:
        yield platform


def test_a_crash_costs_an_attempt_and_not_the_worker(up, clip, rig, expected):
    job = up.client.wait(up.client.submit(str(clip), **rig.job("crash")).id)
    assert job.error.code == "crashed"
    assert job.error.message == "the decoder or a pipeline crashed with SIGSEGV (attempt 2 of 2)"
    assert sum(record["event"] == "worker started" for record in up.records()) == 2

    rig.go()
    assert up.markers(up.client.retry(job.id)) == expected
    assert (len(rig.observers(5)), len(rig.observers(0))) == (3, 1)

    probe, *scans, plan = up.client.tasks(job.id)
    assert [(task.kind, task.start_s) for task in (probe, plan)] == [
        ("probe", None),
        ("plan", None),
    ]
    segments = [e.data for e in up.client.events(job.id) if e.type.endswith("segment.completed")]
    assert [(scan.start_s, scan.end_s, scan.worker) for scan in scans] == sorted(
        (each["start_s"], each["end_s"], each["worker"]) for each in segments
    )
    (crashed,) = [scan for scan in scans if scan.start_s <= 5 < scan.end_s]
    assert (crashed.state, crashed.attempts, crashed.pipelines) == ("done", 3, ["rigged"])
    assert [(each.outcome, each.message) for each in crashed.incomplete_attempts] == [
        ("failed", "the decoder or a pipeline crashed with SIGSEGV")
    ] * 2
    assert crashed.incomplete_attempts[1].finished_at < crashed.started_at < crashed.finished_at
    assert crashed.decode_s > 0
    assert crashed.worker in {record.get("worker") for record in up.records()}

    path = f"/v1/jobs/{job.id}/tasks"
    page = up.http.get(path, params={"cursor": 1, "limit": 2}).json()
    assert ([task["number"] for task in page["tasks"]], page["next"]) == ([2, 3], "3")
    assert up.http.get(path, params={"cursor": plan.number - 1, "limit": 1}).json()["next"] is None
    assert up.http.get(path, params={"cursor": "9" * 20}).status_code == 422
    assert up.http.get("/v1/jobs/0/tasks").status_code == 404


def test_a_hang_in_native_code_ends_the_attempt(lone, clip, rig):
    job = lone.client.wait(lone.client.submit(str(clip), **rig.job("hang")).id)
    assert "hung for 4 s" in job.error.message
    assert not psutil.pid_exists(*rig.observers())


def test_a_pipelines_bug_is_named_without_its_secrets(lone, clip, rig):
    error = lone.client.wait(lone.client.submit(str(clip), **rig.job("raise")).id).error
    assert error.message == "ValueError: no luck  with https://host/path (attempt 1 of 1)"
    assert "hunter2@" not in lone.log.read_text()


def test_a_write_that_the_database_always_refuses_fails_the_job_and_frees_the_worker(lone, clip):
    with Database(f"sqlite:///{lone.settings['data_dir']}/tailslate.db") as db:
        db.execute(text("ALTER TABLE results RENAME TO hidden"))
        try:
            job = lone.client.submit(str(clip), pipelines=["shots"])
            error = eventually(lambda: lone.client.job(job.id).error, 60)
        finally:
            db.execute(text("ALTER TABLE hidden RENAME TO results"))
    assert error.code == "internal"
    assert "the database refused the task's output: no such table: results" in error.message
    assert lone.markers(lone.client.retry(job.id))


def test_a_video_that_is_bad_or_over_a_limit_fails_at_once(up, tmp_path):
    (tmp_path / "notes.mp4").write_text("no video " * 100)
    for video, code in [
        (tmp_path / "notes.mp4", "bad_video"),
        (film(tmp_path / "long.mp4", 101, 101, size=(32, 32)), "limit_exceeded"),
        (film(tmp_path / "large.mp4", 0.2, size=(640, 480)), "limit_exceeded"),
    ]:
        job = up.client.wait(up.client.upload(video, pipelines=["shots"]).id)
        assert (job.error.code, job.started_at) == (code, None)
        assert "attempt" not in job.error.message
        with pytest.raises(ApiError, match="its status is failed"):
            up.client.result(job.id)


def test_the_frame_size_limit_applies_to_each_coded_frame(up, tmp_path):
    def narrow(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(1, 64)

    for video in [
        encode(tmp_path / "narrow_pixels.mp4", shot(0, 5, (640, 480)), prepare=narrow),
        growing(tmp_path / "grows.ts", (160, 96), (640, 480)),
    ]:
        error = up.client.wait(up.client.upload(video, pipelines=["shots"]).id).error
        assert error, video.name
        assert (error.code, error.message) == (
            "limit_exceeded",
            "the video has frames of 640x480; the limit is 250,000 pixels",
        )


def test_cancelling_stops_the_work_and_a_retry_needs_the_same_video(
    up, clip, rig, tmp_path, expected
):
    shutil.copy(clip, tmp_path / "first.mp4")
    shutil.copy(clip, tmp_path / "fresh.mp4")
    film(tmp_path / "other.mp4", seconds=12, seed=1)
    with files(tmp_path) as server:
        job = up.client.submit(server.url("first.mp4"), **rig.job("pause"))
        runner = psutil.Process(*eventually(rig.observers))
        up.client.cancel(job.id)
        assert have_ended([runner])

        rig.go()
        (tmp_path / "first.mp4").unlink()
        error = up.client.wait(up.client.retry(job.id, server.url("other.mp4")).id).error
        assert error.message == "the source is no longer the video that the job began with"
        assert up.markers(up.client.retry(job.id, server.url("fresh.mp4"))) == expected
    assert up.client.job(job.id).retries == 2


def test_a_clip_and_an_urgent_job_overtake_a_film(lone, clip, videos, tmp_path):
    long = str(film(videos / "long.mp4", 90, 90, size=(32, 32)))
    first, second = Rig(tmp_path / "first"), Rig(tmp_path / "second")
    slow = lone.client.submit(long, **first.job("pause"))
    eventually(first.observers)
    short = lone.client.submit(str(clip), **second.job())
    urgent = lone.client.submit(str(clip), priority=1, **second.job())
    first.go()
    ended = [lone.client.wait(job.id) for job in (urgent, short, slow)]
    assert [job.status for job in ended] == ["succeeded"] * 3
    assert ended == sorted(ended, key=lambda job: job.finished_at)


def test_a_job_waits_for_triton_stays_on_its_model_and_holds_up_no_other(lone, clip, rig, tmp_path):
    port = int(lone.settings["triton"].rpartition(":")[2])
    old, new = toy_model(tmp_path), toy_model(tmp_path, version=2, factor=3)
    job = lone.client.submit(str(clip), **rig.job("pause", "served"))
    assert "Triton" in job.waiting.reason
    assert lone.markers(lone.client.submit(str(clip), pipelines=["shots"]))

    with replica([old], grpc_port=port) as triton:
        eventually(rig.observers)
        lone.client.cancel(job.id)  # Or the pause would be taken for a hang.
        assert lone.client.job(job.id).models == {"toy": old.id.served_name}
        expected = tailslate.analyze(clip, {"served": Served()}, triton=triton.address).markers
    rig.go()
    lone.client.retry(job.id)
    assert eventually(lambda: lone.client.job(job.id).waiting).deadline > job.created_at

    with replica([old, new], grpc_port=port):
        assert lone.markers(job) == expected
        later = lone.client.submit(str(clip), pipelines=["served"])
        assert later.models == {"toy": new.id.served_name}
        assert lone.markers(later) != expected


def test_up_replaces_a_worker_that_drains_and_its_task_is_handed_back(lone, clip, rig, expected):
    job = lone.client.submit(str(clip), **rig.job("pause"))
    worker = psutil.Process(*eventually(rig.observers)).parent()
    worker.terminate()
    eventually(lambda: len(rig.observers()) == 2)
    rig.go()
    assert lone.markers(job) == expected  # Though it has but one attempt.
