"""SigLIP 2's vision tower and text tower, as ONNX graphs.

They use standard operators only, so that TensorRT reads the same graph. Weights are copied and
transposed but never computed with, so a build has the same bytes on every processor.
"""

from pathlib import Path

import numpy as np

from tailslate_models.onnx.graph import Graph
from tailslate_models.onnx.safetensors import ByteRanges, Safetensors
from tailslate_models.onnx.transformer import Transformer

WIDTH = 768
TEXT_TOKENS = 64
_PATCH_PIXELS = 16
_LAYERS = 12
_HEADS = 12


def vision_tower(weights: Path, ranges: ByteRanges) -> Graph:
    """`pixels` [N, 224, 224, 3] to `embedding` [N, 768], of unit length."""
    graph = Graph()
    tower = _Tower(graph, Safetensors(weights, ranges), "vision_model")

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
    tower = _Tower(graph, Safetensors(weights, ranges), "text_model")
    x = tower.norm(tower.encoder("tokens"), "final_layer_norm")
    last = graph.op("Gather", x, graph.constant(TEXT_TOKENS - 1, np.int64), axis=1)
    _unit_length(graph, tower.linear(last, "head"))
    return graph


def _unit_length(graph: Graph, x: str) -> None:
    length = graph.op("ReduceL2", x, graph.constant([1], np.int64))
    graph.op("Div", x, length, name="embedding")


class _Tower(Transformer):
    heads, head_width = _HEADS, WIDTH // _HEADS
    norm_epsilon, gelu = 1e-6, "tanh"

    def encoder(self, x: str) -> str:
        op = self.graph.op
        x = op("Add", x, self.weight("embeddings.position_embedding.weight"))
        for index in range(_LAYERS):
            layer = f"encoder.layers.{index}"
            y = self.norm(x, f"{layer}.layer_norm1")
            y = self.attention(*(self.linear(y, f"{layer}.self_attn.{p}_proj") for p in "qkv"))
            x = op("Add", x, self.linear(y, f"{layer}.self_attn.out_proj"))
            x = op("Add", x, self.mlp(self.norm(x, f"{layer}.layer_norm2"), f"{layer}.mlp"))
        return x

    def packed_linear(self, x: str, name: str, part: int) -> str:
        """One of the query, key and value projections that are stored as a single matrix."""
        rows = slice(part * WIDTH, (part + 1) * WIDTH)
        return self._affine(x, f"{name}.{part}", f"{name}_", rows)
