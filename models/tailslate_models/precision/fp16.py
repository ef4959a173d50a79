"""Half precision."""

import warnings

import onnx
from onnxruntime.transformers import float16

from tailslate_models.onnx.graph import sort_nodes

# These sum squares, which soon pass FP16's largest number, 65,504.
_KEPT_IN_FP32 = ["ReduceL2", "ReduceSumSquare", "LpNormalization"]


def to_fp16(network: onnx.ModelProto) -> onnx.ModelProto:
    """The graph in FP16, with inputs and outputs of the types that they had."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About weights that are too small for FP16.
        converted: onnx.ModelProto = float16.convert_float_to_float16(
            network,
            keep_io_types=True,
            op_block_list=[*float16.DEFAULT_OP_BLOCK_LIST, *_KEPT_IN_FP32],
        )
    sort_nodes(converted.graph)
    return converted
