import subprocess
import sys
import zipfile

import lightgbm
import numpy as np
import onnx
import pytest

from tailslate_models import fetch
from tailslate_models.checking import runtime
from tests.models.users import (
    MANIFEST,
    boosted,
    churn,
    graph,
    models,
    multiplier,
    recommender,
    refusal,
    table,
)

PLANAR = "(float[N, 3, 4, 6] image) => (float[N, 3] colour) { colour = ReduceMean<axes = [2, 3], keepdims = 0>(image) }"  # noqa: E501
ORANGE = np.broadcast_to(np.uint8([255, 102, 0]), (2, 4, 6, 3))


def infer(name, **tensors):
    onnx.checker.check_model(fetch(name).path, full_check=True)
    return runtime.load(fetch(name).path)(tensors)


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        (PLANAR, "", [1, 0.4, 0]),
        (PLANAR, "--bgr --scale 1", [0, 102, 255]),
        (PLANAR, "--mean 0.5,0.2,0.1 --std 0.5,0.1,0.2", [1, 2, -0.5]),
        (PLANAR.replace("4, 6", "H, W"), "--size 6x4", [1, 0.4, 0]),
        (PLANAR.replace("3, 4, 6", "4, 6, 3").replace("2, 3]", "1, 2]"), "", [1, 0.4, 0]),
        (PLANAR.replace("N, 3", "N, 1"), "", [0.299 + 0.4 * 0.587]),
    ],
)
def test_an_image_model_takes_uint8_rgb_and_normalises_it(tmp_path, text, flags, expected):
    models("add", "mine", graph(tmp_path / "m.onnx", text), *flags.split())
    np.testing.assert_allclose(infer("mine", pixels=ORANGE)["colour"], [expected] * 2, atol=1e-4)
    assert fetch("mine").max_batch_size == 8


def test_tensors_with_only_a_batch_axis_get_another(tmp_path):
    file = recommender(tmp_path)
    assert "output  rating float32[N,1]" in models("add", "rank", file).stderr
    ids, context = np.int64([3, 7]), np.float32([[1, 2], [3, 4]])
    expected = runtime.load(file)({"user": ids, "item": ids + 9, "context": context})["rating"]
    found = infer("rank", user=ids[:, None], item=ids[:, None] + 9, context=context)["rating"]
    np.testing.assert_array_equal(found, expected[:, None], strict=True)


@pytest.mark.parametrize(
    ("body", "batch"),
    [("y = Relu(x)", 256), ("y = Reshape(x, one)", 1), ("y = Softmax<axis = 0>(x)", 1)],
)
def test_a_graph_exported_for_one_item_is_batched_only_if_that_is_safe(tmp_path, body, batch):
    text = f"(float[1, 2] x) => (float[1, 2] y) {{ {body} }}"
    models("add", "mine", graph(tmp_path / "m.onnx", text, one=np.int64([1, 2])))
    assert fetch("mine").max_batch_size == batch


@pytest.mark.parametrize("body", ["f = Cast<to = 1>(x)", "d = Add(x, x) f = Cast<to = 1>(d)"])
@pytest.mark.parametrize("channels", [1, 3])
def test_a_network_that_takes_uint8_answers_as_it_did(tmp_path, body, channels):
    text = f"(uint8[N, {channels}, 4, 6] x) => (float[N, {channels}, 4, 6] f) {{ {body} }}"
    models("add", "mine", file := graph(tmp_path / "m.onnx", text))
    given = ORANGE if channels == 3 else np.full((2, 4, 6, 1), 136, np.uint8)
    expected = runtime.load(file)({"x": given.transpose(0, 3, 1, 2)})["f"]
    np.testing.assert_array_equal(infer("mine", pixels=ORANGE)["f"], expected, strict=True)


def test_a_new_opset_is_lowered_or_else_warned_of(tmp_path):
    text = "(float[N, 2] x) => (float[N, 2] y) { y = %s(x) }"
    assert "opset" not in models("add", "a", graph(tmp_path / "a", text % "Identity", 24)).stderr
    assert onnx.load(fetch("a").path).opset_import[0].version == 23
    assert "opset 23" in models("add", "b", graph(tmp_path / "b", text % "Swish", 24)).stderr


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (PLANAR.replace("4, 6", "H, W"), "", "--size WxH"),
        (PLANAR, "--size 8x8", "takes images of 6x4, not 8x8"),
        (PLANAR, "--mean 1,2", "1 or 3 numbers"),
        (PLANAR, "--shape other=3", "no input is named other"),
        ("(float[N, T] x) => (float[N, T] y) { y = Relu(x) }", "", "--shape x="),
        ("(float[N, 2] x) => (float[N, 2] y) { y = Relu(x) }", "--bgr", "options for images"),
        ("(float[N, 2] x) => (float[N, 2] y) { y = Mystery(x) }", "", "Mystery"),
        ("(string[N, 1] x) => (string[N, 1] y) { y = Identity(x) }", "", "Python step"),
    ],
)
def test_a_graph_that_cannot_be_served_is_told_why(tmp_path, store, text, flags, message):
    assert message in refusal("add", "mine", graph(tmp_path / "m.onnx", text), *flags.split())
    assert not store.names()


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("model.pth", "torch.onnx.export"),
        ("model.keras", "tf2onnx"),
        ("model.pkl", "skl2onnx"),
        ("model.plan", "only on the GPU that built it"),
        ("model.bin", "Tailslate takes ONNX"),
    ],
)
def test_another_format_is_told_how_to_convert(tmp_path, file, message):
    with zipfile.ZipFile(tmp_path / file, "w") as archive:
        archive.writestr("model/data.pkl", "weights")
    assert message in refusal("add", "mine", tmp_path / file)


def test_missing_and_empty_files_and_bad_names_are_refused(tmp_path):
    (tmp_path / "saved_model.pb").touch()
    (tmp_path / "empty.onnx").touch()
    (tmp_path / "other.json").write_text('{"a": 1}')
    assert "--saved-model" in refusal("add", "mine", tmp_path)
    assert "No such file" in refusal("add", "mine", tmp_path / "gone.onnx")
    assert "holds no graph" in refusal("add", "mine", tmp_path / "empty.onnx")
    assert "as a model of XGBoost" in refusal("add", "mine", tmp_path / "other.json")
    assert "is no name" in refusal("add", "../mine", multiplier(tmp_path, 2))
    assert "is built in" in refusal("add", "text_detection", multiplier(tmp_path, 2))


@pytest.mark.parametrize(
    ("file", "objective", "options"),
    [
        ("m.json", "binary:logistic", {}),
        ("m.json", "rank:pairwise", {}),
        ("m.ubj", "reg:squarederror", {}),
        ("m.json", "multi:softprob", {"num_class": 3}),
    ],
)
def test_xgboost_answers_as_its_library_does(tmp_path, file, objective, options):
    booster, (rows, _) = boosted(tmp_path / file, objective, **options), table()
    models("add", "trees", tmp_path / file)
    expected = booster.inplace_predict(rows).reshape(len(rows), -1)
    np.testing.assert_allclose(infer("trees", input__0=rows)["output__0"], expected, atol=1e-5)


@pytest.mark.parametrize("objective", ["binary", "regression", "multiclass"])
def test_lightgbm_answers_as_its_library_does(tmp_path, objective):
    rows, score = table()
    label = {"binary": score > 0, "multiclass": np.digitize(score, [0, 1])}.get(objective, score)
    options = {"objective": objective, "num_threads": 1, "verbose": -1}
    options["num_class"] = 3 if objective == "multiclass" else 1
    booster = lightgbm.train(options, lightgbm.Dataset(rows, label), 10)
    booster.save_model(tmp_path / "m.txt")
    models("add", "trees", tmp_path / "m.txt")
    expected = booster.predict(rows).reshape(len(rows), -1)
    np.testing.assert_allclose(infer("trees", input__0=rows)["output__0"], expected, atol=1e-5)


def test_trees_that_the_converter_gets_wrong_are_refused(tmp_path):
    boosted(tmp_path / "m.json", "binary:hinge")
    assert "does not answer as XGBoost does" in refusal("add", "trees", tmp_path / "m.json")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("float32[4]", "float32[5]", "step 2 takes input__0 float32[N,4], but gets features"),
        ("float32[4]", "floats", "needs a type such as"),
        ("churn_trees", "nothing", "step 2: no model named 'nothing'"),
        ("input__0", "x", "and no x"),
        ('"risk"', '"raw"', "in use already"),
        ("prepare.py", "churn.json", "needs a function run(raw, plan)"),
        ("prepare.py", "gone.py", "gone.py: No such file"),
        ("python =", "script =", "step.0.script"),
        ("[[step]]", "[[step]", "not valid TOML"),
    ],
)
def test_a_faulty_manifest_is_told_where(tmp_path, old, new, message):
    churn(tmp_path)
    (tmp_path / "churn.toml").write_text(MANIFEST.replace(old, new))
    assert message in refusal("add", "churn", tmp_path / "churn.toml")
    assert fetch("churn").id.version == 1


def test_an_ensemble_looks_for_built_in_models_where_the_flags_say(tmp_path):
    (tmp_path / "m.toml").write_text('[[step]]\nmodel = "text_detection"')
    error = refusal("add", "mine", tmp_path / "m.toml", "--models-dir", tmp_path)
    assert f"{tmp_path}/text_detection/inference.onnx is missing" in error


SCRIPT = """
import sys, numpy, torch
torch.manual_seed(0)
nn = torch.nn
net = nn.Sequential(nn.Conv2d(3, 4, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten())
torch.jit.script(net).save(sys.argv[1] + "/net.pt")
orange = torch.tensor([1, 0.4, 0]).reshape(1, 3, 1, 1).expand(2, 3, 4, 6)
numpy.save(sys.argv[1] + "/expected.npy", net(orange).detach())
"""


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_torchscript_answers_as_pytorch_does(tmp_path):
    pytest.importorskip("torch", reason="needs pip install 'tailslate[torch]'")
    subprocess.run([sys.executable, "-c", SCRIPT, tmp_path], check=True)
    assert "--size or --shape" in refusal("add", "net", tmp_path / "net.pt")
    assert "channels" in refusal("add", "net", tmp_path / "net.pt", "--shape", "x=5x4x6")
    models("add", "net", tmp_path / "net.pt", "--size", "6x4")
    expected = np.load(tmp_path / "expected.npy")
    np.testing.assert_allclose(infer("net", pixels=ORANGE)["output"], expected, atol=1e-5)
    assert fetch("net").max_batch_size == 8
