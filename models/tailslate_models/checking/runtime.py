"""Runs an ONNX graph in this process, on the CPU."""

from collections.abc import Callable
from pathlib import Path

import onnxruntime

from tailslate_connector.tensors import join
from tailslate_models.checking.samples import Array, Samples, Tensors
from tailslate_models.errors import ModelError

_LOG_FATAL_ONLY = 4


def load(graph: Path | bytes) -> Callable[[Tensors], dict[str, Array]]:
    """A function from the graph's inputs to its outputs."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _LOG_FATAL_ONLY
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # ONNX Runtime's errors have no closer common base than Exception.
    try:
        session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        raise ModelError(f"ONNX Runtime cannot load the graph: {error}") from error
    names = [output.name for output in session.get_outputs()]

    def run(tensors: Tensors) -> dict[str, Array]:
        try:
            return dict(zip(names, session.run(names, dict(tensors)), strict=True))
        except Exception as error:
            raise ModelError(f"the graph fails on its input: {error}") from error

    return run


def answers(graph: Path | bytes, samples: Samples) -> dict[str, Array]:
    """The outputs for all the samples, each run alone."""
    return join(list(map(load(graph), samples.one_by_one())))
