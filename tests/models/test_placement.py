"""What surrounds a GPU's backends, on a CPU. tests/tensorrt has all that needs a builder."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tailslate_connector import TritonPool
from tailslate_models import CATALOG, ModelError, TritonUnavailableError, default_cache_dir, fetch
from tailslate_models.library import ModelLibrary
from tailslate_models.precision.automatic import suits_fp16
from tailslate_models.tensorrt.engines import profile
from tailslate_models.triton.config import Placement
from tailslate_models.triton.install import install
from tailslate_models.triton.placement import check_served
from tailslate_models.triton.repository import write_model
from tailslate_models.triton.server import TritonServer
from tests.models.users import churn
from tests.servers import unavailable
from tests.servers.triton import toy_model

# Answers in the shape that FIL does: [N], where the config says [N, 1].
SQUEEZING_BACKEND = """
import triton_python_backend_utils as triton

class TritonPythonModel:
    def execute(self, requests):
        rows = [triton.get_input_tensor_by_name(r, "input__0").as_numpy() for r in requests]
        return [triton.InferenceResponse([triton.Tensor("output__0", r.sum(1))]) for r in rows]
"""


@pytest.fixture
def _triton():
    try:
        install(default_cache_dir())
    except TritonUnavailableError as error:
        unavailable(str(error))


def test_a_profile_spans_the_shapes_that_a_model_takes(tmp_path):
    shapes = [[1, 32, 32, 3], [8, 384, 640, 3], [8, 640, 640, 3]]
    assert profile(fetch("text_detection")) == {"pixels": shapes}
    with pytest.raises(ModelError, match="axis of unknown range"):
        profile(toy_model(tmp_path))


def test_only_the_catalogs_own_image_models_get_fp16_unasked(tmp_path):
    in_fp32 = [name for name in CATALOG if not suits_fp16(fetch(name))]
    assert in_fp32 == ["voice_activity", "speech_recognition"]
    model = fetch("text_detection")
    assert not suits_fp16(replace(model, id=replace(model.id, version=model.id.version + 1)))
    assert not suits_fp16(replace(model, id=replace(model.id, name="mine")))


@pytest.mark.usefixtures("_triton")
def test_what_triton_serves_is_held_to_the_original(tmp_path):
    toy, drifted = (toy_model(tmp_path, shape=(2,), factor=factor) for factor in (2, 2.2))
    (finding,) = check_served(toy, Placement(converted=drifted), default_cache_dir())
    assert (finding.passed, finding.score) == (False, pytest.approx(0.1, abs=1e-4))


@pytest.mark.usefixtures("_triton")
async def test_triton_restores_the_axis_that_fil_drops(tmp_path):
    churn(tmp_path)
    trees = fetch("churn_trees")

    class WithoutFil(TritonServer):
        def _fill_repository(self, repository, installation):
            write_model(repository, trees, Placement(fil=True))
            config = repository / trees.id.served_name / "config.pbtxt"
            config.write_text(re.sub('backend: "fil"', 'backend: "python"', config.read_text()))
            (config.parent / "1" / "model.py").write_text(SQUEEZING_BACKEND)

    with WithoutFil(ModelLibrary(), [], place=None) as triton:
        async with TritonPool([triton.address]) as pool:
            answer = await pool.infer(trees.id.served_name, {"input__0": np.ones((3, 4), "f")})
    assert answer["output__0"].tolist() == [[4]] * 3
