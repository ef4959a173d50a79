"""Silero VAD, rebuilt from its weights as a graph with a batch axis and no state."""

from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from tailslate_models.onnx.graph import Graph

# The network sees each step's samples after the last few of the step before.
_STEP, _CONTEXT = 512, 64
# Its short-time Fourier transform, which is a convolution.
_HOP, _BINS = 128, 129
_ENCODER_STRIDES = (1, 2, 2, 1)
_HIDDEN = 128


def voice_activity(export: Path) -> Graph:
    """`samples` [N, T, 512] to `speech` [N, T]: each step's probability of speech, times 255."""
    network = onnx.load_model_from_string(export.read_bytes()).graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in network.initializer}
    graph = Graph()

    def integers(*values: int) -> str:
        return graph.constant(values, np.int64)

    def part(x: str, axis: int, start: int, end: int) -> str:
        return graph.op("Slice", x, integers(start), integers(end), integers(axis))

    def layer(name: str) -> list[str]:
        return [graph.constant(weights[f"{name}.{kind}"]) for kind in ("weight", "bias")]

    x = graph.op("Div", graph.cast("samples", np.float32), graph.constant(2**15))
    batch_and_steps = graph.op("Shape", x, end=2)
    context = graph.op("Pad", part(x, 2, _STEP - _CONTEXT, _STEP), integers(0, 1, 0, 0, 0, 0))
    x = graph.op("Concat", part(context, 1, 0, -1), x, axis=2)

    # Up to the LSTM the steps are independent, so they all go on the batch axis.
    x = graph.reshape(x, -1, 1, _CONTEXT + _STEP)
    x = graph.op("Pad", x, integers(0, 0, 0, 0, 0, _HOP), mode="reflect")
    x = graph.op("Conv", x, graph.constant(weights["stft.forward_basis_buffer"]), strides=[_HOP])
    x = graph.op("Mul", x, x)
    x = graph.op("Sqrt", graph.op("Add", part(x, 1, 0, _BINS), part(x, 1, _BINS, 2 * _BINS)))
    for number, stride in enumerate(_ENCODER_STRIDES):
        x = graph.op("Conv", x, *layer(f"encoder.{number}"), pads=[1, 1], strides=[stride])
        x = graph.op("Relu", x)

    x = graph.op("Reshape", x, graph.op("Concat", batch_and_steps, integers(_HIDDEN), axis=0))
    lstm = next(node for node in network.node if node.op_type == "LSTM")
    matrices = [graph.constant(weights[name]) for name in lstm.input[1:4]]
    x = graph.op("LSTM", graph.op("Transpose", x, perm=[1, 0, 2]), *matrices, hidden_size=_HIDDEN)
    x = graph.op("Transpose", graph.op("Squeeze", x, integers(1)), perm=[1, 2, 0])
    x = graph.op("Sigmoid", graph.op("Conv", graph.op("Relu", x), *layer("output")))
    graph.to_byte(graph.op("Squeeze", x, integers(1)), "speech")
    return graph
