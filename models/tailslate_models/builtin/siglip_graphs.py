"""SigLIP 2's vision tower and text tower, as ONNX graphs.

They use standard operators only, so that TensorRT reads the same graph. Weights are copied and
transposed but never computed with, so a build has the same bytes on every processor.
"""

from pathlib import Path

import numpy as np
import numpy.typing as npt

from tailslate_models.onnx.graph import Graph
from tailslate_models.onnx.safetensors import ByteRanges, Safetensors

WIDTH = 768
TEXT_TOKENS = 64
_PATCH_PIXELS = 16
_LAYERS = 12
_HEADS = 12
_HEAD_WIDTH = WIDTH // _HEADS
_NORM_EPSILON = 1e-6


def vision_tower(weights: Path, ranges: ByteRanges) -> Graph:
    """`pixels` [N, 224, 224, 3] to `embedding` [N, 768], of unit length."""
    graph = Graph()
    tower = _Transformer(graph, Safetensors(weights, ranges), "vision_model")

    # TensorRT allows uint8 only in a network's inputs and outputs, so the cast comes first.
    x = graph.op("Transpose", graph.cast("pixels", np.float32), perm=[0, 3, 1, 2])
    x = graph.op("Sub", graph.op("Div", x, graph.constant(127.5)), graph.constant(1))
    kernel = tower.weight("embeddings.patch_embedding.weight")
    bias = tower.weight("embeddings.patch_embedding.bias")
    x = graph.op("Conv", x, kernel, bias, strides=[_PATCH_PIXELS] * 2)
    x = graph.op("Transpose", graph.reshape(x, 0, WIDTH, -1), perm=[0, 2, 1])
    x = tower.norm(tower.encoder(x), "post_layernorm")

    # One learned query pools the patches.
    query, key, value = (
        tower.packed_linear(source, "head.attention.in_proj", part)
        for part, source in enumerate([tower.weight("head.probe"), x, x])
    )
    x = tower.linear(tower.attention(query, key, value), "head.attention.out_proj")
    x = graph.op("Add", x, tower.mlp(tower.norm(x, "head.layernorm"), "head.mlp"))
    _unit_length(graph, graph.reshape(x, 0, WIDTH))
    return graph


def text_tower(weights: Path, ranges: ByteRanges) -> Graph:
    """The embeddings of `tokens` [N, 64, 768] to `embedding` [N, 768], of unit length."""
    graph = Graph()
    tower = _Transformer(graph, Safetensors(weights, ranges), "text_model")
    x = tower.norm(tower.encoder("tokens"), "final_layer_norm")
    last = graph.op("Gather", x, graph.constant(TEXT_TOKENS - 1, np.int64), axis=1)
    _unit_length(graph, tower.linear(last, "head"))
    return graph


def _unit_length(graph: Graph, x: str) -> None:
    length = graph.op("ReduceL2", x, graph.constant([1], np.int64))
    graph.op("Div", x, length, name="embedding")


class _Transformer:
    """Adds layers to `graph`. Each layer's weights are read from `PREFIX.NAME` in the file."""

    def __init__(self, graph: Graph, weights: Safetensors, prefix: str) -> None:
        self._graph = graph
        self._weights = weights
        self._prefix = prefix

    def weight(self, name: str) -> str:
        return self._graph.weight(name, lambda: self._load(name))

    def encoder(self, x: str) -> str:
        op = self._graph.op
        x = op("Add", x, self.weight("embeddings.position_embedding.weight"))
        for index in range(_LAYERS):
            layer = f"encoder.layers.{index}"
            y = self.norm(x, f"{layer}.layer_norm1")
            y = self.attention(*(self.linear(y, f"{layer}.self_attn.{p}_proj") for p in "qkv"))
            x = op("Add", x, self.linear(y, f"{layer}.self_attn.out_proj"))
            x = op("Add", x, self.mlp(self.norm(x, f"{layer}.layer_norm2"), f"{layer}.mlp"))
        return x

    def attention(self, query: str, key: str, value: str) -> str:
        graph = self._graph

        def heads(x: str, *order: int) -> str:
            return graph.op("Transpose", graph.reshape(x, 0, 0, _HEADS, _HEAD_WIDTH), perm=order)

        # Scaling here costs nothing, because ONNX Runtime folds it into the MatMul.
        query = graph.op("Mul", heads(query, 0, 2, 1, 3), graph.constant(_HEAD_WIDTH**-0.5))
        scores = graph.op("Softmax", graph.op("MatMul", query, heads(key, 0, 2, 3, 1)), axis=-1)
        x = graph.op("MatMul", scores, heads(value, 0, 2, 1, 3))
        return graph.reshape(graph.op("Transpose", x, perm=[0, 2, 1, 3]), 0, 0, WIDTH)

    def mlp(self, x: str, name: str) -> str:
        x = self._graph.op("Gelu", self.linear(x, f"{name}.fc1"), approximate="tanh")
        return self.linear(x, f"{name}.fc2")

    def norm(self, x: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self._graph.op("LayerNormalization", x, scale, bias, epsilon=_NORM_EPSILON)

    def linear(self, x: str, name: str) -> str:
        return self._affine(x, name, f"{name}.", slice(None))

    def packed_linear(self, x: str, name: str, part: int) -> str:
        """One of the query, key and value projections that are stored as a single matrix."""
        rows = slice(part * WIDTH, (part + 1) * WIDTH)
        return self._affine(x, f"{name}.{part}", f"{name}_", rows)

    def _affine(self, x: str, name: str, key: str, rows: slice) -> str:
        graph = self._graph
        matrix = graph.weight(f"{name}.weight", lambda: self._load(f"{key}weight")[rows].T)
        bias = graph.weight(f"{name}.bias", lambda: self._load(f"{key}bias")[rows])
        return graph.op("Add", graph.op("MatMul", x, matrix, name=name), bias)

    def _load(self, name: str) -> npt.NDArray[np.float32]:
        return self._weights[f"{self._prefix}.{name}"]
