"""These need an NVIDIA GPU. Most also need TensorRT and NVIDIA's own Triton, as in its image."""

import importlib.util
import shutil
import subprocess

import pytest

from tailslate_models import CATALOG, default_cache_dir, fetch
from tailslate_models.tensorrt.gpu import find_gpu
from tailslate_models.triton.install import find_triton
from tailslate_models.triton.placement import PlacementChooser, check_served
from tests.models.users import boosted, models
from tests.servers.triton import toy_model

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not find_gpu(), reason="needs an NVIDIA GPU")]
needs_image = pytest.mark.skipif(
    not (shutil.which("tritonserver") and importlib.util.find_spec("tensorrt")),
    reason="needs NVIDIA's Triton image and the tensorrt package",
)


def place(model):
    return PlacementChooser(default_cache_dir(), find_gpu())(
        model, find_triton(default_cache_dir())
    )


def test_the_gpu_is_one_that_nvidia_smi_lists():
    query = ["nvidia-smi", "--query-gpu=name,compute_cap", "--format=csv,noheader"]
    gpu = find_gpu()
    assert f"{gpu.name}, {gpu.capability}" in subprocess.check_output(query, text=True).splitlines()


def test_without_tensorrt_a_model_is_served_as_onnx_and_the_log_says_why(
    tmp_path, monkeypatch, caplog
):
    (tmp_path / "tensorrt.py").write_text("raise ImportError('libnvinfer.so is missing')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    model = toy_model(tmp_path, shape=(2,))
    placement = place(model)
    assert not placement.engine
    assert "not using TensorRT" in caplog.text
    assert all(finding.passed for finding in check_served(model, placement, default_cache_dir()))


@needs_image
@pytest.mark.timeout(3600)
@pytest.mark.parametrize(
    ("name", "precision"),
    [
        *((name, "fp16") for name, entry in CATALOG.items() if entry.inputs[0].is_image),
        ("visual_recognition", "int8"),
    ],
)
def test_an_engine_builds_passes_and_is_served(name, precision, sample):
    models("convert", name, "--precision", precision, "--tensorrt", "--video", sample)
    models("use", name, "--precision", precision)
    assert place(fetch(name)).engine.capability == find_gpu().capability


@needs_image
@pytest.mark.parametrize("options", [{}, {"objective": "multi:softprob", "num_class": 3}])
def test_trees_are_served_by_fil(tmp_path, options):
    boosted(tmp_path / "m.json", **options)
    models("add", "trees", tmp_path / "m.json")
    assert place(fetch("trees")).fil
