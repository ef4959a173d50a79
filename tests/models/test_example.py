"""docs/bring-a-model.md, with its example installed as a package of its own."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tailslate_models.download.pip import pip
from tests.servers import eventually, free_port
from tests.servers.triton import replica

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "bring-a-model.md").read_text()
BIN = Path(sys.executable).parent


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    source = shutil.copytree(ROOT / "examples" / "classifier", folder / "source")
    pip("install", "--no-deps", "--target", folder / "packages", source)
    return folder / "packages"


@pytest.fixture
def run(site, sample, tmp_path, monkeypatch):
    """Runs the page's one command that starts so, in a folder like the checkout."""
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    Path("film.mp4").symlink_to(sample)

    def run(start, *more):
        (line,) = re.findall(rf"^{start}.*", PAGE, re.MULTILINE)
        return subprocess.check_output([*shlex.split(line, comments=True), *more], text=True)

    run("python examples/classifier/make_model.py")
    run("tailslate models add daylight daylight.onnx")
    return run


def nights(result):
    return [(marker["type"], marker["start_s"], marker["end_s"]) for marker in result["markers"]]


# The sample film is dark from the end of its story to its extra scene.
EXPECTED = [("night", 42, 68)]


def test_the_page_shows_the_example_as_it_is():
    source = (ROOT / "examples" / "classifier" / "daylight.py").read_text()
    assert source[source.index("from collections") :] in PAGE


def test_the_pipeline_finds_its_markers_in_process_and_on_triton(run):
    assert nights(json.loads(run("tailslate analyze", "--format=json"))) == EXPECTED
    assert "─━" in run("tailslate analyze").splitlines()[-1]
    run("tailslate models convert")
    run("tailslate models use")
    with replica([], follow=True) as triton:
        result = json.loads(run("tailslate analyze", "--format=json", "--triton", triton.address))
    assert nights(result) == EXPECTED
    assert result["models"]["daylight"]["version"] == 2


@pytest.mark.usefixtures("run")
@pytest.mark.slow
def test_the_pipeline_finds_its_markers_under_up(sample):
    port = free_port()

    def get(path):
        try:
            return client.get(path).raise_for_status()
        except httpx.HTTPError:
            assert up.poll() is None

    with (
        subprocess.Popen(["tailslate", "up", f"--port={port}", "--data-dir=data"]) as up,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as client,
    ):
        try:
            eventually(lambda: get("/readyz"))
            upload = {"file": sample.read_bytes()}
            job = client.post("/v1/jobs", files=upload, data={"pipelines": "night"}).json()
            result = eventually(lambda: get(f"/v1/jobs/{job['id']}/result"), 300).json()
        finally:
            up.terminate()
    assert (nights(result), result["stats"]["backend"]) == (EXPECTED, "triton")
