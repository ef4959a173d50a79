"""Makes an added graph acceptable to NVIDIA's Triton, which is stricter than our own runtime."""

import logging

import onnx

from tailslate_models.onnx.graph import values_read

# The newest opset that the ONNX Runtime of every Triton since 25.10 loads.
NEWEST_OPSET = 23
# Operators that move values about and compute nothing, so any type gives the same values.
_MOVES = {"Flatten", "Gather", "Identity", "Reshape", "Slice", "Squeeze", "Transpose", "Unsqueeze"}

_log = logging.getLogger("tailslate_models")


def in_supported_opset(network: onnx.ModelProto, name: str) -> onnx.ModelProto:
    """The graph, converted to an older opset if its own is too new and ONNX can do that."""
    opset = max((o.version for o in network.opset_import if o.domain in ("", "ai.onnx")), default=0)
    if opset <= NEWEST_OPSET:
        return network
    try:
        return onnx.version_converter.convert_version(network, NEWEST_OPSET)
    except (RuntimeError, onnx.version_converter.ConvertError):
        advice = "%s has opset %d, which NVIDIA's Triton may not load; export it with opset %d"
        _log.warning(advice, name, opset, NEWEST_OPSET)
        return network


def takes_any_type(graph: onnx.GraphProto, value: str) -> bool:
    """Whether the graph only rearranges `value` before it casts it, so that floats would do too."""
    if any(output.name == value for output in graph.output):
        return False
    return all(
        node.op_type in ("Cast", "Shape")
        or (node.op_type in _MOVES and takes_any_type(graph, node.output[0]))
        for node in graph.node
        if value in values_read(node)
    )


def drop_final_cast(graph: onnx.GraphProto, value: str) -> bool:
    """If `value` is made by a cast and read by no node, leave it uncast, and return True."""
    cast = next((n for n in graph.node if n.op_type == "Cast" and n.output[0] == value), None)
    if cast is None or any(value in values_read(node) for node in graph.node):
        return False
    cast.op_type = "Identity"
    del cast.attribute[:]
    return True
