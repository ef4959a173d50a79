"""All that surrounds TensorRT, on a machine without it. test_gpu.py has the real thing."""

import json
import logging
from dataclasses import replace

import pytest
from google.protobuf import text_format
from tritonclient.grpc import model_config_pb2 as pb

from tailslate_models import ModelError, TritonUnavailableError, default_cache_dir, fetch
from tailslate_models.tensorrt.engines import EngineCache, profile
from tailslate_models.tensorrt.gpu import Gpu, find_gpu
from tailslate_models.triton.config import Placement, config_and_files
from tailslate_models.triton.install import Installation, install
from tailslate_models.triton.placement import PlacementChooser, check_served
from tailslate_services.settings.sources import S3Settings
from tailslate_services.sources.remote_store import BucketStore
from tests.servers import unavailable
from tests.servers.triton import toy_model

T4, L4 = Gpu("T4", "7.5"), Gpu("L4", "8.9")

# Stands in for the builder's process. Each "engine" differs, so a rebuild shows.
BUILDER = """
import os, sys
if not sys.argv[1:]:
    print(os.environ.get("VERSION", "10.13.0"))
elif "CRASH" in os.environ:
    os.kill(os.getpid(), 9)
else:
    open(sys.argv[2], "wb").write(os.urandom(16))
"""


@pytest.fixture(autouse=True)
def builder(tmp_path, monkeypatch):
    (tmp_path / "builder.py").write_text(BUILDER)
    monkeypatch.setattr("tailslate_models.tensorrt.engines._BUILDER", tmp_path / "builder.py")


@pytest.fixture
def toy(tmp_path):
    return toy_model(tmp_path, shape=(2,))


@pytest.fixture
def installation():
    try:
        return install(default_cache_dir())
    except TritonUnavailableError as error:
        unavailable(str(error))


def plan(cache, model, gpu=T4, remote=None):
    return EngineCache(cache, gpu, remote).get(model).path.read_bytes()


def test_an_engine_is_reused_only_for_the_same_graph_shapes_tensorrt_and_gpu(
    tmp_path, toy, monkeypatch
):
    first = plan(tmp_path, toy)
    assert plan(tmp_path, replace(toy, id=replace(toy.id, version=2))) == first
    others = [
        plan(tmp_path, toy_model(tmp_path, shape=(2,), factor=3)),
        plan(tmp_path, replace(toy, precision="fp16")),
        plan(tmp_path, replace(toy, max_batch_size=16)),
        plan(tmp_path, toy, L4),
    ]
    monkeypatch.setenv("VERSION", "11.0.0")
    assert len({first, *others, plan(tmp_path, toy)}) == 6


def test_an_engine_under_anothers_name_is_rebuilt(tmp_path, toy):
    ours, theirs = (EngineCache(tmp_path, gpu).get(toy).path for gpu in (T4, L4))
    wrong = theirs.read_bytes()
    for suffix in (".plan", ".seal"):
        theirs.with_suffix(suffix).replace(ours.with_suffix(suffix))
    assert plan(tmp_path, toy) != wrong


def test_a_shared_engine_spares_the_next_replica_its_build_unless_it_is_damaged(tmp_path, toy):
    remote = BucketStore(str(tmp_path / "remote"), S3Settings.of())
    engines = EngineCache(tmp_path / "first", T4, remote)
    engines.share(engine := engines.get(toy))
    assert plan(tmp_path / "second", toy, remote=remote) == engine.path.read_bytes()
    remote.put(f"engines/{engine.path.name}", b"cut short")
    assert plan(tmp_path / "third", toy, remote=remote) != b"cut short"


@pytest.mark.parametrize(
    ("variable", "message"), [("VERSION", "10.3.0 is too old"), ("CRASH", "failed: status -9")]
)
def test_a_build_that_cannot_be_made_says_why(tmp_path, toy, monkeypatch, variable, message):
    monkeypatch.setenv(variable, "10.3.0")
    with pytest.raises(ModelError, match=message):
        plan(tmp_path, toy)
    assert not list(tmp_path.glob("engines/*.plan"))


def test_a_profile_spans_the_shapes_that_a_model_takes(tmp_path):
    shapes = [[1, 32, 32, 3], [8, 384, 640, 3], [8, 1280, 1280, 3]]
    assert json.loads(json.dumps(profile(fetch("text_detection")))) == {"pixels": shapes}
    with pytest.raises(ModelError, match="axis of unknown range"):
        profile(toy_model(tmp_path))


def test_an_engines_config_names_it_for_one_compute_capability_only(tmp_path, toy):
    text, files = config_and_files(
        toy, Placement(gpu=True, engine=EngineCache(tmp_path, T4).get(toy)), "toy"
    )
    config = text_format.Parse(text, pb.ModelConfig())
    assert (config.backend, dict(config.cc_model_filenames)) == ("tensorrt", {"7.5": "sm75.plan"})
    assert list(files) == ["sm75.plan"]


@pytest.mark.usefixtures("installation")
def test_what_triton_serves_is_held_to_the_original(tmp_path, toy):
    drifted = replace(toy_model(tmp_path, shape=(2,), factor=2.2), original=toy.path)
    (finding,) = check_served(drifted, Placement(), default_cache_dir())
    assert (finding.passed, finding.score) == (False, pytest.approx(0.1, abs=1e-4))


@pytest.mark.skipif(find_gpu() is not None, reason="needs a Triton that finds no GPU")
def test_placements_that_triton_cannot_load_are_skipped_with_reasons(
    tmp_path, toy, installation, monkeypatch, caplog
):
    class WithEveryBackend(Installation):
        def has_backend(self, name):
            return True

    remote = BucketStore(str(tmp_path / "remote"), S3Settings.of())
    (tmp_path / "triton").symlink_to(default_cache_dir() / "triton")
    caplog.set_level(logging.INFO, "tailslate_models")
    placer = PlacementChooser(tmp_path, T4, remote=remote)
    assert placer(toy, WithEveryBackend(**vars(installation))) == Placement()
    _, engine, onnx, verdict = caplog.messages
    assert "not using TensorRT: Triton cannot load toy" in engine
    assert "not using ONNX on the GPU: Triton cannot load toy" in onnx
    assert "no GPUs are available" in onnx
    assert verdict == "toy v1 (fp32): ONNX on the CPU"
    assert not remote.listing()
