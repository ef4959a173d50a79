"""XGBoost and LightGBM models, as ONNX for CPUs and as they were saved for FIL."""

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

# FIL allows no other names, and a client should not have to know which backend answers it.
_INPUT, _OUTPUT = "input__0", "output__0"
_OPSET = 15
_PROBE_ROWS = 256
# Sums of float32 in another order differ by less than this, and any wrong branch by more.
_SAME_ANSWERS = Criterion("error", 1e-4)

Loaded = tuple[onnx.ModelProto, Callable[[Array], Array], Trees]


def read(store: ModelStore, name: str, file: Path, max_batch_size: int | None) -> Model:
    """A model that answers as the library's `Booster.predict` does."""
    with file.open("rb") as opened:
        library, load = (
            ("LightGBM", _lightgbm) if opened.read(4) == b"tree" else ("XGBoost", _xgboost)
        )
    with store.scratch() as scratch:
        try:
            network, predict, trees = load(file, scratch)
            rows = _probe(network)
            expected = np.reshape(predict(rows), (len(rows), -1)).astype(np.float32)
        except ImportError as error:
            raise ModelError(f"{library} models need: pip install 'tailslate[trees]'") from error
        except Exception as error:  # Three libraries, which raise whatever they like.
            cause = re.sub(r"^\[.*?\] \S+: ", "", str(error).partition("\n")[0])
            raise ModelError(f"cannot convert {file} as a model of {library}: {cause}") from error

        _answer_as_predict(network, rows.shape[1], expected.shape[1])
        samples = Samples({_INPUT: rows}, [f"made-up row {n}" for n in range(len(rows))])
        spec = TensorSpec(_OUTPUT, "float32", expected.shape[1:], criterion=_SAME_ANSWERS)
        found = runtime.answers(network.SerializeToString(), samples)
        (finding,) = gate.compare([spec], {_OUTPUT: expected}, found, samples.labels)
        if not finding.passed:
            raise ModelError(f"as ONNX, {file} does not answer as {library} does: {finding}")
        return replace(
            wrap(store, name, network, Preprocessing(), max_batch_size),
            trees=replace(trees, path=store.keep(trees.path)),
            samples=store.keep(samples.save(scratch / "samples.npz")),
        )


def _xgboost(file: Path, scratch: Path) -> Loaded:
    import onnxmltools
    import xgboost
    from onnxmltools.convert.common.data_types import FloatTensorType

    booster = xgboost.Booster(model_file=bytearray(file.read_bytes()))
    # Early stopping leaves trees past the best round, which the scikit-learn wrapper ignores.
    if (best := booster.attr("best_iteration")) is not None:
        booster = booster[: int(best) + 1]
    booster.feature_names = None  # The converter knows features only by their places.
    (saved := scratch / "trees.json").write_bytes(booster.save_raw("json"))
    types = [(_INPUT, FloatTensorType([None, booster.num_features()]))]
    copy = booster.copy()
    if json.loads(booster.save_config())["learner"]["objective"]["name"].startswith("rank:"):
        # A ranker's score is a plain sum, but the converter would take it for a classifier.
        copy.set_param("objective", "reg:squarederror")
    network = onnxmltools.convert_xgboost(copy, "trees", types, target_opset=_OPSET)
    return network, booster.inplace_predict, Trees("xgboost_json", saved)


def _lightgbm(file: Path, scratch: Path) -> Loaded:
    import lightgbm
    import onnxmltools
    from onnxmltools.convert.common.data_types import FloatTensorType

    (saved := scratch / "trees.txt").write_text(file.read_text("utf-8"), "utf-8")
    booster = lightgbm.Booster(model_file=saved)
    types = [(_INPUT, FloatTensorType([None, booster.num_feature()]))]
    network = onnxmltools.convert_lightgbm(
        booster, "trees", types, target_opset=_OPSET, zipmap=False
    )
    return network, lambda rows: np.asarray(booster.predict(rows)), Trees("lightgbm", saved)


def _probe(network: onnx.ModelProto) -> Array:
    """Rows that fall on both sides of the trees' splits, with some values missing."""
    node = next(node for node in network.graph.node if node.op_type.startswith("TreeEnsemble"))
    fields = {a.name: np.array(onnx.helper.get_attribute_value(a)) for a in node.attribute}
    features = network.graph.input[0].type.tensor_type.shape.dim[1].dim_value
    random = np.random.default_rng(0)
    rows = np.zeros((_PROBE_ROWS, features), np.float32)
    for feature in range(features):
        splits = (fields["nodes_featureids"] == feature) & (fields["nodes_modes"] != b"LEAF")
        if not splits.any():
            continue
        values = random.choice(fields["nodes_values"][splits], _PROBE_ROWS)
        is_category = np.isin(fields["nodes_modes"][splits], [b"BRANCH_EQ", b"BRANCH_NEQ"]).any()
        nudges = random.choice([-1e-3, 1e-3], _PROBE_ROWS) * (abs(values) + 1e-3)
        rows[:, feature] = values if is_category else values + nudges
    rows[random.random(rows.shape) < 0.05] = np.nan
    return rows


def _answer_as_predict(network: onnx.ModelProto, features: int, width: int) -> None:
    """Drop a classifier's label, and of two probabilities keep the second."""
    graph = Graph(prefix="trees/")
    x = network.graph.output[-1].name
    if len(network.graph.output) > 1 and width == 1:
        x = graph.op("Gather", x, graph.constant([1], np.int64), axis=1)
    graph.op("Identity", x, name=_OUTPUT)
    others = [opset for opset in network.opset_import if opset.domain]
    del network.opset_import[:]
    network.opset_import.extend([onnx.helper.make_opsetid("", _OPSET), *others])
    graph.around(
        network,
        [TensorSpec(_INPUT, "float32", (features,))],
        [TensorSpec(_OUTPUT, "float32", (width,))],
    )
