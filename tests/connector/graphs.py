"""Tiny ONNX models whose right answers are plain to see."""

import hashlib

import numpy as np
import onnx
import onnx.parser

from tailslate_models import Model, ModelId, TensorSpec

_HEADER = '<ir_version: 9, opset_import: ["" : 17]>'

DOUBLE = """
double_it (float[n, 4] x) => (float[n, 4] y) { y = Add(x, x) }
"""

# Busy for as many steps as the largest `steps` in the batch.
SPIN = """
spin (int64[n, 1] steps) => (int64[n, 1] y) {
    count = ReduceMax <keepdims = 0> (steps)
    go = Constant <value = bool {1}> ()
    y = Loop (count, go, steps) <body = step (int64 i, bool more, int64[n, 1] before)
        => (bool again, int64[n, 1] after) { again = Identity(more) after = Identity(before) }>
}
"""

# Allocates as many integers as the largest `size` in the batch.
GREEDY = """
greedy (int64[n, 1] size) => (int64[n, 1] y) {
    shape = ReduceMax <axes = [0], keepdims = 0> (size)
    block = ConstantOfShape <value = int64[1] {0}> (shape)
    zero = ReduceMax <keepdims = 0> (block)
    y = Add(size, zero)
}
"""

# Tells each item how many items it was run with.
COMPANY = """
company (float[n, 4] x) => (float[n, 1] y) {
    zero = Constant <value = float {0}> ()
    size = Shape <end = 1> (x)
    count = Cast <to = 1> (size)
    column = ReduceMax <axes = [1]> (x)
    zeros = Mul(column, zero)
    y = Add(zeros, count)
}
"""


def save(graph, path):
    onnx.save(onnx.parser.parse_model(_HEADER + graph), path)
    return path


def servable(graph, path, input_name):
    """SPIN or GREEDY, as a model for Triton."""
    sha256 = hashlib.sha256(save(graph, path).read_bytes()).hexdigest()
    inputs, outputs = (TensorSpec(input_name, "int64", (1,)),), (TensorSpec("y", "int64", (1,)),)
    return Model(ModelId(path.stem, 1, sha256), path, inputs, outputs, max_batch_size=1)


def rows(count, start=0):
    """An input of shape [count, 4] in which no two items are the same."""
    return np.arange(start, start + count * 4, dtype=np.float32).reshape(count, 4)
