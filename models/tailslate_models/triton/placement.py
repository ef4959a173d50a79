"""Chooses the fastest device and backend on which a model's outputs are still accurate."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path

from tailslate_connector import ConnectorError, TritonPool
from tailslate_models.checking import gate, runtime
from tailslate_models.checking.samples import Samples, Tensors, synthetic_samples
from tailslate_models.errors import ModelError
from tailslate_models.library import ModelLibrary
from tailslate_models.model import Model
from tailslate_models.precision.automatic import cached_fp16, suits_fp16
from tailslate_models.store.remote import RemoteStore
from tailslate_models.tensorrt.engines import BUILD_TIMEOUT_S, EngineCache
from tailslate_models.tensorrt.gpu import Gpu
from tailslate_models.triton.config import Placement
from tailslate_models.triton.install import Installation
from tailslate_models.triton.server import TOLERATE_UNREADY_MODELS, TritonServer

# The shares of a replica's time to start after which it builds no engine, and tries nothing more on
# the GPU. The rest is for the check in progress, and for loading the models.
_BUILDS_SHARE, _TRIES_SHARE = 0.5, 0.7
# One build gets this share, so that a hung one leaves time for the others.
_ONE_BUILD_SHARE = 0.25
# A check runs a few dozen items, which takes a GPU seconds.
_CHECK_TIMEOUT_S = 120

_log = logging.getLogger("tailslate_models")


class PlacementChooser:
    """Chooses each model's `Placement`: the fastest that passes the accuracy check.

    With a `gpu`, it tries TensorRT and then ONNX Runtime there, or FIL for a tree model. With
    `fp16`, it tries each of them in FP16 first, for the catalog's own versions of image models.
    Each try runs on a temporary Triton, so that the check covers exactly what will be served. The
    fallback is the placement `cpu`. With `expect_gpu`, having no GPU counts as a fallback too.
    """

    def __init__(
        self,
        cache_dir: Path,
        gpu: Gpu | None,
        *,
        cpu: Placement | None = None,
        tensorrt: bool = True,
        fp16: bool = False,
        expect_gpu: bool = False,
        remote: RemoteStore | None = None,
    ) -> None:
        self._cache_dir = cache_dir
        self._on_cpu = cpu or Placement()
        self._on_gpu = replace(self._on_cpu, gpu=True)
        self._engines = gpu and EngineCache(cache_dir, gpu, remote)
        self._tensorrt, self._fp16, self._expect_gpu = tensorrt, fp16, expect_gpu
        self._one_build_s, self._builds_end, self._tries_end = BUILD_TIMEOUT_S, inf, inf

    @contextmanager
    def within(self, startup_s: float) -> Iterator[None]:
        """Settle for slower placements, rather than keep a replica from starting in this time."""
        now = time.monotonic()
        self._one_build_s = _ONE_BUILD_SHARE * startup_s
        self._builds_end = now + _BUILDS_SHARE * startup_s
        self._tries_end = now + _TRIES_SHARE * startup_s
        try:
            yield
        finally:
            self._one_build_s, self._builds_end, self._tries_end = BUILD_TIMEOUT_S, inf, inf

    def __call__(self, model: Model, installation: Installation) -> Placement:
        if model.kind != "onnx":
            return self._on_cpu
        label = f"{model.id.name} v{model.id.version} ({model.precision})"
        placement, reasons = self._on_cpu, []
        for name, attempt in self._attempts(model, installation):
            try:
                if time.monotonic() > self._tries_end:
                    raise ModelError("no time is left to try it; raise startup_s")
                placement = attempt()
                break
            except ModelError as error:
                _log.warning("%s: not using %s: %s", label, name, error)
                reasons.append(f"not using {name}: {' '.join(str(error).split())}")
        if self._expect_gpu and not self._engines:
            _log.warning("%s: the replica finds no GPU", label)
            reasons.append("the replica finds no GPU")
        _log.info("%s: %s", label, placement)
        return replace(placement, fallback="\n".join(reasons) or None)

    def engine(self, model: Model, installation: Installation) -> Placement:
        """The placement on TensorRT. Raises `ModelError` unless the engine builds and passes."""
        return self._with_engine(model, installation, fp16=False)

    def _attempts(
        self, model: Model, installation: Installation
    ) -> Iterator[tuple[str, Callable[[], Placement]]]:
        if not self._engines:
            return
        ways = {"TensorRT": self._with_engine} if self._tensorrt and not model.trees else {}
        ways["FIL" if model.trees else "ONNX on the GPU"] = self._without_engine
        for name, way in ways.items():
            if self._fp16 and suits_fp16(model):
                yield f"{name} in fp16", partial(way, model, installation, fp16=True)
            yield name, partial(way, model, installation, fp16=False)

    def _with_engine(self, model: Model, installation: Installation, fp16: bool) -> Placement:
        if not self._engines:
            raise ModelError("an engine is built on the GPU that runs it, and there is none here")
        _require_backend(installation, "tensorrt")
        converted = cached_fp16(model, self._cache_dir) if fp16 else None
        timeout_s = min(self._one_build_s, self._builds_end - time.monotonic())
        engine = self._engines.get(converted or model, timeout_s)
        placement = self._checked(model, replace(self._on_gpu, engine=engine, converted=converted))
        self._engines.share(engine)
        return placement

    def _without_engine(self, model: Model, installation: Installation, fp16: bool) -> Placement:
        _require_backend(installation, "fil" if model.trees else "onnxruntime")
        converted = cached_fp16(model, self._cache_dir) if fp16 else None
        placement = replace(self._on_gpu, fil=bool(model.trees), converted=converted)
        return self._checked(model, placement)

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
        async with TritonPool([address], deadline_s=_CHECK_TIMEOUT_S) as pool:
            return await pool.infer(model.id.served_name, tensors)
    except ConnectorError as error:
        raise ModelError(f"it fails on Triton: {error}") from error
