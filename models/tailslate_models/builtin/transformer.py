"""The layers that SigLIP's two towers share, as ONNX nodes.

Standard operators only, so that TensorRT reads the same graph. Weights are moved but never
computed with, so a build has the same bytes on every processor.
"""

from tailslate_models.onnx.graph import Array, Graph
from tailslate_models.onnx.safetensors import Safetensors

WIDTH = 768
_LAYERS = 12
_HEADS = 12
_HEAD_WIDTH = WIDTH // _HEADS
_NORM_EPSILON = 1e-6


class Transformer:
    """Adds layers to `graph`. A layer's name is that of its weights, under `prefix`."""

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

        # ONNX Runtime folds the scale into the product.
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

    def _affine(self, x: str, name: str, stored: str, rows: slice) -> str:
        graph = self._graph
        matrix = graph.weight(f"{name}.weight", lambda: self._load(f"{stored}weight")[rows].T)
        bias = graph.weight(f"{name}.bias", lambda: self._load(f"{stored}bias")[rows])
        return graph.op("Add", graph.op("MatMul", x, matrix, name=name), bias)

    def _load(self, name: str) -> Array:
        return self._weights[f"{self._prefix}.{name}"]
