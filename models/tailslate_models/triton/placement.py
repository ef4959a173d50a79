"""Chooses the fastest device and backend on which a model's outputs are still accurate."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tailslate_connector import ConnectorError, TritonPool
from tailslate_models.checking import gate, runtime
from tailslate_models.checking.samples import Samples, Tensors, synthetic_samples
from tailslate_models.errors import ModelError
from tailslate_models.library import ModelLibrary
from tailslate_models.model import Model
from tailslate_models.store.remote import RemoteStore
from tailslate_models.tensorrt.engines import EngineCache
from tailslate_models.tensorrt.gpu import Gpu
from tailslate_models.triton.config import Placement
from tailslate_models.triton.install import Installation
from tailslate_models.triton.server import TOLERATE_UNREADY_MODELS, TritonServer

_log = logging.getLogger("tailslate_models")


class PlacementChooser:
    """Chooses each model's `Placement`: the fastest that passes the accuracy check.

    With a `gpu`, it tries TensorRT and then ONNX Runtime there, or FIL for a tree model. Each try
    runs on a temporary Triton, so that the check covers exactly what will be served. The fallback
    is the placement `cpu`.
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
        self._on_cpu = cpu or Placement()
        self._on_gpu = replace(self._on_cpu, gpu=True)
        self._engines = gpu and EngineCache(cache_dir, gpu, remote)
        self._tensorrt = tensorrt

    def __call__(self, model: Model, installation: Installation) -> Placement:
        if model.kind != "onnx":
            return self._on_cpu
        label = f"{model.id.name} v{model.id.version} ({model.precision})"
        attempts = {"TensorRT": self.engine} if self._tensorrt and not model.trees else {}
        attempts["FIL" if model.trees else "ONNX on the GPU"] = self._without_engine
        placement = self._on_cpu
        for name, attempt in attempts.items() if self._engines else ():
            try:
                placement = attempt(model, installation)
                break
            except ModelError as error:
                _log.warning("%s: not using %s: %s", label, name, error)
        _log.info("%s: %s", label, placement)
        return placement

    def engine(self, model: Model, installation: Installation) -> Placement:
        """The placement on TensorRT. Raises `ModelError` unless the engine builds and passes."""
        if not self._engines:
            raise ModelError("an engine is built on the GPU that runs it, and there is none here")
        _require_backend(installation, "tensorrt")
        engine = self._engines.get(model)
        placement = self._checked(model, replace(self._on_gpu, engine=engine))
        self._engines.share(engine)
        return placement

    def _without_engine(self, model: Model, installation: Installation) -> Placement:
        _require_backend(installation, "fil" if model.trees else "onnxruntime")
        return self._checked(model, replace(self._on_gpu, fil=bool(model.trees)))

    def _checked(self, model: Model, placement: Placement) -> Placement:
        findings = check_served(model, placement, self._cache_dir)
        if failed := [str(finding) for finding in findings if not finding.passed]:
            raise ModelError(f"it fails the check: {'; '.join(failed)}")
        return placement


def check_served(model: Model, placement: Placement, cache_dir: Path) -> list[gate.Finding]:
    """Compare Triton's outputs with those of the original graph on the CPU."""
    samples = Samples.load(model.samples) if model.samples else synthetic_samples(model.inputs)
    with serving({model: placement}, cache_dir) as triton:
        answers = asyncio.run(_infer(triton.address, model, samples.tensors))
    expected = runtime.answers(model.original or model.path, samples)
    return gate.compare(model.outputs, expected, answers, samples.labels)


def serving(placements: Mapping[Model, Placement], cache_dir: Path) -> TritonServer:
    """A temporary Triton on loopback, with only these models. Start it with `with`."""
    library, flags = ModelLibrary(cache_dir), TOLERATE_UNREADY_MODELS
    return TritonServer(library, placements, lambda model, _: placements[model], flags=flags)


def _require_backend(installation: Installation, backend: str) -> None:
    if not installation.has_backend(backend):
        raise ModelError(f"this Triton has no {backend} backend for GPUs; NVIDIA's image has")


async def _infer(address: str, model: Model, tensors: Tensors) -> Tensors:
    try:
        async with TritonPool([address]) as pool:
            return await pool.infer(model.id.served_name, tensors)
    except ConnectorError as error:
        raise ModelError(f"it fails on Triton: {error}") from error
