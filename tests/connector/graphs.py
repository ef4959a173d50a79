"""Tiny ONNX models whose right answers are plain to see."""

import numpy as np
import onnx
import onnx.parser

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

# Fails on a zero, which no check of the input's type or shape can foresee.
FRAGILE = """
fragile (int64[n, 1] x) => (int64[n, 1] y) { y = Div(x, x) }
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


def rows(count, start=0):
    """An input for DOUBLE in which no two items are the same."""
    return np.arange(start, start + count * 4, dtype=np.float32).reshape(count, 4)
