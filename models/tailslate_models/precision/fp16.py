"""Half precision."""

import warnings
from collections import defaultdict
from itertools import pairwise

import onnx
from onnxruntime.transformers import float16

from tailslate_models.onnx.graph import sort_nodes

# These sum squares, which soon pass FP16's largest number, 65,504.
_KEPT_IN_FP32 = ["ReduceL2", "ReduceSumSquare", "LpNormalization"]
# So does a layer normalisation that is spelled out, as before opset 17. This is its middle.
_NORMALISATION = ["Pow", "ReduceMean", "Add", "Sqrt", "Div"]


def to_fp16(network: onnx.ModelProto) -> onnx.ModelProto:
    """The graph in FP16, with inputs and outputs of the types that they had."""
    for node in network.graph.node:  # The converter tells nodes apart by name.
        node.name = node.name or f"fp16/{node.output[0]}"
    chains = _normalisations(network.graph)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About weights that are too small for FP16.
        converted: onnx.ModelProto = float16.convert_float_to_float16(
            network,
            keep_io_types=True,
            op_block_list=[*float16.DEFAULT_OP_BLOCK_LIST, *_KEPT_IN_FP32],
            node_block_list=[node.name for chain in chains for node in chain],
        )
    _drop_casts_within(converted.graph, chains)
    sort_nodes(converted.graph)
    return converted


def _normalisations(graph: onnx.GraphProto) -> list[list[onnx.NodeProto]]:
    """The chains of `_NORMALISATION`, in which only the next node reads each node's output."""
    readers = defaultdict(list)
    for node in graph.node:
        for name in node.input:
            readers[name].append(node)
    chains = [[node] for node in graph.node if node.op_type == _NORMALISATION[0]]
    for kind in _NORMALISATION[1:]:
        ends = [(chain, readers[chain[-1].output[0]]) for chain in chains]
        chains = [chain + more for chain, more in ends if [n.op_type for n in more] == [kind]]
    return chains


def _drop_casts_within(graph: onnx.GraphProto, chains: list[list[onnx.NodeProto]]) -> None:
    """The converter goes back to FP16 after each node that it spares, which would overflow too."""
    nodes = {node.name: node for node in graph.node}
    producers = {name: node for node in graph.node for name in node.output}
    dropped = set()
    for chain in chains:
        for earlier, later in pairwise(nodes[node.name] for node in chain):
            for index, name in enumerate(later.input):
                up = producers.get(name)
                down = producers.get(up.input[0]) if up and up.op_type == "Cast" else None
                if up and down and down.op_type == "Cast" and down.input[0] == earlier.output[0]:
                    later.input[index] = earlier.output[0]
                    dropped |= {up.name, down.name}
    for index in reversed(range(len(graph.node))):
        if graph.node[index].name in dropped:
            del graph.node[index]
