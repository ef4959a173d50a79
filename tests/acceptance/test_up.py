"""`tailslate up`, with its real Triton and the real models."""

import json
import shutil
import subprocess
import sys

import pytest

import tailslate
from tailslate.engine.registry import load_pipelines, models_used
from tailslate_models import ModelError, fetch
from tailslate_services.schemas.jobs import Job
from tests.films import shared
from tests.servers import eventually, unavailable
from tests.services.pipelines import Rigged
from tests.services.processes import have_ended, service


@pytest.fixture(scope="module")
def models():
    try:
        return [fetch(name) for name in models_used(load_pipelines("credits"))]
    except ModelError as error:
        unavailable(str(error))


@pytest.mark.parametrize("film", ["clip", pytest.param("big_buck_bunny", marks=pytest.mark.slow)])
def test_an_upload_gives_the_markers_of_analyze_and_sigterm_ends_all(film, clip, models, tmp_path):
    if not shutil.which("curl"):
        unavailable("curl is missing; on Debian: apt-get install curl")
    video = clip if film == "clip" else shared(f"films/{film}.mp4")
    with service("up", tmp_path) as up:
        curl = ["curl", "-sSf", "-F", f"file=@{video}", "-F", "pipelines=credits,shots"]
        if film != "clip":
            curl[-1] = "pipelines=credits"
        answer = subprocess.check_output([*curl, f"{up.url}/v1/jobs"])
        job = Job.model_validate(json.loads(answer))
        markers = up.markers(job)
        assert up.client.result(job.id).stats.backend == "triton" or sys.platform != "linux"

        family = up.family()
        up.process.terminate()
        assert up.process.wait(120) == 0
        assert have_ended(family, timeout_s=0)
        assert [r for r in up.records() if r["level"] == "error"] == []
    assert markers
    assert markers == tailslate.analyze(video, job.pipelines).markers


@pytest.mark.slow
def test_after_sigkill_no_child_lives_on_and_a_new_up_finishes_the_job(clip, rig, tmp_path):
    folder = tmp_path / "Amélie's 100%41 films? #1"
    with service("up", tmp_path, data_dir=folder, workers=2, replicas=0, segment_s=2) as up:
        job = up.client.upload(clip, **rig.job("pause"))
        eventually(lambda: rig.observers() and rig.observers(11))
        family = up.family()
        up.process.kill()
        up.process.wait()
        assert have_ended(family)

        rig.go()
        up.kill()
        up.start()
        assert up.markers(job) == tailslate.analyze(clip, {"rigged": Rigged()}).markers
        assert (len(rig.observers(5)), len(rig.observers(0))) == (2, 1)
    assert (folder / "tailslate.db").exists()


@pytest.mark.slow
def test_where_triton_cannot_be_had_the_workers_run_the_models(clip, models, tmp_path):
    (cache := tmp_path / "cache").mkdir()
    (cache / "models").symlink_to(models[0].path.parents[1])
    (cache / "triton").write_text("a file, where Triton would be installed")
    with service("up", tmp_path, workers=1, cache_dir=cache) as up:
        job = up.client.upload(clip)
        up.markers(job)
        result = up.client.result(job.id)
        assert result.stats.backend == "onnxruntime"
        assert {model.sha256 for model in result.models.values()} == {m.id.sha256 for m in models}
        assert "the workers run the models themselves" in up.log.read_text()
