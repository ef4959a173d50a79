"""The cache of TensorRT engines. A "plan" is TensorRT's name for an engine's file.

engines/KEY.plan    KEY has the graph's hash, its precision, TensorRT's version, the compute
                    capability, and a hash of the shapes that the engine takes
engines/KEY.seal    a checksum of the key and the plan together; a plan is used only if it matches
engines/KEY.log     all that TensorRT printed, if the build failed
"""

import hashlib
import json
import logging
import re
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.store.remote import RemoteStore
from tailslate_models.tensorrt.gpu import Gpu

# We build strongly typed networks, which lack features in earlier versions.
_OLDEST_TENSORRT = (10, 12)
# Builds take minutes. One that takes longer than this has hung.
BUILD_TIMEOUT_S = 3600.0
_VERSION_TIMEOUT_S = 120.0
# How much of a failed build's output goes into the error. The cause is at its start.
_CAUSE_CHARACTERS = 800
_BUILDER = Path(__file__).with_name("builder.py")

_log = logging.getLogger("tailslate_models")


@dataclass(frozen=True)
class EngineFile:
    """A built engine, which runs only on GPUs of one compute capability, such as "7.5"."""

    path: Path
    capability: str


class EngineCache:
    """The engines for one GPU. Machines share the ones they build through the `remote` store."""

    def __init__(self, cache_dir: Path, gpu: Gpu, remote: RemoteStore | None = None) -> None:
        self._folder = cache_dir / "engines"
        self._gpu = gpu
        self._remote = remote

    def get(self, model: Model, timeout_s: float = BUILD_TIMEOUT_S) -> EngineFile:
        """The model's engine: from the cache, from the remote store, or else newly built."""
        shapes = json.dumps(profile(model))
        shapes_hash = hashlib.sha256(shapes.encode()).hexdigest()[:8]
        target = f"trt{self._version}-sm{self._gpu.capability.replace('.', '')}"
        key = f"{model.id.sha256}-{model.precision}-{target}-{shapes_hash}"
        plan = self._folder / f"{key}.plan"
        try:
            with FileLock(self._folder / "lock"):
                if not (_is_intact(plan) or self._download(plan)):
                    if timeout_s <= 0:
                        raise ModelError("no time is left to build an engine; raise startup_s")
                    _log.info("%s: building an engine for %s", model.id.name, self._gpu.name)
                    with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                        arguments = [str(model.path), f"{scratch}/plan", shapes]
                        _run_builder(arguments, timeout_s, plan.with_suffix(".log"))
                        Path(scratch, "plan").replace(plan)
                    plan.with_suffix(".seal").write_bytes(_checksum(plan))
        except OSError as error:
            raise ModelError(f"cannot keep the engine: {error}") from error
        return EngineFile(plan, self._gpu.capability)

    def share(self, engine: EngineFile) -> None:
        """Upload an engine that has passed its check, so that other replicas need not build it."""
        files = _remote_keys(engine.path)
        try:
            if self._remote and not files.keys() <= self._remote.listing():
                for key, file in files.items():
                    self._remote.put(key, file.read_bytes())
        except ModelError as error:
            _log.warning("cannot share the engine: %s", error)

    def _download(self, plan: Path) -> bool:
        files = _remote_keys(plan)
        try:
            if self._remote and files.keys() <= self._remote.listing():
                for key, file in files.items():
                    file.write_bytes(self._remote.get(key))
        except ModelError as error:
            _log.warning("cannot fetch the engine: %s", error)
        return _is_intact(plan)

    @cached_property
    def _version(self) -> str:
        version = _run_builder([], _VERSION_TIMEOUT_S).strip()
        if tuple(map(int, re.findall(r"\d+", version))) < _OLDEST_TENSORRT:
            raise ModelError(f"TensorRT {version} is too old: 10.12 or later is needed")
        return version


def profile(model: Model) -> dict[str, list[list[int]]]:
    """TensorRT's optimization profile: each input's smallest, usual and largest batch shape."""
    shapes = {}
    for spec in model.inputs:
        smallest, largest = spec.shape_range or (spec.shape, spec.shape)
        if -1 in largest:
            raise ModelError(f"the input {spec} has an axis of unknown range")
        batch = model.max_batch_size
        shapes[spec.name] = [[1, *smallest], [batch, *spec.usual_shape], [batch, *largest]]
    return shapes


def _remote_keys(plan: Path) -> dict[str, Path]:
    """The plan and its checksum file, by their keys in the remote store."""
    return {f"engines/{file.name}": file for file in (plan, plan.with_suffix(".seal"))}


def _checksum(plan: Path) -> bytes:
    with plan.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(plan.name.encode()))
    return digest.hexdigest().encode()


def _is_intact(plan: Path) -> bool:
    seal = plan.with_suffix(".seal")
    return plan.exists() and seal.exists() and seal.read_bytes() == _checksum(plan)


def _run_builder(arguments: list[str], timeout_s: float, log: Path | None = None) -> str:
    command = [sys.executable, "-P", "-Wignore", str(_BUILDER), *arguments]
    try:
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=timeout_s
        )
    except subprocess.TimeoutExpired:
        raise ModelError(f"TensorRT had not finished after {timeout_s:.0f} s") from None
    if "No module named 'tensorrt'" in result.stderr:
        raise ModelError("the tensorrt package is not installed")
    if not result.returncode:
        return result.stdout
    output = f"{result.stdout}\n{result.stderr}"
    cause = _cause(output) or f"status {result.returncode}"
    if log:
        log.write_text(output)
    raise ModelError(f"TensorRT failed: {cause}" + (f" (all of it is in {log})" if log else ""))


def _cause(output: str) -> str:
    """The builder's errors on one line, without its warnings or the frames of a traceback."""
    lines = [line for line in output.splitlines() if not re.match(r"\s|$|Traceback|.*\[W\]", line)]
    errors = dict.fromkeys(re.sub(r"^.*\[TRT\] \[E\] ", "", line) for line in lines)
    return textwrap.shorten("; ".join(errors), _CAUSE_CHARACTERS)
