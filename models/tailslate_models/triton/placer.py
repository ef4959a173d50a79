"""Finds the fastest way in which this machine serves a model and still gets its answers right."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tailslate_models.checking import gate, runtime
from tailslate_models.checking.samples import Array, Samples, Tensors, join, made_up
from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.store.remote import RemoteStore
from tailslate_models.tensorrt.engines import Engines
from tailslate_models.tensorrt.gpu import Gpu
from tailslate_models.triton.config import Placement
from tailslate_models.triton.install import Installation
from tailslate_models.triton.repository import write_model
from tailslate_models.triton.server import TritonServer

# The first inference on a GPU may compile kernels.
_REQUEST_TIMEOUT_S = 300

_log = logging.getLogger("tailslate_models")


class Placer:
    """Tries TensorRT (or FIL, for trees), then ONNX on the GPU, and ends with ONNX on the CPU.

    A way is tried on a Triton of its own, so what is checked is just what will be served.
    """

    def __init__(
        self,
        cache_dir: Path,
        gpu: Gpu | None,
        *,
        cpu: Placement | None = None,
        tensorrt: bool = True,
        remote: RemoteStore | None = None,
    ) -> None:
        self._cache_dir = cache_dir
        self._cpu = cpu or Placement()
        self._gpu = replace(self._cpu, gpu=True)
        self._engines = gpu and Engines(cache_dir, gpu, remote)
        self._tensorrt = tensorrt

    def __call__(self, model: Model, installation: Installation) -> Placement:
        if model.kind != "onnx":
            return self._cpu
        label = f"{model.id.name} v{model.id.version} ({model.precision})"
        ways = {"TensorRT": self.engine} if self._tensorrt else {}
        ways = {"FIL": self._fil} if model.trees else ways | {"ONNX on the GPU": self._onnx}
        placement = self._cpu
        for name, way in ways.items() if self._engines else ():
            try:
                placement = way(model, installation)
                break
            except ModelError as error:
                _log.warning("%s: not using %s: %s", label, name, error)
        _log.info("%s: %s", label, placement)
        return placement

    def engine(self, model: Model, installation: Installation) -> Placement:
        """The model's engine, once it has passed the gate on this GPU."""
        if not self._engines:
            raise ModelError("an engine is built on the GPU that runs it, and there is none here")
        _need(installation, "tensorrt")
        engine = self._engines.get(model)
        placement = self._proven(model, replace(self._gpu, engine=engine))
        self._engines.share(engine)
        return placement

    def _fil(self, model: Model, installation: Installation) -> Placement:
        _need(installation, "fil")
        return self._proven(model, replace(self._gpu, fil=True))

    def _onnx(self, model: Model, installation: Installation) -> Placement:
        _need(installation, "onnxruntime")
        return self._proven(model, self._gpu)

    def _proven(self, model: Model, placement: Placement) -> Placement:
        findings = check_served(model, placement, self._cache_dir)
        if failed := [str(finding) for finding in findings if not finding.passed]:
            raise ModelError(f"it fails the check: {'; '.join(failed)}")
        return placement


def check_served(model: Model, placement: Placement, cache_dir: Path) -> list[gate.Finding]:
    """Compare Triton's answers with those of the original graph on the CPU."""
    samples = Samples.load(model.samples) if model.samples else made_up(model.inputs)
    with serving({model: placement}, cache_dir) as triton:
        batches = samples.batches(model.max_batch_size)
        answers = join(_infer(triton.address, model, batch) for batch in batches)
    expected = runtime.answers(model.original or model.path, samples)
    return gate.compare(model.outputs, expected, answers, samples.labels)


@contextmanager
def serving(placements: Mapping[Model, Placement], cache_dir: Path) -> Iterator[TritonServer]:
    """A Triton on loopback with only these models."""

    def fill(repository: Path, installation: Installation) -> None:
        for part, placement in placements.items():
            write_model(repository, part, placement, link=True)

    flags = ["--exit-on-error=false", "--strict-readiness=false"]
    with TritonServer(fill, cache_dir=cache_dir, flags=flags) as triton:
        states = triton.states()
        for part in placements:
            if (state := states.get(part.id.served_name, triton.log_tail())) != "READY":
                raise ModelError(f"Triton cannot load {part.id.name}: {state}")
        yield triton


def _need(installation: Installation, backend: str) -> None:
    if not installation.has_backend(backend):
        raise ModelError(f"this Triton has no {backend} backend for GPUs; NVIDIA's image has")


def _infer(address: str, model: Model, batch: Tensors) -> dict[str, Array]:
    from tritonclient.grpc import InferenceServerClient, InferInput
    from tritonclient.utils import InferenceServerException, np_to_triton_dtype

    inputs = [
        InferInput(name, array.shape, np_to_triton_dtype(array.dtype)).set_data_from_numpy(array)
        for name, array in batch.items()
    ]
    options = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]
    try:
        with InferenceServerClient(address, channel_args=options) as client:
            result = client.infer(model.id.served_name, inputs, client_timeout=_REQUEST_TIMEOUT_S)
    except InferenceServerException as error:
        raise ModelError(f"it fails on Triton: {error.message()}") from error
    return {spec.name: result.as_numpy(spec.name) for spec in model.outputs}
