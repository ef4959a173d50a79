"""An example of each kind of model that `models add` takes."""

import subprocess
import sys

import lightgbm
import numpy as np
import pytest

from tailslate_models import fetch
from tailslate_models.checking import runtime
from tests.models.test_add import SCRIPT
from tests.models.users import boosted, churn, graph, models, ratings_csv, recommender, table
from tests.tensorrt.conftest import failures

pytestmark = pytest.mark.tensorrt

MEAN = "y = ReduceMean<axes = [2, 3], keepdims = 0>"
GRAPHS = {
    "image": f"(float[N, 3, 8, 8] x) => (float[N, 3] y) {{ {MEAN}(x) }}",
    "batch of one": f"""(float[1, 3, 8, 8] x) => (float[1, 3] y, float[1] z) {{
        {MEAN}(x)
        row = Constant<value = int64[2] {{1, 192}}>()
        flat = Reshape(x, row)
        z = ReduceMax<axes = [1], keepdims = 0>(flat)
    }}""",
    "uint8 image": f"""(uint8[N, 8, 8, 3] x) => (float[N, 3] y) {{
        planes = Transpose<perm = [0, 3, 1, 2]>(x)
        floats = Cast<to = 1>(planes)
        {MEAN}(floats)
    }}""",
    "uint8 planes": f"(uint8[N, 3, 8, 8] x) => (float[N, 3] y) {{ f = Cast<to = 1>(x) {MEAN}(f) }}",
    "uint8 rows": """(uint8[N] x) => (uint8[N] y) {
        floats = Cast<to = 1>(x)
        root = Sqrt(floats)
        y = Cast<to = 2>(root)
    }""",
}


@pytest.fixture
def check(build, in_image):
    def check(name):
        build(model := fetch(name))
        assert not failures(model, *in_image(model))

    return check


@pytest.mark.parametrize("kind", GRAPHS)
def test_an_onnx_file_builds_and_runs_in_the_image(kind, tmp_path, check):
    models("add", "mine", graph(tmp_path / "m.onnx", GRAPHS[kind]))
    check("mine")


@pytest.mark.parametrize("opset", [24, 26])
def test_so_does_one_with_a_newer_opset_than_the_image(opset, tmp_path, check):
    text = "(float[N, 2] x) => (float[N, 2] y) { a = Identity(x) y = Softmax(a) }"
    models("add", "mine", graph(tmp_path / "m.onnx", text, opset))
    check("mine")


@pytest.mark.parametrize("precision", ["fp32", "fp16", "int8"])
def test_so_does_one_with_several_inputs_in_each_precision(precision, tmp_path, check):
    models("add", "mine", recommender(tmp_path))
    if precision != "fp32":
        models("convert", "mine", "--precision", precision, "--csv", ratings_csv(tmp_path))
        models("use", "mine", "--precision", precision)
    check("mine")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_so_does_torchscript(tmp_path, check):
    pytest.importorskip("torch", reason="needs pip install 'tailslate[torch]'")
    subprocess.run([sys.executable, "-c", SCRIPT, tmp_path], check=True)
    models("add", "mine", tmp_path / "net.pt", "--size", "6x4")
    check("mine")


def assert_fil_answers_as_onnx_does(model, in_image):
    samples, outputs = in_image(model)
    expected = runtime.answers(model.path, samples)["output__0"]
    np.testing.assert_allclose(outputs["output__0"], expected.squeeze(), atol=1e-5, strict=True)


@pytest.mark.parametrize(
    ("objective", "options"),
    [
        ("binary:logistic", {}),
        ("reg:squarederror", {}),
        ("rank:pairwise", {}),
        ("multi:softprob", {"num_class": 3}),
    ],
)
def test_xgboost_runs_in_the_images_treelite(objective, options, tmp_path, in_image):
    boosted(tmp_path / "m.json", objective, **options)
    models("add", "trees", tmp_path / "m.json")
    assert_fil_answers_as_onnx_does(fetch("trees"), in_image)


@pytest.mark.parametrize("classes", [2, 3])
def test_lightgbm_runs_in_the_images_treelite(classes, tmp_path, in_image):
    rows, score = table()
    options = (
        {"objective": "multiclass", "num_class": 3} if classes == 3 else {"objective": "binary"}
    )
    data = lightgbm.Dataset(rows, np.digitize(score, range(classes - 1)))
    booster = lightgbm.train(options | {"num_threads": 1, "verbose": -1}, data, 10)
    booster.save_model(tmp_path / "m.txt")
    models("add", "trees", tmp_path / "m.txt")
    assert_fil_answers_as_onnx_does(fetch("trees"), in_image)


def test_an_ensembles_trees_do_too(tmp_path, in_image):
    churn(tmp_path)
    assert_fil_answers_as_onnx_does(fetch("churn").steps[-1].model, in_image)
