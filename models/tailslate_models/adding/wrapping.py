"""Gives a user's ONNX graph the edges that Tailslate's models have.

Each tensor gets a batch axis and at least one more, as Triton needs. An image comes in as `pixels`,
uint8 RGB, and is normalised inside the graph.
"""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import onnx

from tailslate_models.checking import gate, runtime
from tailslate_models.checking.samples import Array, Samples, made_up
from tailslate_models.errors import ModelError
from tailslate_models.model import Criterion, Model, ModelId, TensorSpec
from tailslate_models.onnx.graph import Graph
from tailslate_models.store.folder import ModelStore

# Frames are large and slow, and rows small and quick.
IMAGE_BATCH, ROW_BATCH = 8, 256
# From 4 on, weights need not be inputs. ONNX Runtime lags behind the newest, which add only types.
_IR_VERSIONS = (4, 10)
_PROTOBUF_LIMIT_BYTES = 2**31 - 1
_INNER = "net/"
_LUMA = [0.299, 0.587, 0.114]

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
    """Rewrite `network` in place, see that it runs, and keep it in the store."""
    weights = {tensor.name for tensor in network.graph.initializer}
    takes = [_spec(value) for value in network.graph.input if value.name not in weights]
    gives = [_spec(value, ranked=False) for value in network.graph.output]
    if unknown := preprocessing.shapes.keys() - {spec.name for spec in takes}:
        raise ModelError(f"no input is named {min(unknown)}; there are {[s.name for s in takes]}")
    if not takes:
        raise ModelError("the graph has no input")
    takes = [replace(s, shape=preprocessing.shapes.get(s.name, s.shape)) for s in takes]
    images = [spec for spec in takes if preprocessing.image and _channel_axis(spec) is not None]
    image = images[0] if len(images) == 1 else None
    if not image and preprocessing != Preprocessing(
        image=preprocessing.image, shapes=preprocessing.shapes
    ):
        raise ModelError("the options for images need one input of [N,3,H,W] or [N,H,W,3]")

    network.ir_version = int(np.clip(network.ir_version, *_IR_VERSIONS))
    if not any(opset.domain in ("", "ai.onnx") for opset in network.opset_import):
        network.opset_import.add(domain="", version=13)
    onnx.compose.add_prefix(network, _INNER, inplace=True)

    front = Graph(prefix="in/")
    inputs = tuple(
        _image_input(front, spec, preprocessing) if spec is image else _input(front, spec)
        for spec in takes
    )
    if len({spec.name for spec in (*inputs, *gives)}) < len(inputs) + len(gives):
        raise ModelError("an input and an output have the same name; an image is named pixels")
    front.around(network, inputs, ())
    network.graph.output.extend(onnx.ValueInfoProto(name=_INNER + spec.name) for spec in gives)

    # Graphs often declare their outputs loosely or wrongly, so we go by what comes out.
    samples = made_up(inputs, 3)
    run = runtime.load(_serialized(network))
    answers = [run(item) for item in samples.batches(1)]
    back = Graph(prefix="out/")
    outputs = tuple(
        _output(back, spec, [answer[_INNER + spec.name] for answer in answers], bool(image))
        for spec in gives
    )
    back.around(network, inputs, outputs)

    with store.scratch() as scratch:
        (draft := scratch / "model.onnx").write_bytes(graph := _serialized(network))
        if not _batches(graph, samples, outputs):
            _log.warning("%s takes one item at a time; export it with a free batch axis", name)
            max_batch_size = 1
        path = store.keep(draft)
    batch = max_batch_size or (IMAGE_BATCH if image else ROW_BATCH)
    return Model(ModelId(name, 0, path.stem), path, inputs, outputs, batch)


def _spec(value: onnx.ValueInfoProto, ranked: bool = True) -> TensorSpec:
    tensor = value.type.tensor_type
    if not tensor.elem_type:
        raise ModelError(
            f"{value.name} is no tensor; with skl2onnx, pass options={{'zipmap': False}}"
        )
    dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    if dtype.kind not in "biuf":
        raise ModelError(f"{value.name} holds no plain numbers; leave text to a Python step")
    if ranked and not tensor.shape.dim:
        raise ModelError(f"the input {value.name} has no batch axis")
    shape = tuple(dim.dim_value if dim.dim_value > 0 else -1 for dim in tensor.shape.dim[1:])
    return TensorSpec(value.name, dtype.name, shape)


def _channel_axis(spec: TensorSpec) -> int | None:
    if len(spec.shape) != 3 or not (spec.dtype == "uint8" or spec.dtype.startswith("float")):
        return None
    return next((axis for n in (3, 1) for axis in (0, 2) if spec.shape[axis] == n), None)


def _input(graph: Graph, spec: TensorSpec) -> TensorSpec:
    if -1 in spec.shape:
        raise ModelError(f"the input {spec} has a free axis; fix it with --shape {spec.name}=AxB")
    x = spec.name if spec.shape else graph.reshape(spec.name, -1)
    graph.op("Identity", x, name=_INNER + spec.name)
    return replace(spec, shape=spec.shape or (1,))


def _image_input(graph: Graph, spec: TensorSpec, how: Preprocessing) -> TensorSpec:
    planar = _channel_axis(spec) == 0
    channels, height, width = spec.shape if planar else (spec.shape[2], *spec.shape[:2])
    size = how.size or (width, height)
    if -1 in size:
        raise ModelError("the network takes images of any size; choose one with --size WxH")
    if width not in (-1, size[0]) or height not in (-1, size[1]):
        raise ModelError(f"the network takes images of {width}x{height}, not {size[0]}x{size[1]}")
    if not {len(how.mean), len(how.std)} <= {1, channels} or 0 in (*how.std, how.scale):
        raise ModelError(f"mean and std need 1 or {channels} numbers, and nothing divides by 0")

    # TensorRT allows uint8 only at a network's edges, so the cast comes first.
    x = graph.cast("pixels", np.float32)
    if channels == 1:
        x = graph.op("MatMul", x, graph.constant(np.reshape(_LUMA, (3, 1))))
    elif how.bgr:
        x = graph.op("Gather", x, graph.constant([2, 1, 0], np.int64), axis=3)
    if spec.dtype != "uint8":
        x = graph.op("Sub", x, graph.constant(np.multiply(how.mean, how.scale)))
        x = graph.op("Mul", x, graph.constant(1 / np.multiply(how.std, how.scale)))
    elif replace(how, size=None, bgr=False, shapes={}) != Preprocessing():
        raise ModelError("the network takes uint8, so it does its own normalising")
    if planar:
        x = graph.op("Transpose", x, perm=[0, 3, 1, 2])
    graph.cast(x, spec.dtype, name=_INNER + spec.name)
    return TensorSpec("pixels", "uint8", (size[1], size[0], 3))


def _output(graph: Graph, spec: TensorSpec, answers: list[Array], of_image: bool) -> TensorSpec:
    shapes = {answer.shape for answer in answers}
    shape = min(shapes) or (1,)
    if len(shapes) > 1 or shape[0] != 1 or 0 in shape:
        raise ModelError(f"the output {spec.name} has no batch axis: one item gives {min(shapes)}")
    x = _INNER + spec.name
    graph.op("Identity", x if shape[1:] else graph.reshape(x, -1, 1), name=spec.name)
    spec = replace(spec, shape=shape[1:] or (1,))
    return replace(spec, criterion=_criterion(spec, of_image))


def _criterion(spec: TensorSpec, of_image: bool) -> Criterion:
    """A guess at what matters in an output. The user can overrule it."""
    if not spec.dtype.startswith("float"):
        return Criterion("error" if spec.dtype == "uint8" else "same")
    if re.search("embed|feature", spec.name, re.IGNORECASE):
        return Criterion("cosine")
    is_vector = max(spec.shape) == np.prod(spec.shape) > 1
    return Criterion("top1" if of_image and is_vector else "error")


def _batches(graph: bytes, samples: Samples, outputs: tuple[TensorSpec, ...]) -> bool:
    """Whether items get the same answers together as alone."""
    alone = runtime.answers(graph, samples)
    try:
        together = runtime.load(graph)(samples.tensors)
    except ModelError:
        return False
    strict = [replace(spec, criterion=Criterion("error", 1e-3)) for spec in outputs]
    return all(finding.passed for finding in gate.compare(strict, alone, together, samples.labels))


def _serialized(network: onnx.ModelProto) -> bytes:
    if sum(tensor.ByteSize() for tensor in network.graph.initializer) > _PROTOBUF_LIMIT_BYTES:
        raise ModelError("the graph is over 2 GB, which is the most that one ONNX file holds")
    return bytes(network.SerializeToString(deterministic=True))
