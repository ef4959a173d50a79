"""A transformer's layers, made of standard ONNX operators and the weights in a safetensors file."""

from typing import ClassVar, Literal

import numpy as np
import numpy.typing as npt

from tailslate_models.onnx.graph import Graph
from tailslate_models.onnx.safetensors import Safetensors


class Transformer:
    """Adds layers to `graph`. Each layer's weights are read from `PREFIX.NAME` in the file."""

    heads: ClassVar[int]
    head_width: ClassVar[int]
    norm_epsilon: ClassVar[float]
    gelu: ClassVar[Literal["none", "tanh"]]
    """How GELU is approximated."""

    def __init__(self, graph: Graph, weights: Safetensors, prefix: str, scope: str = "") -> None:
        """Names in the graph start with `scope`, so that one graph can hold two transformers."""
        self.graph = graph
        self._weights = weights
        self._prefix, self._scope = prefix, scope

    def weight(self, name: str) -> str:
        return self.graph.weight(self._scope + name, lambda: self._load(name))

    def attention(self, query: str, key: str, value: str) -> str:
        scores = self.graph.op("MatMul", self.as_queries(query), self.as_keys(key))
        weights = self.graph.op("Softmax", scores, axis=-1)
        return self.weighted_sum(weights, self.as_values(value))

    def as_queries(self, x: str) -> str:
        """`[N, steps, width]` to `[N, heads, steps, head_width]`, scaled."""
        # Scaling here costs nothing, because ONNX Runtime folds it into the MatMul.
        return self.graph.op("Mul", self.as_values(x), self.graph.constant(self.head_width**-0.5))

    def as_keys(self, x: str) -> str:
        """`[N, steps, width]` to `[N, heads, head_width, steps]`."""
        return self._by_head(x, 0, 2, 3, 1)

    def as_values(self, x: str) -> str:
        """`[N, steps, width]` to `[N, heads, steps, head_width]`."""
        return self._by_head(x, 0, 2, 1, 3)

    def weighted_sum(self, weights: str, values: str) -> str:
        """Each head's values, mixed by its weights, as `[N, steps, width]`."""
        x = self.graph.op("Transpose", self.graph.op("MatMul", weights, values), perm=[0, 2, 1, 3])
        return self.graph.reshape(x, 0, 0, self.heads * self.head_width)

    def mlp(self, x: str, name: str) -> str:
        x = self.graph.op("Gelu", self.linear(x, f"{name}.fc1"), approximate=self.gelu)
        return self.linear(x, f"{name}.fc2")

    def norm(self, x: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.graph.op("LayerNormalization", x, scale, bias, epsilon=self.norm_epsilon)

    def linear(self, x: str, name: str) -> str:
        return self._affine(x, name, f"{name}.", slice(None))

    def _by_head(self, x: str, *order: int) -> str:
        x = self.graph.reshape(x, 0, 0, self.heads, self.head_width)
        return self.graph.op("Transpose", x, perm=order)

    def _affine(self, x: str, name: str, key: str, rows: slice) -> str:
        graph, name = self.graph, self._scope + name
        matrix = graph.weight(f"{name}.weight", lambda: self._load(f"{key}weight")[rows].T)
        x = graph.op("MatMul", x, matrix, name=name)
        if f"{self._prefix}.{key}bias" not in self._weights:
            return x
        bias = graph.weight(f"{name}.bias", lambda: self._load(f"{key}bias")[rows])
        return graph.op("Add", x, bias)

    def _load(self, name: str) -> npt.NDArray[np.float32]:
        return self._weights[f"{self._prefix}.{name}"]
