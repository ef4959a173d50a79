"""Loads and runs a model on the CPU, by the rules of Triton's ONNX Runtime and FIL backends.

    python backends.py CONFIG_JSON MODEL_FOLDER INPUTS_NPZ

The rules were read in the backends' sources. This runs under the image's versions of the libraries.
"""

import json
import sys
from pathlib import Path

import numpy as np


def onnxruntime(config, files, inputs):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(files / "model.onnx", options)
    assert len(session.get_inputs()) == len(config["input"])
    assert config["max_batch_size"] > 0
    for side, tensors in [("input", session.get_inputs()), ("output", session.get_outputs())]:
        by_name = {tensor.name: tensor for tensor in tensors}
        for declared in config[side]:
            tensor, dims = by_name[declared["name"]], [*map(int, declared["dims"])]
            kind = declared["data_type"].removeprefix("TYPE_").lower()
            kind = {"fp16": "float16", "fp32": "float", "fp64": "double"}.get(kind, kind)
            assert tensor.type == f"tensor({kind})", tensor
            batch, *shape = [n if isinstance(n, int) else -1 for n in tensor.shape]
            assert batch == -1, f"the first dimension must be -1: {tensor}"
            # Only an input's free axis may be declared with a length.
            if side == "input":
                shape = [dim if n == -1 else n for n, dim in zip(shape, dims, strict=True)]
            assert shape == dims, tensor
    names = [declared["name"] for declared in config["output"]]
    return dict(zip(names, session.run(names, inputs), strict=True))


def fil(config, files, inputs):
    import treelite

    parameters = {key: value["string_value"] for key, value in config["parameters"].items()}
    if json.loads(parameters["is_classifier"]):
        float(parameters["threshold"])
        assert json.loads(parameters["predict_proba"]), "it would return classes"
    if parameters["model_type"] == "lightgbm":
        model = treelite.frontend.load_lightgbm_model(files / "model.txt")
    else:
        assert parameters["model_type"] == "xgboost_json"
        model = treelite.frontend.load_xgboost_model(
            files / "xgboost.json",
            format_choice="json",
            allow_unknown_field=json.loads(parameters["xgboost_allow_unknown_field"]),
        )
    scores = treelite.gtil.predict(model, inputs["input__0"], nthread=1)
    assert scores.shape[1] == 1, "FIL takes one target"
    [output] = config["output"]
    assert output["name"] == "output__0"
    dims = output["reshape"]["shape"] if "reshape" in output else output["dims"]
    squeezed = [n for n in map(int, dims) if n != 1]
    return {"output__0": scores.reshape(len(scores), *squeezed).astype(np.float32)}


if __name__ == "__main__":
    config, folder = json.loads(sys.argv[1]), Path(sys.argv[2])
    archive = np.load(sys.argv[3])
    inputs = {tensor["name"]: archive[tensor["name"]] for tensor in config["input"]}
    backend = {"onnxruntime": onnxruntime, "fil": fil}[config["backend"]]
    np.savez(folder / "outputs.npz", **backend(config, folder / "1", inputs))
