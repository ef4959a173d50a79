"""Wraps a user's ONNX graph, so that its inputs and outputs follow Tailslate's conventions.

Each tensor gets a batch axis and at least one more, as Triton needs. An image comes in as `pixels`,
uint8 RGB, and is normalised inside the graph.
"""

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import onnx

from tailslate_models.adding.portability import drop_final_cast, in_supported_opset, takes_any_type
from tailslate_models.checking import gate, runtime
from tailslate_models.checking.samples import Array, Samples, Tensors, synthetic_samples
from tailslate_models.errors import ModelError
from tailslate_models.model import Criterion, Model, ModelId, TensorSpec
from tailslate_models.onnx.graph import Graph
from tailslate_models.store.folder import ModelStore

# The default largest batches. Images are large and slow to infer, and rows are small and quick.
IMAGE_BATCH, ROW_BATCH = 8, 256
# The lowest and highest IR versions written. Before 4, weights must be listed as inputs. Those
# after 10 only add data types, and ONNX Runtime may not load them yet.
_IR_VERSIONS = (4, 10)
_PROTOBUF_LIMIT_BYTES = 2**31 - 1
# Prefixed to every name in the user's graph, so that none clashes with those that we add.
_INNER = "net/"
_LUMA_WEIGHTS = [0.299, 0.587, 0.114]

_log = logging.getLogger("tailslate_models")


@dataclass(frozen=True)
class Preprocessing:
    """The network gets `(pixel / scale - mean) / std`, in its own order of channels."""

    size: tuple[int, int] | None = None
    """Width and height, for a network that takes any."""
    scale: float = 255
    mean: tuple[float, ...] = (0,)
    std: tuple[float, ...] = (1,)
    bgr: bool = False
    image: bool = True
    """False leaves an input alone although it is shaped like an image."""
    shapes: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """The shapes of other inputs that have free axes, without the batch axis."""


def wrap(
    store: ModelStore,
    name: str,
    network: onnx.ModelProto,
    preprocessing: Preprocessing,
    max_batch_size: int | None,
) -> Model:
    """Rewrite `network` in place, check that it runs, and write it to the model store."""
    network = in_supported_opset(network, name)
    weights = {tensor.name for tensor in network.graph.initializer}
    in_specs = [_spec(value) for value in network.graph.input if value.name not in weights]
    out_specs = [_spec(value, needs_shape=False) for value in network.graph.output]
    if unknown := preprocessing.shapes.keys() - {spec.name for spec in in_specs}:
        names = [spec.name for spec in in_specs]
        raise ModelError(f"no input is named {min(unknown)}; there are {names}")
    if not in_specs:
        raise ModelError("the graph has no input")
    in_specs = [replace(s, shape=preprocessing.shapes.get(s.name, s.shape)) for s in in_specs]
    images = [spec for spec in in_specs if preprocessing.image and _channel_axis(spec) is not None]
    image = images[0] if len(images) == 1 else None
    no_image_options = Preprocessing(image=preprocessing.image, shapes=preprocessing.shapes)
    if not image and preprocessing != no_image_options:
        raise ModelError("the options for images need one input of [N,3,H,W] or [N,H,W,3]")

    network.ir_version = int(np.clip(network.ir_version, *_IR_VERSIONS))
    if not any(opset.domain in ("", "ai.onnx") for opset in network.opset_import):
        network.opset_import.add(domain="", version=13)
    onnx.compose.add_prefix(network, _INNER, inplace=True)

    front = Graph(prefix="in/")
    # TensorRT allows uint8 only in inputs and outputs, so inside the graph we use floats if we can.
    as_floats = [
        s.dtype == "uint8" and takes_any_type(network.graph, _INNER + s.name) for s in in_specs
    ]
    inputs = tuple(
        _add_image_input(front, spec, preprocessing, as_float)
        if spec is image
        else _add_input(front, spec, as_float)
        for spec, as_float in zip(in_specs, as_floats, strict=True)
    )
    if len({spec.name for spec in (*inputs, *out_specs)}) < len(inputs) + len(out_specs):
        raise ModelError("an input and an output have the same name; an image is named pixels")
    front.wrap(network, inputs, ())
    network.graph.output.extend(onnx.ValueInfoProto(name=_INNER + spec.name) for spec in out_specs)

    # Graphs often declare their outputs loosely or wrongly, so run the graph to learn their shapes.
    samples = synthetic_samples(inputs, 3)
    run = runtime.load(_serialized(network))
    results = [run(item) for item in samples.one_by_one()]
    alone = {spec.name: [result[_INNER + spec.name] for result in results] for spec in out_specs}
    outputs = tuple(_output_spec(spec, alone[spec.name], bool(image)) for spec in out_specs)
    is_batched = _supports_batching(run, samples, outputs, alone)
    if not is_batched:
        _log.warning("%s takes one item at a time; export it with a free batch axis", name)
        max_batch_size = 1
    back = Graph(prefix="out/")
    for spec in outputs:
        is_cast_last = spec.dtype == "uint8" and drop_final_cast(network.graph, _INNER + spec.name)
        x = _INNER + spec.name
        if alone[spec.name][0].ndim < 2:
            x = back.reshape(x, -1, 1)
        if not is_batched:
            x = _with_free_batch_axis(back, x, inputs[0], spec)
        if is_cast_last:
            back.cast(x, np.uint8, name=spec.name)
        else:
            back.op("Identity", x, name=spec.name)
    back.wrap(network, inputs, outputs)

    graph = _serialized(network)
    runtime.answers(graph, samples[:1])  # The finished graph must run too.
    path = store.write(graph, ".onnx")
    batch = max_batch_size or (IMAGE_BATCH if image else ROW_BATCH)
    return Model(ModelId(name, 0, path.stem), path, inputs, outputs, batch)


def _spec(value: onnx.ValueInfoProto, needs_shape: bool = True) -> TensorSpec:
    tensor = value.type.tensor_type
    if not tensor.elem_type:
        raise ModelError(
            f"{value.name} is no tensor; with skl2onnx, pass options={{'zipmap': False}}"
        )
    dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    if dtype.kind not in "biuf":
        raise ModelError(f"{value.name} holds no plain numbers; leave text to a Python step")
    if needs_shape and not tensor.shape.dim:
        raise ModelError(f"the input {value.name} has no batch axis")
    shape = tuple(dim.dim_value if dim.dim_value > 0 else -1 for dim in tensor.shape.dim[1:])
    return TensorSpec(value.name, dtype.name, shape)


def _channel_axis(spec: TensorSpec) -> int | None:
    if len(spec.shape) != 3 or not (spec.dtype == "uint8" or spec.dtype.startswith("float")):
        return None
    return next((axis for n in (3, 1) for axis in (0, 2) if spec.shape[axis] == n), None)


def _add_input(graph: Graph, spec: TensorSpec, as_float: bool) -> TensorSpec:
    if -1 in spec.shape:
        raise ModelError(f"the input {spec} has a free axis; fix it with --shape {spec.name}=AxB")
    x = graph.cast(spec.name, np.float32) if as_float else spec.name
    graph.op("Identity", x if spec.shape else graph.reshape(x, -1), name=_INNER + spec.name)
    return replace(spec, shape=spec.shape or (1,))


def _add_image_input(
    graph: Graph, spec: TensorSpec, options: Preprocessing, as_float: bool
) -> TensorSpec:
    planar = _channel_axis(spec) == 0
    channels, height, width = spec.shape if planar else (spec.shape[2], *spec.shape[:2])
    size = options.size or (width, height)
    if -1 in size:
        raise ModelError("the network takes images of any size; choose one with --size WxH")
    if width not in (-1, size[0]) or height not in (-1, size[1]):
        raise ModelError(f"the network takes images of {width}x{height}, not {size[0]}x{size[1]}")
    lengths = {len(options.mean), len(options.std)}
    if not lengths <= {1, channels} or 0 in (*options.std, options.scale):
        raise ModelError(f"mean and std need 1 or {channels} numbers, and nothing divides by 0")

    # TensorRT allows uint8 only in a network's inputs and outputs, so the cast comes first.
    x = graph.cast("pixels", np.float32)
    if channels == 1:
        x = graph.op("MatMul", x, graph.constant(np.reshape(_LUMA_WEIGHTS, (3, 1))))
    elif options.bgr:
        x = graph.op("Gather", x, graph.constant([2, 1, 0], np.int64), axis=3)
    if spec.dtype != "uint8":
        x = graph.op("Sub", x, graph.constant(np.multiply(options.mean, options.scale)))
        x = graph.op("Mul", x, graph.constant(1 / np.multiply(options.std, options.scale)))
    elif replace(options, size=None, bgr=False, shapes={}) != Preprocessing():
        raise ModelError("the network takes uint8, so it does its own normalising")
    if planar:
        x = graph.op("Transpose", x, perm=[0, 3, 1, 2])
    if as_float and channels == 1:
        x = graph.op("Floor", x)  # As a cast to uint8 would.
    graph.cast(x, np.float32 if as_float else spec.dtype, name=_INNER + spec.name)
    return TensorSpec("pixels", "uint8", (size[1], size[0], 3))


def _output_spec(spec: TensorSpec, results: list[Array], takes_image: bool) -> TensorSpec:
    shapes = {result.shape for result in results}
    shape = min(shapes) or (1,)
    if len(shapes) > 1 or shape[0] != 1 or 0 in shape:
        raise ModelError(f"the output {spec.name} has no batch axis: one item gives {min(shapes)}")
    spec = replace(spec, shape=shape[1:] or (1,))
    return replace(spec, criterion=_default_criterion(spec, takes_image))


def _with_free_batch_axis(graph: Graph, x: str, first_input: TensorSpec, spec: TensorSpec) -> str:
    """Triton's ONNX backend refuses an output whose first axis it can tell is always 1."""
    batch = graph.op("Gather", graph.op("Shape", first_input.name), graph.constant([0], np.int64))
    shape = graph.op("Concat", batch, graph.constant(spec.shape, np.int64), axis=0)
    return graph.op("Expand", x, shape)  # The optimiser would see through a Reshape.


def _default_criterion(spec: TensorSpec, takes_image: bool) -> Criterion:
    """Guess how to compare this output after a conversion. `--compare` overrides the guess."""
    if not spec.dtype.startswith("float"):
        return Criterion("error" if spec.dtype == "uint8" else "same")
    if re.search("embed|feature", spec.name, re.IGNORECASE):
        return Criterion("cosine")
    is_vector = max(spec.shape) == np.prod(spec.shape) > 1
    return Criterion("top1" if takes_image and is_vector else "error")


def _supports_batching(
    run: Callable[[Tensors], Tensors],
    samples: Samples,
    outputs: tuple[TensorSpec, ...],
    alone: Mapping[str, list[Array]],
) -> bool:
    """Whether the graph gives the same outputs for a batch as for its items one at a time."""
    try:
        answer = run(samples.tensors)
    except ModelError:
        return False
    together = {name: np.atleast_1d(answer[_INNER + name]) for name in alone}
    joined = {
        name: np.concatenate([np.atleast_1d(a) for a in each]) for name, each in alone.items()
    }
    strict = [replace(spec, criterion=Criterion("error", 1e-3)) for spec in outputs]
    return all(finding.passed for finding in gate.compare(strict, joined, together, samples.labels))


def _serialized(network: onnx.ModelProto) -> bytes:
    if sum(tensor.ByteSize() for tensor in network.graph.initializer) > _PROTOBUF_LIMIT_BYTES:
        raise ModelError("the graph is over 2 GB, which is the most that one ONNX file holds")
    return bytes(network.SerializeToString(deterministic=True))
