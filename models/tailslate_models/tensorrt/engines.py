"""The cache of engines.

engines/KEY.plan    KEY has the graph's hash, its precision, TensorRT's version, the compute
                    capability, and a hash of the shapes that the engine takes
engines/KEY.seal    a hash of the key and the plan together, without which the plan is not used
"""

import hashlib
import json
import logging
import re
import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.store.remote import RemoteStore
from tailslate_models.tensorrt.gpu import Gpu
from tailslate_models.triton.config import Engine

# The first in which a strongly typed network does all that weak typing did.
_OLDEST_TENSORRT = (10, 12)
# Builds take minutes. One that takes longer has hung, and a replica is waiting for it.
_BUILD_TIMEOUT_S = 3600
_BUILDER = Path(__file__).with_name("builder.py")

_log = logging.getLogger("tailslate_models")


class Engines:
    """The engines for one GPU. Those on the `remote` were built by other machines."""

    def __init__(self, cache_dir: Path, gpu: Gpu, remote: RemoteStore | None = None) -> None:
        self._folder = cache_dir / "engines"
        self._gpu = gpu
        self._remote_store = remote

    def get(self, model: Model) -> Engine:
        """From the cache, from the remote, or else newly built."""
        shapes = json.dumps(profile(model))
        key = "-".join(
            [
                model.id.sha256,
                model.precision,
                f"trt{self._version}",
                f"sm{self._gpu.capability.replace('.', '')}",
                hashlib.sha256(shapes.encode()).hexdigest()[:8],
            ]
        )
        plan = self._folder / f"{key}.plan"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / "lock"):
                if not (_is_sealed(plan) or self._download(plan)):
                    _log.info("%s: building an engine for %s", model.id.name, self._gpu.name)
                    with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                        _run_builder(str(model.path), f"{scratch}/plan", shapes)
                        Path(scratch, "plan").replace(plan)
                    plan.with_suffix(".seal").write_bytes(_seal(plan))
        except OSError as error:
            raise ModelError(f"cannot keep the engine: {error}") from error
        return Engine(plan, self._gpu.capability)

    def share(self, engine: Engine) -> None:
        """Offer an engine that has passed its check to the other replicas."""
        files = (engine.path, engine.path.with_suffix(".seal"))
        try:
            if (
                self._remote_store
                and f"engines/{files[1].name}" not in self._remote_store.listing()
            ):
                for file in files:
                    self._remote_store.put(f"engines/{file.name}", file.read_bytes())
        except ModelError as error:
            _log.warning("cannot share the engine: %s", error)

    def _download(self, plan: Path) -> bool:
        files = (plan, plan.with_suffix(".seal"))
        try:
            if self._remote_store and f"engines/{files[1].name}" in self._remote_store.listing():
                for file in files:
                    file.write_bytes(self._remote_store.get(f"engines/{file.name}"))
        except ModelError as error:
            _log.warning("cannot fetch the engine: %s", error)
        return _is_sealed(plan)

    @cached_property
    def _version(self) -> str:
        version = _run_builder().strip()
        if tuple(map(int, re.findall(r"\d+", version))) < _OLDEST_TENSORRT:
            raise ModelError(f"TensorRT {version} is too old: 10.12 or later is needed")
        return version


def profile(model: Model) -> dict[str, list[list[int]]]:
    """The smallest, usual and largest shape of each input, with the batch axis."""
    shapes = {}
    for spec in model.inputs:
        smallest, largest = spec.shape_range or (spec.shape, spec.shape)
        if -1 in largest:
            raise ModelError(f"the input {spec} has an axis of unknown range")
        batch = model.max_batch_size
        shapes[spec.name] = [[1, *smallest], [batch, *spec.usual_shape], [batch, *largest]]
    return shapes


def _seal(plan: Path) -> bytes:
    with plan.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(plan.name.encode()))
    return digest.hexdigest().encode()


def _is_sealed(plan: Path) -> bool:
    seal = plan.with_suffix(".seal")
    return plan.exists() and seal.exists() and seal.read_bytes() == _seal(plan)


def _run_builder(*arguments: str) -> str:
    command = [sys.executable, "-P", str(_BUILDER), *arguments]
    try:
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=_BUILD_TIMEOUT_S
        )
    except subprocess.TimeoutExpired:
        raise ModelError(f"TensorRT had not finished after {_BUILD_TIMEOUT_S} s") from None
    if "No module named 'tensorrt'" in result.stderr:
        raise ModelError("the tensorrt package is not installed")
    if result.returncode:
        lines = (result.stdout + result.stderr).strip().splitlines()
        raise ModelError(
            f"TensorRT failed: {lines[-1] if lines else f'status {result.returncode}'}"
        )
    return result.stdout
