"""Adds XGBoost and LightGBM models: as ONNX for CPUs, and in their own format for FIL on GPUs."""

# mypy: disable-error-code="import-not-found, import-untyped"

import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx

from tailslate_models.adding.wrapping import Preprocessing, wrap
from tailslate_models.checking import gate, runtime
from tailslate_models.checking.samples import Array, Samples
from tailslate_models.errors import ModelError
from tailslate_models.model import Criterion, Model, TensorSpec, Trees
from tailslate_models.onnx.graph import Graph
from tailslate_models.store.folder import ModelStore

# FIL allows no other names, and a client should not have to know which backend serves it.
_INPUT, _OUTPUT = "input__0", "output__0"
_OPSET = 15
_TEST_ROWS = 256
# Adding float32 values in another order causes less error than this. A wrong branch causes more.
_CONVERSION_TOLERANCE = Criterion("error", 1e-4)

_Loaded = tuple[onnx.ModelProto, Callable[[Array], Array], bytes]
"""The trees as ONNX, their library's own prediction function, and the file that FIL reads."""


def read(store: ModelStore, name: str, file: Path, max_batch_size: int | None) -> Model:
    """A model whose output equals that of the library's `Booster.predict`."""
    data = file.read_bytes()
    is_lightgbm = data.startswith(b"tree")
    framework, load = ("LightGBM", _lightgbm) if is_lightgbm else ("XGBoost", _xgboost)
    try:
        network, predict, saved = load(data)
        rows = _test_rows(network)
        expected = np.reshape(predict(rows), (len(rows), -1)).astype(np.float32)
    except ImportError as error:
        raise ModelError(f"{framework} models need: pip install 'tailslate[trees]'") from error
    except Exception as error:  # XGBoost, LightGBM and onnxmltools share no closer base class.
        cause = re.sub(r"^\[.*?\] \S+: ", "", str(error).partition("\n")[0])
        raise ModelError(f"cannot convert {file} as a model of {framework}: {cause}") from error

    _match_predict_output(network, rows.shape[1], expected.shape[1])
    # The labels are part of the stored samples' hash, so changing them would make a new version.
    samples = Samples({_INPUT: rows}, [f"made-up row {n}" for n in range(len(rows))])
    spec = TensorSpec(_OUTPUT, "float32", expected.shape[1:], criterion=_CONVERSION_TOLERANCE)
    found = runtime.answers(network.SerializeToString(), samples)
    (finding,) = gate.compare([spec], {_OUTPUT: expected}, found, samples.labels)
    if not finding.passed:
        raise ModelError(f"as ONNX, {file} does not answer as {framework} does: {finding}")
    model = wrap(store, name, network, Preprocessing(), max_batch_size)
    path = store.write(saved, ".txt" if is_lightgbm else ".json")
    trees = Trees("lightgbm" if is_lightgbm else "xgboost_json", path)
    return replace(model, trees=trees, samples=store.write(samples.to_npz(), ".npz"))


def _xgboost(data: bytes) -> _Loaded:
    import onnxmltools
    import xgboost
    from onnxmltools.convert.common.data_types import FloatTensorType

    booster = xgboost.Booster(model_file=bytearray(data))
    # Early stopping leaves trees past the best round, which the scikit-learn wrapper ignores.
    if (best := booster.attr("best_iteration")) is not None:
        booster = booster[: int(best) + 1]
    booster.feature_names = None  # The converter accepts features by index only.
    saved = bytes(booster.save_raw("json"))
    types = [(_INPUT, FloatTensorType([None, booster.num_features()]))]
    copy = booster.copy()
    if json.loads(booster.save_config())["learner"]["objective"]["name"].startswith("rank:"):
        # A ranker's score is a plain sum, but the converter would treat it as a classifier.
        copy.set_param("objective", "reg:squarederror")
    network = onnxmltools.convert_xgboost(copy, "trees", types, target_opset=_OPSET)
    return network, booster.inplace_predict, saved


def _lightgbm(data: bytes) -> _Loaded:
    import lightgbm
    import onnxmltools
    from onnxmltools.convert.common.data_types import FloatTensorType

    text = data.decode().replace("\r\n", "\n")
    booster = lightgbm.Booster(model_str=text)
    types = [(_INPUT, FloatTensorType([None, booster.num_feature()]))]
    network = onnxmltools.convert_lightgbm(
        booster, "trees", types, target_opset=_OPSET, zipmap=False
    )
    return network, lambda rows: np.asarray(booster.predict(rows)), text.encode()


def _test_rows(network: onnx.ModelProto) -> Array:
    """Rows that fall on both sides of the trees' splits, with some values missing."""
    node = next(node for node in network.graph.node if node.op_type.startswith("TreeEnsemble"))
    fields = {a.name: np.array(onnx.helper.get_attribute_value(a)) for a in node.attribute}
    features = network.graph.input[0].type.tensor_type.shape.dim[1].dim_value
    random = np.random.default_rng(0)
    rows = np.zeros((_TEST_ROWS, features), np.float32)
    for feature in range(features):
        splits = (fields["nodes_featureids"] == feature) & (fields["nodes_modes"] != b"LEAF")
        if not splits.any():
            continue
        values = random.choice(fields["nodes_values"][splits], _TEST_ROWS)
        is_category = np.isin(fields["nodes_modes"][splits], [b"BRANCH_EQ", b"BRANCH_NEQ"]).any()
        offsets = random.choice([-1e-3, 1e-3], _TEST_ROWS) * (abs(values) + 1e-3)
        rows[:, feature] = values if is_category else values + offsets
    rows[random.random(rows.shape) < 0.05] = np.nan
    return rows


def _match_predict_output(network: onnx.ModelProto, features: int, width: int) -> None:
    """Drop a classifier's label. For a binary one, keep only the positive class's probability."""
    graph = Graph(prefix="trees/")
    x = network.graph.output[-1].name
    if len(network.graph.output) > 1 and width == 1:
        x = graph.op("Gather", x, graph.constant([1], np.int64), axis=1)
    graph.op("Identity", x, name=_OUTPUT)
    others = [opset for opset in network.opset_import if opset.domain]
    del network.opset_import[:]
    network.opset_import.extend([onnx.helper.make_opsetid("", _OPSET), *others])
    graph.wrap(
        network,
        [TensorSpec(_INPUT, "float32", (features,))],
        [TensorSpec(_OUTPUT, "float32", (width,))],
    )
