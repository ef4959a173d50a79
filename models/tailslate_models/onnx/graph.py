"""Writes ONNX files that are the same, byte for byte, on every run."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence, Set
from graphlib import TopologicalSorter
from pathlib import Path

import numpy as np
import numpy.typing as npt
import onnx
from onnx import helper, numpy_helper

from tailslate_models.model import TensorSpec

# By default, onnx writes the newest versions, which ONNX Runtime may not load yet.
# Opset 20 is the first with Gelu.
_IR_VERSION = 9
_OPSET = 20


class Graph:
    """An ONNX graph under construction. Methods take and return the names of values.

    Generated names start with `prefix`, so that they cannot clash with those of another graph.
    """

    def __init__(self, opset: int = _OPSET, prefix: str = "") -> None:
        self._prefix = prefix
        self.opset = opset
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: list[onnx.TensorProto] = []
        self._weights: dict[str, Callable[[], npt.NDArray[np.float32]]] = {}

    def op(
        self,
        kind: str,
        *inputs: str,
        name: str | None = None,
        **attributes: float | str | Sequence[int],
    ) -> str:
        """Add a node, and return the name that it shares with its output."""
        name = name or f"{self._prefix}{kind.lower()}_{len(self._nodes)}"
        node = helper.make_node(kind, inputs, [name], name)
        node.attribute.extend(helper.make_attribute(*item) for item in sorted(attributes.items()))
        self._nodes.append(node)
        return name

    def cast(self, value: str, dtype: npt.DTypeLike, name: str | None = None) -> str:
        return self.op("Cast", value, name=name, to=_element_type(dtype))

    def to_byte(self, probability: str, name: str) -> None:
        """Add the output `name`: a probability times 255, as uint8."""
        x = self.op("Add", self.op("Mul", probability, self.constant(255)), self.constant(0.5))
        self.cast(x, np.uint8, name=name)  # The cast truncates, so adding 0.5 makes it round.

    def constant(self, value: npt.ArrayLike, dtype: npt.DTypeLike = np.float32) -> str:
        name = f"{self._prefix}constant_{len(self._tensors)}"
        self._tensors.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def reshape(self, value: str, *shape: int) -> str:
        """Reshape as ONNX does: 0 keeps the length of an axis."""
        return self.op("Reshape", value, self.constant(shape, np.int64))

    def weight(self, name: str, load: Callable[[], npt.NDArray[np.float32]]) -> str:
        """Add a tensor that is in memory only while it is being written."""
        self._weights[name] = load
        return name

    def loop(
        self,
        steps: int,
        initial: Sequence[tuple[str, npt.DTypeLike]],
        gathered: Sequence[npt.DTypeLike],
        body: Callable[["Graph", str, list[str]], list[str]],
    ) -> list[str]:
        """Add a loop of at most `steps`, and return the values that it gathers, stacked by step.

        `body` gets a graph to add to, the step's number, and the state, which starts as `initial`.
        It returns whether to go on, the next state, and a value for each type in `gathered`.
        """
        name = f"{self._prefix}loop_{len(self._nodes)}"
        inner = Graph(self.opset, f"{name}.")
        inner._weights = self._weights
        state_types = [dtype for _, dtype in initial]
        inputs = [
            helper.make_tensor_value_info(f"{name}.step", _element_type(np.int64), ()),
            helper.make_tensor_value_info(f"{name}.going", _element_type(np.bool), ()),
            *_typed([f"{name}.state_{n}" for n in range(len(initial))], state_types),
        ]
        results = body(inner, inputs[0].name, [each.name for each in inputs[2:]])
        outputs = _typed(results, [np.bool, *state_types, *gathered])
        proto = helper.make_graph(inner._nodes, name, inputs, outputs, inner._tensors)
        arguments = [self.constant(steps, np.int64), self.constant(True, np.bool)]
        arguments += [value for value, _ in initial]
        names = [f"{name}_{n}" for n in range(len(results) - 1)]
        self._nodes.append(helper.make_node("Loop", arguments, names, name, body=proto))
        return names[len(initial) :]

    def include(self, other: onnx.GraphProto, value: str) -> str:
        """Feed `value` to a graph with one input and one output, and return that output."""
        self.op("Identity", value, name=other.input[0].name)
        self._nodes.extend(other.node)
        self._tensors.extend(other.initializer)
        return str(other.output[0].name)

    def add_to(self, network: onnx.ModelProto, replaced: Set[str] = frozenset()) -> None:
        """Add these nodes to `network`, and delete those `replaced` weights that are now unused."""
        graph = network.graph
        graph.node.extend(self._nodes)
        sort_nodes(graph)
        unread = replaced - {name for node in graph.node for name in values_read(node)}
        for index in reversed(range(len(graph.initializer))):
            if graph.initializer[index].name in unread:
                del graph.initializer[index]
        graph.initializer.extend(self._tensors)

    def wrap(
        self, network: onnx.ModelProto, inputs: Sequence[TensorSpec], outputs: Sequence[TensorSpec]
    ) -> None:
        """Add these nodes to `network`, and replace its inputs and outputs with these."""
        self.add_to(network)
        graph = network.graph
        del graph.input[:], graph.output[:], graph.value_info[:]
        graph.input.extend(map(_value_info, inputs))
        graph.output.extend(map(_value_info, outputs))

    def save(self, path: Path, inputs: Sequence[TensorSpec], outputs: Sequence[TensorSpec]) -> str:
        """Write the model, sync it to disk, and return its SHA-256."""
        digest = hashlib.sha256()
        with path.open("wb") as file:
            for part in self._parts(inputs, outputs):
                data = part.SerializeToString(deterministic=True)
                digest.update(data)
                file.write(data)
            file.flush()
            os.fsync(file.fileno())
        return digest.hexdigest()

    def _parts(
        self, inputs: Sequence[TensorSpec], outputs: Sequence[TensorSpec]
    ) -> Iterator[onnx.ModelProto]:
        # Protobuf reads concatenated messages as their merge. Writing a message for each weight
        # keeps one tensor in memory, instead of several copies of the whole model.
        yield onnx.ModelProto(
            ir_version=_IR_VERSION,
            opset_import=[helper.make_opsetid("", self.opset)],
            producer_name="tailslate",
            graph=onnx.GraphProto(
                name="main",
                node=self._nodes,
                input=map(_value_info, inputs),
                output=map(_value_info, outputs),
                initializer=self._tensors,
            ),
        )
        for name, load in self._weights.items():
            tensor = numpy_helper.from_array(load(), name)
            yield onnx.ModelProto(graph=onnx.GraphProto(initializer=[tensor]))


def sort_nodes(graph: onnx.GraphProto) -> None:
    """Put each node after those that feed it, as ONNX requires."""
    nodes = list(graph.node)
    producers = {name: index for index, node in enumerate(nodes) for name in node.output if name}
    dependencies = {
        index: [producers[name] for name in values_read(node) if name in producers]
        for index, node in enumerate(nodes)
    }
    order = [nodes[index] for index in TopologicalSorter(dependencies).static_order()]
    del graph.node[:]
    graph.node.extend(order)


def values_read(node: onnx.NodeProto) -> Iterator[str]:
    """The values that a node reads, including those read inside its branches or its loop body."""
    yield from node.input
    for attribute in node.attribute:
        for inner in attribute.g.node:
            yield from values_read(inner)


def _element_type(dtype: npt.DTypeLike) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))


def _typed(names: Sequence[str], dtypes: Sequence[npt.DTypeLike]) -> list[onnx.ValueInfoProto]:
    return [
        helper.make_tensor_value_info(name, _element_type(dtype), None)
        for name, dtype in zip(names, dtypes, strict=True)
    ]


def _value_info(spec: TensorSpec) -> onnx.ValueInfoProto:
    axes = [f"{spec.name}_{axis}" if n < 0 else n for axis, n in enumerate(spec.shape, 1)]
    return helper.make_tensor_value_info(spec.name, _element_type(spec.dtype), ["batch", *axes])
