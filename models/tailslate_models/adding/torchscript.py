"""Exports TorchScript to ONNX. The only module that imports PyTorch."""

# mypy: disable-error-code="import-not-found, import-untyped"

import io
import warnings
from pathlib import Path

import numpy as np
import onnx

from tailslate_models.adding.wrapping import Preprocessing
from tailslate_models.checking import gate, runtime
from tailslate_models.errors import ModelError
from tailslate_models.model import Criterion, TensorSpec

_OPSET = 17
_EXPORT_TOLERANCE = Criterion("error", 1e-3)


def to_onnx(file: Path, preprocessing: Preprocessing) -> onnx.ModelProto:
    """TorchScript does not record its inputs, so they come from `shapes` or an image's `size`."""
    shapes = dict(preprocessing.shapes)
    if preprocessing.size and not shapes:
        shapes = {"image": (3, *reversed(preprocessing.size))}
    if not shapes:
        raise ModelError("TorchScript does not record its inputs; give --size or --shape")
    try:
        import torch
    except ImportError as error:
        raise ModelError("TorchScript needs: pip install 'tailslate[torch]'") from error

    random = np.random.default_rng(0)
    tensors = {name: random.random((2, *shape), np.float32) for name, shape in shapes.items()}
    example = tuple(map(torch.from_numpy, tensors.values()))
    exported = io.BytesIO()
    try:
        with warnings.catch_warnings(), torch.no_grad():
            # All of TorchScript is deprecated, and so is the one exporter that reads it.
            warnings.simplefilter("ignore")
            module = torch.jit.load(file, map_location="cpu").eval()
            answer = module(*example)
            answers = [answer] if isinstance(answer, torch.Tensor) else answer
            names = ["output"] if len(answers) == 1 else [f"output{n}" for n in range(len(answers))]
            expected = {name: each.numpy() for name, each in zip(names, answers, strict=True)}
            torch.onnx.export(
                module,
                example,
                exported,
                input_names=list(shapes),
                output_names=names,
                dynamic_axes={name: {0: "batch"} for name in [*shapes, *names]},
                opset_version=_OPSET,
                dynamo=False,
            )
    except Exception as error:  # The module is the user's own code, and may raise anything.
        cause = str(error).strip().rpartition("\n")[2]
        raise ModelError(f"PyTorch cannot export {file}: {cause}") from error

    specs = [TensorSpec(name, "float32", (), criterion=_EXPORT_TOLERANCE) for name in names]
    found = runtime.load(exported.getvalue())(tensors)
    for finding in gate.compare(specs, expected, found, ["a synthetic input"] * 2):
        if not finding.passed:
            raise ModelError(f"as ONNX, {file} does not answer as PyTorch does: {finding}")
    return onnx.load_model_from_string(exported.getvalue())
