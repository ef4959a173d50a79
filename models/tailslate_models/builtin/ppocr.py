"""PP-OCRv6's text detector and recognizer, wrapped to take uint8 pixels and give small outputs."""

from pathlib import Path

import numpy as np
import onnx

from tailslate_models.errors import ModelError
from tailslate_models.onnx.graph import Graph

# PaddleOCR trains its detectors on BGR images, with ImageNet's statistics in this order.
_MEAN = np.reshape([0.485, 0.456, 0.406], (3, 1, 1))
_STD = np.reshape([0.229, 0.224, 0.225], (3, 1, 1))


def detector(export: Path) -> Graph:
    """`pixels` [N, H, W, 3] to `text_map` [N, H/2, W/2]: the probability of text, times 255."""
    network = onnx.load_model_from_string(export.read_bytes())
    graph, x = _start_with_bgr_planes(network)
    x = graph.op("Sub", x, graph.constant(255 * _MEAN))
    x = graph.op("Mul", x, graph.constant(1 / (255 * _STD)))

    x = graph.include(network.graph, x)

    x = graph.op("AveragePool", x, kernel_shape=[2, 2], strides=[2, 2])
    graph.to_byte(graph.op("Gather", x, graph.constant(0, np.int64), axis=1), "text_map")
    return graph


def recognizer(export: Path) -> Graph:
    """`pixels` [N, 48, W, 3] to the `characters` and `confidence` at each of W/8 CTC time steps."""
    network = onnx.load_model_from_string(export.read_bytes())
    graph, x = _start_with_bgr_planes(network)
    x = graph.op("Sub", graph.op("Div", x, graph.constant(127.5)), graph.constant(1))

    x = graph.include(network.graph, x)

    table = graph.constant(_code_points(network, export.with_name("inference.yml")), np.int32)
    graph.op("Gather", table, graph.op("ArgMax", x, axis=2, keepdims=0), name="characters")
    # ReduceMax takes its axes as an input from opset 18 on.
    if graph.opset < 18:
        best = graph.op("ReduceMax", x, axes=[2], keepdims=0)
    else:
        best = graph.op("ReduceMax", x, graph.constant([2], np.int64), keepdims=0)
    graph.to_byte(best, "confidence")
    return graph


def _start_with_bgr_planes(network: onnx.ModelProto) -> tuple[Graph, str]:
    # Use the export's opset. The nodes added here mean the same in every opset from 11 on.
    graph = Graph(opset=next(o.version for o in network.opset_import if not o.domain))
    # TensorRT allows uint8 only in a network's inputs and outputs, so the cast comes first.
    x = graph.op("Transpose", graph.cast("pixels", np.float32), perm=[0, 3, 1, 2])
    return graph, graph.op("Gather", x, graph.constant([2, 1, 0], np.int64), axis=1)


def _code_points(network: onnx.ModelProto, config: Path) -> list[int]:
    """The character of each class: CTC's blank as 0, then the dictionary, then a space."""
    metadata = {entry.key: entry.value for entry in network.metadata_props}
    if "character" in metadata:
        dictionary = metadata["character"].split("\n")
    else:
        import yaml

        # The base loader leaves every scalar a string, "1" and "~" among them.
        settings = yaml.load(config.read_bytes(), yaml.BaseLoader)
        dictionary = settings["PostProcess"]["character_dict"]
    characters = ["\0", *dictionary, " "]
    classes = network.graph.output[0].type.tensor_type.shape.dim[-1].dim_value
    if len(characters) != classes:
        raise ModelError(f"the dictionary gives {len(characters)} classes, the network {classes}")
    if invalid := [entry for entry in characters if len(entry) != 1]:
        raise ModelError(f"the dictionary's entry {invalid[0]!r} is not one code point")
    return [ord(entry) for entry in characters]
