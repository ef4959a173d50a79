"""The cache of engines, and how a replica chooses what runs a model."""

import logging
import time
from dataclasses import replace

import pytest

from tailslate_models import CATALOG, ModelError, default_cache_dir, fetch
from tailslate_models.tensorrt.engines import EngineCache
from tailslate_models.tensorrt.gpu import Gpu, find_gpu
from tailslate_models.triton import placement
from tailslate_models.triton.config import Placement
from tailslate_models.triton.install import Installation, install
from tailslate_models.triton.placement import PlacementChooser, check_served
from tailslate_models.triton.repository import write_model
from tailslate_services.settings.sources import S3Settings
from tailslate_services.sources.remote_store import BucketStore
from tests.models.users import graph, models, multiplier
from tests.tensorrt.image import A10G, config_of

pytestmark = pytest.mark.tensorrt

L4 = Gpu("L4", "8.9")


class WithEveryBackend(Installation):
    def has_backend(self, name):
        return True


def added(name, file):
    models("add", name, file)
    return fetch(name)


@pytest.fixture
def toy(tmp_path):
    return added("toy", multiplier(tmp_path, 2))


@pytest.fixture
def builds(tmp_path, caplog):
    """Whether getting a model's engine takes a build."""

    def builds(model, gpu=A10G, cache=tmp_path, remote=None):
        caplog.clear()
        with caplog.at_level(logging.INFO, "tailslate_models"):
            EngineCache(cache, gpu, remote).get(model)
        return "building an engine" in caplog.text

    return builds


@pytest.fixture
def installation(tmp_path):
    found = install(default_cache_dir())
    (tmp_path / "triton").symlink_to(default_cache_dir() / "triton")
    return WithEveryBackend(**vars(found))


@pytest.fixture
def _checked_on_the_cpu(monkeypatch):
    """An engine cannot run here, so Triton runs the graph that it was built from."""

    def check(model, chosen, cache_dir):
        return check_served(model, replace(chosen, gpu=False, engine=None, threads=1), cache_dir)

    monkeypatch.setattr(placement, "check_served", check)


def test_an_engine_is_reused_only_for_the_same_graph_shapes_tensorrt_and_gpu(
    tmp_path, toy, builds, monkeypatch
):
    assert builds(toy)
    assert not builds(replace(toy, id=replace(toy.id, version=2)))
    assert builds(added("other", multiplier(tmp_path, 3)))
    assert builds(replace(toy, precision="fp16"))
    assert builds(replace(toy, max_batch_size=16))
    assert builds(toy, L4)
    monkeypatch.setenv("RTX_VERSION", "11.1.0")
    assert builds(toy)


def test_an_engine_is_never_used_for_another_gpu(tmp_path, toy, builds):
    engine = EngineCache(tmp_path, A10G).get(toy)
    write_model(tmp_path, toy, Placement(gpu=True, engine=engine), name="toy")
    config = config_of(tmp_path / "toy")
    assert (config.backend, dict(config.cc_model_filenames)) == ("tensorrt", {"8.6": "sm86.plan"})
    assert [file.name for file in (tmp_path / "toy" / "1").iterdir()] == ["sm86.plan"]

    for file in (engine.path, engine.path.with_suffix(".seal")):
        file.replace(file.with_name(file.name.replace("sm86", "sm89")))
    assert builds(toy, L4)


def test_a_shared_engine_spares_the_next_replica_its_build_unless_damaged(tmp_path, toy, builds):
    remote = BucketStore(str(tmp_path / "remote"), S3Settings.of())
    engines = EngineCache(tmp_path / "first", A10G, remote)
    engines.share(engine := engines.get(toy))
    assert not builds(toy, cache=tmp_path / "second", remote=remote)
    remote.put(f"engines/{engine.path.name}", b"cut short")
    assert builds(toy, cache=tmp_path / "third", remote=remote)


@pytest.mark.parametrize(
    ("variable", "message"),
    [("RTX_VERSION", "10.3.0 is too old"), ("RTX_CRASH", "failed: status -9")],
)
def test_a_build_that_cannot_be_made_says_why(tmp_path, toy, monkeypatch, variable, message):
    monkeypatch.setenv(variable, "10.3.0")
    with pytest.raises(ModelError, match=message):
        EngineCache(tmp_path, A10G).get(toy)
    assert not list(tmp_path.glob("engines/*.plan"))


def test_a_failed_build_names_its_cause_and_keeps_its_log(tmp_path):
    text = "(int16[N, 2] x) => (float[N, 2] y) { y = Cast<to = 1>(x) }"
    model = added("mine", graph(tmp_path / "m.onnx", text))
    with pytest.raises(ModelError, match="Unsupported ONNX data type: INT16") as failure:
        EngineCache(tmp_path, A10G).get(model)
    [log] = tmp_path.glob("engines/*.log")
    assert str(log) in str(failure.value)
    assert "INT16" in log.read_text().strip().rpartition("\n")[0]  # It is not in the last line.


@pytest.mark.usefixtures("_checked_on_the_cpu")
@pytest.mark.parametrize(("factor", "precision"), [(2, "fp16"), (10**6, "fp32")])
def test_a_built_in_model_is_served_in_fp16_if_that_passes(
    tmp_path, installation, monkeypatch, factor, precision
):
    text = f"""(float[N, 3, 8, 8] x) => (float[N, 3, 8, 8] y) {{
        factor = Constant<value = float {{{factor}}}>()
        y = Mul(x, factor)
    }}"""
    model = added("mine", graph(tmp_path / "m.onnx", text))
    monkeypatch.setitem(CATALOG, "mine", replace(CATALOG["text_detection"], version=1))
    chosen = PlacementChooser(tmp_path, A10G, fp16=True)(model, installation)
    assert f"-{precision}-" in chosen.engine.path.name
    write_model(tmp_path, model, chosen)
    parameters = config_of(tmp_path / model.id.served_name).parameters
    assert parameters["tailslate_precision"].string_value == precision
    reason = parameters["tailslate_fallback"].string_value
    assert ("not using TensorRT in fp16: it fails the check" in reason) == (precision == "fp32")


def test_hung_builds_leave_a_replica_time_to_start(tmp_path, toy, installation, monkeypatch):
    monkeypatch.setattr(placement, "check_served", lambda *arguments: [])
    cached = added("cached", multiplier(tmp_path, 3))
    choose = PlacementChooser(tmp_path, A10G)
    choose(cached, installation)
    monkeypatch.setenv("RTX_HANG_ON", toy.id.sha256)

    with choose.within(startup_s=4):
        first, second, third = (choose(toy, installation) for _ in range(3))
        assert (str(first), str(second), str(third)) == ("ONNX on the GPU",) * 3
        assert "TensorRT had not finished after 1 s" in first.fallback
        assert "no time is left to build" in third.fallback
        assert choose(cached, installation).engine
        time.sleep(1)
        assert str(choose(cached, installation)) == "ONNX on the CPU"
    assert choose(cached, installation).engine


@pytest.mark.skipif(find_gpu() is not None, reason="needs a Triton that finds no GPU")
def test_placements_that_triton_cannot_load_are_passed_over(tmp_path, toy, installation):
    remote = BucketStore(str(tmp_path / "remote"), S3Settings.of())
    chosen = PlacementChooser(tmp_path, A10G, remote=remote)(toy, installation)
    assert str(chosen) == "ONNX on the CPU"
    engine, onnx = chosen.fallback.splitlines()
    assert "not using TensorRT: Triton cannot load toy" in engine
    assert "not using ONNX on the GPU: Triton cannot load toy" in onnx
    assert "no GPUs are available" in onnx
    assert not remote.listing()
