"""Writes models for someone else's Triton: a repository, or SageMaker's archive of one."""

import json
import shutil
import tarfile
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.store.remote import RemoteStore
from tailslate_models.triton.config import Placement
from tailslate_models.triton.repository import write_model

Target = Literal["cpu", "gpu", "sagemaker", "sagemaker-gpu"]


def package(
    destination: Path | RemoteStore,
    models: Sequence[Model],
    target: Target,
    build_engine: Callable[[Model], Placement] | None = None,
) -> dict[str, str]:
    """Write the package, and return the environment variables that the server needs.

    On GPUs, tree models run on FIL. Others run on ONNX Runtime, or on TensorRT with `build_engine`.
    """
    gpu, sagemaker = target.endswith("gpu"), target.startswith("sagemaker")
    if build_engine and not gpu:
        raise ModelError(f"the target {target} has no GPU for a TensorRT engine")
    if sagemaker and len(models) != 1:
        raise ModelError("a SageMaker endpoint serves one model or ensemble; name it")

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for part in (part for model in models for part in model.parts()):
            if build_engine and part.kind == "onnx" and not part.trees:
                write_model(folder, part, build_engine(part))
            else:
                write_model(folder, part, Placement(gpu=gpu, fil=gpu))
        environment = _archive_for_sagemaker(folder, models[0]) if sagemaker else {}
        _deliver(folder, destination)
    return environment


def _archive_for_sagemaker(folder: Path, model: Model) -> dict[str, str]:
    """Replace the repository in `folder` with its archive and its environment variables."""
    model_folders = sorted(folder.iterdir())
    # Weights hardly compress, so the quickest level is as good as any.
    with tarfile.open(folder / "model.tar.gz", "w:gz", compresslevel=1) as archive:
        for model_folder in model_folders:
            archive.add(model_folder, model_folder.name)
            shutil.rmtree(model_folder)
    environment = {
        "SAGEMAKER_TRITON_DEFAULT_MODEL_NAME": model.id.served_name,
        # By default, the container logs each request at length.
        "SAGEMAKER_TRITON_LOG_VERBOSE": "false",
    }
    (folder / "environment.json").write_text(json.dumps(environment, indent=2) + "\n")
    return environment


def _deliver(folder: Path, destination: Path | RemoteStore) -> None:
    files = [path for path in folder.rglob("*") if path.is_file()]
    # Configs go last, so that a polling Triton never finds a model whose files are missing.
    for file in sorted(files, key=lambda path: path.name == "config.pbtxt"):
        key = file.relative_to(folder).as_posix()
        if not isinstance(destination, Path):
            destination.put(key, file.read_bytes())
            continue
        try:
            (destination / key).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, destination / key)
        except OSError as error:
            raise ModelError(f"cannot write to {destination}: {error.strerror}") from error
