import json
import shutil

import pytest

import tailslate
from tailslate_services.cli.submit import _wait
from tailslate_services.schemas.corrections import Correction, Mark
from tests.films import film
from tests.servers import free_port
from tests.services.processes import run


def test_submit_waits_and_prints_the_result_and_events_replays_the_job(up, clip):
    done = run("submit", clip, "-p", "shots", "--wait", "--format", "json", api_url=up.url)
    assert done.returncode == 0, done.stderr
    result = tailslate.Result.model_validate_json(done.stdout)
    assert result.markers == tailslate.analyze(clip, "shots").markers

    lines = run("events", done.stderr.split()[-1], "--after", 1, api_url=up.url).stdout.splitlines()
    types = [json.loads(line)["type"] for line in lines]
    assert (types[0], types[-1]) == ("tailslate.job.started", "tailslate.job.succeeded")


def test_submit_leaves_out_options_of_pipelines_that_do_not_run_but_not_a_typo(up, clip):
    def submit(name):
        options = json.dumps({name: {"every_s": 2}})
        return run("submit", clip, "-p", "shots", "--options", options, api_url=up.url)

    assert up.client.job(submit("labels").stdout.strip()).options == {}
    assert "'lables' is not one of the job's pipelines" in submit("lables").stderr


@pytest.fixture(scope="module")
def corrected(up, videos):
    """A job of a video to which someone has added credits."""
    video = film(videos / "corrected.mp4", seconds=3, seed=77)
    up.markers(job := up.client.upload(video, pipelines=["shots"]))
    added = Correction(pipeline="shots", type="end_credits", corrected=Mark(start_s=1, end_s=2))
    up.client.correct(job.id, [added], revision=0)
    return job


def test_waiting_goes_on_past_a_correction(up, corrected):
    assert list(up.client.events(corrected.id))[-1].type == "tailslate.job.corrected"
    assert _wait(up.client, corrected).status == "succeeded"


def test_submit_prints_the_platforms_page_with_its_frames(up, corrected, videos):
    flags = ["-p", "shots", "--wait", "--format", "html"]
    done = run("submit", videos / corrected.name, *flags, api_url=up.url)
    assert done.returncode == 0, done.stderr
    assert "data:image/jpeg" in done.stdout


def test_a_folder_is_submitted_whole_though_one_video_fails(up, clip, videos):
    (folder := videos / "season" / "extras").mkdir(parents=True)
    shutil.copy(clip, folder / "good.mp4")
    (folder.parent / "bad.mkv").write_text("no video")
    (folder.parent / "notes.txt").touch()
    flags = ["-p", "shots", "--wait", "--in-place", "--tag", "show=a=b"]
    done = run("submit", folder.parent, videos / "missing.mp4", *flags, api_url=up.url)
    assert done.returncode == 1
    assert "error: bad.mkv: " in done.stderr
    assert "error: missing.mp4: " in done.stderr
    assert done.stdout.startswith("good.mp4\n")

    listed = run("jobs", "--tag", "show=a=b", "--status", "succeeded", api_url=up.url)
    _, row = listed.stdout.splitlines()
    assert (row.split()[1:3], row.split()[-1]) == (["succeeded", "100%"], "good.mp4")


def test_cancel_goes_on_past_an_unknown_job(up, clip, rig):
    options = json.dumps(rig.job("pause")["options"])
    job = run("submit", clip, "-p", "rigged", "--options", options, api_url=up.url).stdout.strip()
    done = run("cancel", "..", job, api_url=up.url)
    assert (done.returncode, up.client.job(job).status) == (1, "cancelled")
    assert "no job has the id '..'" in done.stderr


def test_a_platform_that_is_not_there_is_said_to_be_so():
    done = run("jobs", api_url=f"http://127.0.0.1:{free_port()}")
    assert done.returncode == 1
    assert done.stderr.endswith("is `tailslate up` running?\n")
