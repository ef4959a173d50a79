import re

import numpy as np
import onnx
import pytest
from onnx.reference import ReferenceEvaluator

from tailslate_models import fetch
from tailslate_models.precision.fp16 import to_fp16
from tests.models.users import boosted, graph, models, multiplier, ratings_csv, recommender, refusal


def test_a_conversion_is_served_only_once_it_has_passed(tmp_path):
    models("add", "rank", recommender(tmp_path))
    original = fetch("rank")
    assert "has not been converted" in refusal("use", "rank", "--precision", "fp16")
    models("convert", "rank", "--precision", "fp16")
    assert "has not been checked" in refusal("use", "rank", "--precision", "fp16")
    assert "give --csv" in refusal("check", "rank")

    strict = ("--csv", ratings_csv(tmp_path), "--compare", "rating=error:0.000001")
    assert re.search(
        r"FAILED(.|\n)*rows.csv line \d", models("check", "rank", *strict, status=1).stdout
    )
    assert "failed its check" in refusal("use", "rank", "--precision", "fp16")
    assert fetch("rank") == original

    models("check", "rank", "--compare", "rating=error")
    models("use", "rank", "--precision", "fp16")
    served = fetch("rank")
    assert (served.id.version, served.precision, served.inputs) == (2, "fp16", original.inputs)
    onnx.checker.check_model(served.path, full_check=True)
    weights = onnx.load(served.path).graph.initializer
    assert onnx.TensorProto.FLOAT not in {tensor.data_type for tensor in weights}

    models("use", "rank", "--precision", "fp32")
    assert fetch("rank").path == original.path


def test_a_new_version_does_not_inherit_the_old_ones_conversions(tmp_path):
    (tmp_path / "x.csv").write_text("a,b\n1,2\n3,4")
    models("add", "mine", multiplier(tmp_path, 2))
    models("convert", "mine", "--precision", "fp16", "--csv", tmp_path / "x.csv")
    models("add", "mine", multiplier(tmp_path, 3))
    assert "has not been converted" in refusal("use", "mine", "--precision", "fp16")


@pytest.fixture
def converted(tmp_path):
    """The file of the model `mine`, which has passed in FP16."""
    (tmp_path / "x.csv").write_text("a,b\n1,2\n3,4")
    models("add", "mine", file := multiplier(tmp_path, 2))
    models("convert", "mine", "--precision", "fp16", "--csv", tmp_path / "x.csv")
    return file


def test_a_conversion_takes_its_originals_latest_batch_size(converted):
    models("add", "mine", converted, "--max-batch-size", 3)
    models("use", "mine", "--precision", "fp16")
    assert (fetch("mine").precision, fetch("mine").max_batch_size) == ("fp16", 3)


def test_a_damaged_conversion_is_not_served_until_it_is_made_again(converted):
    models("use", "mine", "--precision", "fp16")
    graph_file = fetch("mine").path
    models("use", "mine", "--precision", "fp32")
    graph_file.write_bytes(b"junk")
    assert "is damaged" in refusal("use", "mine", "--precision", "fp16")
    assert "is damaged" in refusal("rollback", "mine")
    assert fetch("mine").id.version == 3

    assert "passed" in models("convert", "mine", "--precision", "fp16").stdout  # On kept samples.
    models("use", "mine", "--precision", "fp16")
    assert fetch("mine").path == graph_file


def test_int8_is_symmetric_and_leaves_out_the_layer_that_it_would_ruin(tmp_path):
    random = np.random.default_rng(0)
    text = "(float[N, 4] x) => (float[N, 4] y) { a = MatMul(x, mix) b = Exp(a) c = MatMul(b, same) y = Log(c) }"  # noqa: E501
    same = np.eye(4, dtype=np.float32)
    models("add", "mine", graph(tmp_path / "m.onnx", text, opset=11, mix=8 * same, same=same))
    np.savetxt(tmp_path / "x.csv", random.choice([-1, 1], (64, 4)), delimiter=",", header="a,b,c,d")
    convert = ("convert", "mine", "--precision", "int8", "--csv", tmp_path / "x.csv")
    assert "overflows" in models(*convert, "--plain", status=1).stdout
    assert "1 of 2 layers in int8" in models(*convert).stderr

    models("use", "mine", "--precision", "int8")
    onnx.checker.check_model(fetch("mine").path, full_check=True)
    quantised = onnx.load(fetch("mine").path).graph
    constants = {t.name: onnx.numpy_helper.to_array(t) for t in quantised.initializer}
    pairs = [node for node in quantised.node if "uantize" in node.op_type]
    assert sorted(node.op_type[0] for node in pairs) == ["D", "D", "Q"]
    for node in pairs:
        assert node.input[1] in constants
        assert (constants[node.input[2]].dtype, constants[node.input[2]].any()) == (np.int8, False)


def test_fp16_keeps_the_squares_of_a_normalisation_in_fp32(tmp_path):
    text = """(float[N, 2] x) => (float[N, 2] y) {
        squares = Pow(x, two)
        variance = ReduceMean<axes = [1]>(squares)
        positive = Add(variance, tiny)
        deviation = Sqrt(positive)
        y = Div(x, deviation)
    }"""
    file = graph(tmp_path / "m.onnx", text, opset=13, two=np.float32(2), tiny=np.float32(1e-6))
    # Unlike ONNX Runtime, this evaluator computes in the types that the graph names, as a GPU does.
    [y] = ReferenceEvaluator(to_fp16(onnx.load(file))).run(None, {"x": np.float32([[900, -900]])})
    assert y.tolist() == [[1, -1]]


def test_what_cannot_be_converted_is_told_why(tmp_path, sample, monkeypatch):
    monkeypatch.setattr("tailslate_models.tensorrt.gpu.find_gpu", lambda: None)
    boosted(tmp_path / "m.json")
    models("add", "trees", tmp_path / "m.json")
    models("add", "mine", multiplier(tmp_path, 2))
    fp16 = ("--precision", "fp16")
    assert "only neural networks" in refusal("convert", "trees", *fp16)
    assert "needs real inputs" in refusal("convert", "mine", "--precision", "int8")
    assert "no GPU here" in refusal("convert", "mine", *fp16, "--tensorrt")
    assert "which is no frame" in refusal("convert", "mine", *fp16, "--video", sample)
    assert "no output is named z" in refusal("convert", "mine", *fp16, "--compare", "z=cosine")
    assert "gone.mp4: no such file" in refusal(
        "convert", "text_detection", *fp16, "--video", "gone.mp4"
    )


@pytest.mark.slow
def test_the_gate_rejects_plain_int8_siglip_and_accepts_fp16_and_careful_int8(sample, store):
    convert = ("convert", "visual_recognition", "--video", sample, "--samples", 8, "--precision")
    plain = models(*convert, "int8", "--plain", status=1).stdout
    assert re.search(r"FAILED\n  embedding: cosine .*\n +0\.\d+  sample.mp4 at \d+\.\d s", plain)
    assert "passed" in models(*convert, "fp16").stdout
    assert "passed" in models(*convert, "int8").stdout
    record = store.record("visual_recognition")
    for conversion in record.current_conversions().values():
        assert conversion.model.path.stat().st_size < 0.7 * record.original.path.stat().st_size


@pytest.mark.parametrize("name", ["text_detection", "text_recognition"])
def test_the_text_models_pass_in_fp16(name, sample):
    models("convert", name, "--precision", "fp16", "--video", sample, "--samples", 10)
