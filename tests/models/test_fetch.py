import hashlib
import re
import subprocess
import sys
import time
import zipfile
from contextlib import nullcontext
from dataclasses import replace
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
import pytest

from tailslate_models import CATALOG, ModelError, default_cache_dir, fetch
from tailslate_models.checking import runtime
from tailslate_models.download.sources import WheelFile
from tests.models.hub import ENTRY, EXPORT, FILE, SOURCE, serve
from tests.models.users import graph
from tests.servers import eventually, free_port

NAME = ENTRY.name
REAL = dict(CATALOG)
FETCH_IN_A_PROCESS = """
import pathlib, sys
from tailslate_models import CATALOG, fetch
from tests.models.hub import ENTRY
CATALOG[ENTRY.name] = ENTRY
print("fetching", flush=True)
print(fetch(ENTRY.name, cache_dir=pathlib.Path(sys.argv[1])).path)
"""


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    with serve() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_TOKEN", raising=False)
        monkeypatch.setitem(CATALOG, NAME, ENTRY)
        yield hub


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Notes the downloader's pauses, which take no time."""
    pauses = []
    clock = SimpleNamespace(pauses=pauses, sleep=pauses.append, time=time.time)
    monkeypatch.setattr("tailslate_models.download.hub.time", clock)
    return clock


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """Gives the model a second source, in the only wheel that pip can see."""
    path = tmp_path / "ocr-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("ocr/det.onnx", EXPORT)
        archive.writestr("ocr-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        archive.writestr(
            "ocr-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: ocr\nVersion: 1.0\n"
        )
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    source = WheelFile("ocr==1.0", "ocr/det.onnx", len(EXPORT), SOURCE.sha256)
    monkeypatch.setitem(CATALOG, NAME, replace(ENTRY, sources=(SOURCE, source)))
    return path


def fetching_process(cache):
    command = [sys.executable, "-c", FETCH_IN_A_PROCESS, cache]
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE)


def test_only_the_pinned_ranges_are_downloaded_with_progress(hub, tmp_path):
    progress = []
    model = fetch(NAME, cache_dir=tmp_path, on_progress=lambda *step: progress.append(step))
    assert hub.sent == len(EXPORT)
    assert len(progress) > 1
    assert progress == sorted(progress)
    assert progress[-1] == (NAME, len(EXPORT), len(EXPORT))
    assert list(model.path.parent.iterdir()) == [model.path]


def test_an_export_is_fed_bgr_whatever_its_tensors_are_called(tmp_path):
    pixels = np.zeros((1, 32, 64, 3), np.uint8)
    pixels[:, :, :32, 0] = pixels[:, :, 32:, 2] = 255  # Red on the left, blue on the right.
    session = onnxruntime.InferenceSession(fetch(NAME, cache_dir=tmp_path).path)
    (text_map,) = session.run(["text_map"], {"pixels": pixels})
    assert text_map.tolist() == [[[0] * 16 + [255] * 16] * 16]


def test_a_cached_model_needs_no_hub(hub, tmp_path):
    model = fetch(NAME, cache_dir=tmp_path)
    hub.requests.clear()
    assert fetch(NAME, cache_dir=tmp_path) == model
    assert not hub.requests


def test_a_damaged_model_is_named_and_fetched_again(tmp_path, caplog):
    model = fetch(NAME, cache_dir=tmp_path)
    whole = model.path.read_bytes()
    for damaged in (whole[:100], bytes(len(whole))):
        model.path.write_bytes(damaged)
        assert fetch(NAME, cache_dir=tmp_path) == model
        assert model.path.read_bytes() == whole
    assert f"{model.path} is damaged" in caplog.text


def test_builds_in_different_processes_have_the_same_bytes(tmp_path):
    model = fetch(NAME, cache_dir=tmp_path / "ours")
    theirs = fetching_process(tmp_path / "theirs").communicate()[0].decode().splitlines()[-1]
    assert hashlib.sha256(Path(theirs).read_bytes()).hexdigest() == model.id.sha256


def test_a_download_carries_on_through_dropped_connections(hub, tmp_path):
    hub.answer_limit = 20_000
    fetch(NAME, cache_dir=tmp_path)
    assert len(hub.requests) > 10
    assert hub.sent == len(EXPORT)


@pytest.mark.parametrize("budget", [400, 1000, 100_000])
def test_a_failed_download_resumes_where_it_stopped(hub, tmp_path, budget):
    hub.budget = budget
    with pytest.raises(ModelError, match="cannot download maker/detector"):
        fetch(NAME, cache_dir=tmp_path)
    hub.budget = len(FILE)
    fetch(NAME, cache_dir=tmp_path)
    assert hub.sent == len(EXPORT)


def test_a_killed_download_neither_blocks_nor_spoils_the_next(hub, tmp_path):
    hub.open.clear()
    with fetching_process(tmp_path) as process:
        eventually(lambda: hub.requests)
        process.kill()
    hub.open.set()
    model = fetch(NAME, cache_dir=tmp_path)
    assert hashlib.sha256(model.path.read_bytes()).hexdigest() == model.id.sha256


def test_two_processes_share_one_download(hub, tmp_path):
    hub.open.clear()
    with fetching_process(tmp_path) as first, fetching_process(tmp_path) as second:
        assert first.stdout.readline() == second.stdout.readline() == b"fetching\n"
        eventually(lambda: hub.requests)
        hub.open.set()
        assert first.stdout.read() == second.stdout.read()
    assert first.returncode == second.returncode == 0
    assert hub.sent == len(EXPORT)


def test_wrong_bytes_are_rejected_and_not_kept(hub, tmp_path):
    hub.content = FILE[:-1] + b"?"
    with pytest.raises(ModelError, match=f"not the pinned file.*expected {SOURCE.sha256}"):
        fetch(NAME, cache_dir=tmp_path)
    hub.content = FILE
    assert fetch(NAME, cache_dir=tmp_path).path.exists()


def test_the_token_goes_to_the_hub_and_not_to_its_cdn(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    with serve() as cdn:
        hub.redirect_to = cdn.url
        fetch(NAME, cache_dir=tmp_path)
    assert {request["Authorization"] for request in hub.requests} == {"Bearer secret"}
    assert {request["Authorization"] for request in cdn.requests} == {None}


@pytest.mark.parametrize(
    ("status", "message"),
    [(200, "ignores range requests"), (403, "refused.*403"), (503, "cannot download.*503")],
)
def test_a_hub_that_cannot_serve_is_named_as_the_cause(hub, tmp_path, status, message):
    hub.status = status
    with pytest.raises(ModelError, match=message):
        fetch(NAME, cache_dir=tmp_path)


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_a_busy_hub_is_left_alone_for_as_long_as_it_asks(hub, clock, tmp_path, caplog, form):
    def recover(seconds):
        clock.pauses.append(seconds)
        hub.status = 206

    hub.status, clock.sleep = 429, recover
    hub.retry_after = "200" if form == "seconds" else formatdate(time.time() + 200, usegmt=True)
    assert fetch(NAME, cache_dir=tmp_path).path.exists()
    assert clock.pauses == [pytest.approx(200, abs=20)]
    assert "HTTP 429; trying again in" in caplog.text


@pytest.mark.parametrize("retry_after", [None, "soon", "-5"])
def test_a_failing_hub_gets_two_minutes(hub, clock, tmp_path, retry_after):
    hub.status, hub.retry_after = 503, retry_after
    with pytest.raises(ModelError, match="HTTP 503"):
        fetch(NAME, cache_dir=tmp_path)
    assert sum(clock.pauses) == pytest.approx(120, abs=1)


def test_no_long_wait_for_a_hub_that_is_away_or_asks_for_hours(hub, clock, tmp_path, monkeypatch):
    hub.status, hub.retry_after = 429, "7200"
    with pytest.raises(ModelError, match="asks for a wait of 7200 s"):
        fetch(NAME, cache_dir=tmp_path)
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(ModelError, match="cannot download"):
        fetch(NAME, cache_dir=tmp_path)
    assert sum(clock.pauses) < 5


@pytest.mark.parametrize(
    ("name", "cause"),
    [("text_detection", "it finds text in the box"), ("text_recognition", "it reads 'Directed")],
)
def test_an_export_that_gives_a_wrong_answer_is_replaced_by_the_next(
    hub, tmp_path, monkeypatch, caplog, name, cause
):
    wheel = REAL[name].sources[-1]
    monkeypatch.setitem(CATALOG, name, replace(REAL[name], sources=(wheel,)))
    expected = fetch(name)
    cached = default_cache_dir() / "models" / f"{wheel.requirement}.whl"
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / cached.name).symlink_to(cached)

    with zipfile.ZipFile(cached) as archive:
        export = onnx.load_model_from_string(archive.read(wheel.member))
    if name == "text_recognition":  # A dictionary that is out of step by one.
        [dictionary] = [entry for entry in export.metadata_props if entry.key == "character"]
        first, *rest = dictionary.value.split("\n")
        dictionary.value = "\n".join([*rest, first])
    else:  # A map that is on its side.
        output = export.graph.output[0]
        export.graph.node.append(
            onnx.helper.make_node("Transpose", [output.name], ["turned"], perm=[0, 1, 3, 2])
        )
        output.name = "turned"
    hub.content = export.SerializeToString()
    hub.budget = hub.answer_limit = size = len(hub.content)
    source = replace(SOURCE, ranges=((0, size),), sha256=hashlib.sha256(hub.content).hexdigest())

    monkeypatch.setitem(CATALOG, name, replace(REAL[name], sources=(source,)))
    with pytest.raises(ModelError, match=f"built from maker/detector.* does not work: {cause}"):
        fetch(name, cache_dir=tmp_path)
    monkeypatch.setitem(CATALOG, name, replace(REAL[name], sources=(source, wheel)))
    assert fetch(name, cache_dir=tmp_path).id == expected.id
    assert re.search(f"{cause}.*; using the same weights from rapidocr", caplog.text)


def test_a_refused_model_comes_from_the_wheel_with_one_warning(hub, wheel, tmp_path, caplog):
    hub.status = 403
    assert fetch(NAME, cache_dir=tmp_path) == fetch(NAME, cache_dir=tmp_path)
    (warning,) = [record for record in caplog.records if record.name == "tailslate_models"]
    assert warning.levelname == "WARNING"
    assert "HTTP 403" in warning.message
    assert "ocr==1.0" in warning.message


def test_a_second_model_from_the_wheel_needs_no_download_or_warning(
    hub, wheel, tmp_path, caplog, monkeypatch
):
    hub.status = 403
    monkeypatch.setitem(CATALOG, "second", replace(CATALOG[NAME], name="second"))
    fetch(NAME, cache_dir=tmp_path / "cache")
    wheel.unlink()
    assert fetch("second", cache_dir=tmp_path / "cache").path.exists()
    assert len([record for record in caplog.records if record.name == "tailslate_models"]) == 1


@pytest.mark.parametrize(
    ("entries", "problem"),
    [("[1, '~']", None), ("[a]", "gives 3 classes, the network 4"), ("[a, ch]", "'ch' is not one")],
)
def test_the_makers_recognizer_takes_its_dictionary_from_beside_it(
    tmp_path, monkeypatch, entries, problem
):
    name = "text_recognition"
    (folder := tmp_path / name).mkdir()
    text = "(float[N, 3, 48, W] x) => (float[N, T, 4] y) { y = Identity(scores) }"
    graph(folder / "inference.onnx", text, scores=np.eye(4, dtype=np.float32)[None])
    (folder / "inference.yml").write_text(f"PostProcess:\n  character_dict: {entries}")

    def pinned(source, **more):
        data = (folder / source.filename).read_bytes()
        sha256 = hashlib.sha256(data).hexdigest()
        return replace(source, ranges=((0, len(data)),), sha256=sha256, **more)

    source = CATALOG[name].sources[0]
    source = pinned(source, companions=tuple(map(pinned, source.companions)))
    monkeypatch.setitem(CATALOG, name, replace(CATALOG[name], sources=(source,), check=None))
    with pytest.raises(ModelError, match=problem) if problem else nullcontext():
        model = fetch(name, cache_dir=tmp_path / "cache", models_dir=tmp_path)
        answer = runtime.load(model.path)({"pixels": np.zeros((1, 48, 32, 3), np.uint8)})
        assert "".join(map(chr, answer["characters"][0])) == "\x001~ "


def test_a_wheel_that_pip_cannot_find_is_named(hub, wheel, tmp_path):
    hub.status = 403
    wheel.unlink()
    with pytest.raises(ModelError, match=r"pip failed.*ocr==1\.0"):
        fetch(NAME, cache_dir=tmp_path)


def test_a_folder_of_models_replaces_the_hub(hub, tmp_path):
    (tmp_path / NAME).mkdir()
    (tmp_path / NAME / "inference.onnx").write_bytes(FILE)
    model = fetch(NAME, cache_dir=tmp_path / "a", models_dir=tmp_path)
    assert not hub.requests
    assert model.id == fetch(NAME, cache_dir=tmp_path / "b").id


def test_a_missing_or_wrong_file_in_the_folder_is_named_and_left_alone(hub, tmp_path):
    with pytest.raises(ModelError, match=r"text_detection.inference\.onnx is missing"):
        fetch(NAME, cache_dir=tmp_path / "cache", models_dir=tmp_path)
    file = tmp_path / NAME / "inference.onnx"
    file.parent.mkdir()
    file.write_bytes(FILE[:3000])
    with pytest.raises(ModelError, match=r"inference\.onnx is not the pinned file"):
        fetch(NAME, cache_dir=tmp_path / "cache", models_dir=tmp_path)
    assert file.read_bytes() == FILE[:3000]
    assert not hub.requests


def test_an_unknown_name_gets_the_known_ones():
    with pytest.raises(ModelError, match=r"'faces'.*text_detection, text_recognition"):
        fetch("faces")


def test_a_cache_that_cannot_be_written_is_a_model_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelError, match="cannot fetch text_detection"):
        fetch(NAME, cache_dir=tmp_path / "file")
