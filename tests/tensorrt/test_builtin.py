"""Each built-in model, in each precision."""

from types import SimpleNamespace

import numpy as np
import onnx
import pytest

from tailslate import Sound
from tailslate.lettering.lines import detection_size, to_strip
from tailslate_models import fetch
from tailslate_models.builtin.catalog import standard_models
from tailslate_models.checking.samples import synthetic_samples
from tailslate_models.precision import int8
from tailslate_models.precision.automatic import cached_fp16
from tailslate_models.precision.conversion import as_conversion
from tailslate_models.tensorrt.engines import profile
from tests.services.processes import REPOSITORY
from tests.tensorrt.conftest import failures
from tests.tensorrt.image import RELEASE

pytestmark = pytest.mark.tensorrt

SLOW = {("visual_recognition", "fp32"), ("visual_recognition", "int8")}
CASES = [
    pytest.param(name, precision, marks=[pytest.mark.slow] * ((name, precision) in SLOW))
    for name in reversed(standard_models())
    for precision in ("fp32", "fp16", "int8")
]
MAX_ACTIVATION_BYTES = 0.6e9


def converted(model, precision, store):
    if precision == "fp32":
        return model
    if precision == "fp16":
        return cached_fp16(model, store.root)
    # Every layer is smoothed and quantised. `models convert` takes some of them.
    network = int8.prepare(onnx.load(model.path))
    layers = int8.calibrate(network, synthetic_samples(model.inputs, 1))
    graph = int8.quantise(network, layers, smooth=True).SerializeToString()
    return as_conversion(model, precision, store.write(graph, ".onnx"))


@pytest.mark.parametrize(("name", "precision"), CASES)
def test_it_builds_and_runs_in_the_image(name, precision, store, build, in_image, record_property):
    model = converted(fetch(name), precision, store)
    record_property("activation_bytes", activation_bytes := build(model))
    assert 0 < activation_bytes < MAX_ACTIVATION_BYTES
    samples, outputs = in_image(model, count=1 if name == "visual_recognition" else 8)
    if precision != "int8":  # With every layer in int8, it is not meant to pass.
        assert not failures(model, samples, outputs)


def test_whisper_builds_and_runs_in_the_image(build, in_image, record_property):
    model = fetch("speech_recognition")
    record_property("activation_bytes", activation_bytes := build(model))
    assert 0 < activation_bytes < MAX_ACTIVATION_BYTES
    samples, outputs = in_image(model)
    assert not failures(model, samples, outputs)
    assert len(failures(model, samples, {name: 0 * each for name, each in outputs.items()})) == 5


def test_the_profiles_end_at_the_largest_inputs_that_pipelines_send():
    def largest(name):
        [(_, _, shape)] = profile(fetch(name)).values()
        return shape[1:]

    videos = [SimpleNamespace(width=w, height=h) for w, h in [(3840, 2160), (2160, 3840)]]
    assert largest("text_detection") == [*np.max([*map(detection_size, videos)], axis=0), 3]
    assert largest("text_recognition") == [*to_strip(np.zeros((8, 4000, 3), np.uint8)).shape]
    assert np.prod(largest("voice_activity")) == 60 * Sound.rate


def test_the_libraries_are_those_of_the_image_that_we_build_on():
    dockerfile = (REPOSITORY / "docker" / "triton.Dockerfile").read_text()
    assert f"tritonserver:{RELEASE}-py3" in dockerfile
