"""PP-OCRv6's text detector, wrapped to take uint8 frames and to return a compact map."""

from pathlib import Path

import numpy as np
import onnx

from tailslate_models.graph import Graph

# PaddleOCR trains its detectors on BGR images, with ImageNet's statistics in this order.
_MEAN = np.reshape([0.485, 0.456, 0.406], (3, 1, 1))
_STD = np.reshape([0.229, 0.224, 0.225], (3, 1, 1))


def detector(export: Path) -> Graph:
    """`pixels` [N, H, W, 3] to `text_map` [N, H/2, W/2]: the probability of text, times 255."""
    network = onnx.load_model_from_string(export.read_bytes())
    # The export chooses the opset. The nodes added here mean the same in all from 11 on.
    graph = Graph(opset=next(o.version for o in network.opset_import if not o.domain))

    # TensorRT allows uint8 only at a network's edges, so the cast comes first.
    x = graph.op("Transpose", graph.cast("pixels", np.float32), perm=[0, 3, 1, 2])
    x = graph.op("Gather", x, graph.constant([2, 1, 0], np.int64), axis=1)
    x = graph.op("Sub", x, graph.constant(255 * _MEAN))
    x = graph.op("Mul", x, graph.constant(1 / (255 * _STD)))

    x = graph.include(network.graph, x)

    x = graph.op("AveragePool", x, kernel_shape=[2, 2], strides=[2, 2])
    x = graph.op("Gather", x, graph.constant(0, np.int64), axis=1)
    x = graph.op("Add", graph.op("Mul", x, graph.constant(255)), graph.constant(0.5))
    graph.cast(x, np.uint8, name="text_map")  # The cast truncates, so the half above rounds.
    return graph
