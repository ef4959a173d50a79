"""Calibrated int8 for TensorRT: symmetric quantise/dequantise (Q/DQ) nodes before each layer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import numpy_helper

from tailslate_models.checking import runtime
from tailslate_models.checking.samples import Array, Samples
from tailslate_models.errors import ModelError
from tailslate_models.onnx.graph import Graph

# The first opset in which DequantizeLinear takes a scale for each channel.
_OPSET = 13
_ACTIVATION_LIMIT = 127
# Seven bits. With eight, x86 CPUs without VNNI saturate, and outputs would depend on the replica.
_WEIGHT_LIMIT = 63
_EPSILON = 1e-8


@dataclass(frozen=True)
class Layer:
    """A Conv, Gemm or MatMul with constant weights, identified by its output's name."""

    output: str
    peaks: Array
    """The largest magnitude seen in each channel of its input."""
    smoothing: Array
    """What each channel is divided by, and its weights multiplied by, to even out the peaks."""
    noise: float
    """The quantisation step of its input, as a fraction of the input's mean magnitude."""


def prepare(network: onnx.ModelProto) -> onnx.ModelProto:
    """Upgrade the graph's opset if it is too old, and turn Constant nodes into initializers."""
    if next(o.version for o in network.opset_import if o.domain in ("", "ai.onnx")) < _OPSET:
        try:
            network = onnx.version_converter.convert_version(network, _OPSET)
        except (RuntimeError, onnx.version_converter.ConvertError) as error:
            raise ModelError(f"export the model with opset {_OPSET} or later: {error}") from error
    graph = network.graph
    for index, node in reversed(list(enumerate(graph.node))):
        if node.op_type == "Constant" and node.attribute[0].name == "value":
            graph.initializer.append(node.attribute[0].t)
            graph.initializer[-1].name = node.output[0]
            del graph.node[index]
    return network


def calibrate(network: onnx.ModelProto, samples: Samples) -> list[Layer]:
    """The layers that can be quantised, ordered from least to most expected error."""
    weights = {tensor.name: tensor for tensor in network.graph.initializer}
    nodes = [node for node in network.graph.node if _has_weights(node, weights)]
    if not nodes:
        raise ModelError("the graph has no Conv, Gemm or MatMul with FP32 weights to quantise")

    # Make each layer's input an output of the graph for now, to see the values that it takes.
    output_count = len(network.graph.output)
    watched = {node.input[0] for node in nodes} - {value.name for value in network.graph.output}
    network.graph.output.extend(onnx.ValueInfoProto(name=name) for name in sorted(watched))
    run = runtime.load(network.SerializeToString())
    del network.graph.output[output_count:]

    peaks: list[list[Array]] = [[] for _ in nodes]
    means: list[list[Array]] = [[] for _ in nodes]
    for values in map(run, samples.one_by_one()):
        for index, node in enumerate(nodes):
            x = np.abs(np.nan_to_num(values[node.input[0]]))
            # A convolution's input is not smoothed, so it counts as one channel.
            x = x.reshape(-1, x.shape[-1] if node.op_type == "MatMul" else 1)
            peaks[index].append(x.max(axis=0))
            means[index].append(x.mean(axis=0))

    layers = []
    for node, item_peaks, item_means in zip(nodes, peaks, means, strict=True):
        peak = np.maximum(np.max(item_peaks, axis=0), _EPSILON)
        smoothing = np.ones(1, np.float32)
        if node.op_type == "MatMul":
            # SmoothQuant: move the range of outlier channels from activations into the weights.
            rows = np.abs(numpy_helper.to_array(weights[node.input[1]])).max(axis=1)
            smoothing = np.sqrt(np.maximum(peak, peak.max() / 100) / np.maximum(rows, 1e-4))
        step = (peak / smoothing).max() / _ACTIVATION_LIMIT
        noise = step / (np.mean(np.array(item_means) / smoothing) + _EPSILON)
        layers.append(Layer(node.output[0], peak, smoothing, float(noise)))
    # A first convolution goes last: it causes more error than its noise suggests, and saves little.
    stem = nodes[0].output[0] if nodes[0].op_type == "Conv" else None
    return sorted(layers, key=lambda layer: (layer.output == stem, layer.noise))


def quantise(original: onnx.ModelProto, layers: Sequence[Layer], smooth: bool) -> onnx.ModelProto:
    """A copy of the graph with these layers in int8."""
    network = onnx.ModelProto()
    network.CopyFrom(original)
    weights = {tensor.name: tensor for tensor in network.graph.initializer}
    nodes = {node.output[0]: node for node in network.graph.node}
    graph = Graph(prefix="int8/")
    replaced = set()
    for layer in layers:
        node = nodes[layer.output]
        replaced.add(node.input[1])
        x, weight, peaks = node.input[0], numpy_helper.to_array(weights[node.input[1]]), layer.peaks
        if smooth and node.op_type == "MatMul":
            x = graph.op("Mul", x, graph.constant(1 / layer.smoothing))
            weight, peaks = weight * layer.smoothing[:, None], peaks / layer.smoothing
        scale, zero = graph.constant(peaks.max() / _ACTIVATION_LIMIT), graph.constant(0, np.int8)
        quantised = graph.op("QuantizeLinear", x, scale, zero)
        node.input[0] = graph.op("DequantizeLinear", quantised, scale, zero)
        node.input[1] = _quantised_weight(graph, weight, _output_axis(node))
    graph.add_to(network, replaced)
    return network


def _quantised_weight(graph: Graph, weight: Array, axis: int) -> str:
    others = tuple(each for each in range(weight.ndim) if each != axis)
    scales = np.maximum(np.abs(weight).max(axis=others, keepdims=True), _EPSILON) / _WEIGHT_LIMIT
    return graph.op(
        "DequantizeLinear",
        graph.constant(np.rint(weight / scales), np.int8),
        graph.constant(scales.ravel()),
        graph.constant(np.zeros(scales.size), np.int8),
        axis=axis,
    )


def _has_weights(node: onnx.NodeProto, weights: dict[str, onnx.TensorProto]) -> bool:
    if node.op_type not in ("Conv", "Gemm", "MatMul") or node.input[0] in weights:
        return False
    weight = weights.get(node.input[1])
    if weight is None or weight.data_type != onnx.TensorProto.FLOAT:
        return False
    return node.op_type == "Conv" or len(weight.dims) == 2


def _output_axis(node: onnx.NodeProto) -> int:
    transposed = any(attribute.name == "transB" and attribute.i for attribute in node.attribute)
    return 0 if node.op_type == "Conv" or transposed else 1
