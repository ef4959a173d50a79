"""Writes models for someone else's Triton: a repository, or SageMaker's archive of one."""

import json
import shutil
import tarfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.triton.config import Placement
from tailslate_models.triton.repository import write_model

Target = Literal["cpu", "gpu", "sagemaker", "sagemaker-gpu"]


def package(
    folder: Path,
    models: Sequence[Model],
    target: Target,
    engine: Callable[[Model], Placement] | None = None,
) -> dict[str, str]:
    """Fill the empty `folder`, and return the variables that the server must be given.

    On GPUs, trees get FIL. Networks get ONNX Runtime, or whatever `engine` makes for them.
    """
    gpu, sagemaker = target.endswith("gpu"), target.startswith("sagemaker")
    if engine and not gpu:
        raise ModelError(f"the target {target} has no GPU for a TensorRT engine")
    if sagemaker and len(models) != 1:
        raise ModelError("a SageMaker endpoint serves one model or ensemble; name it")

    repository = folder / "repository" if sagemaker else folder
    for part in (part for model in models for part in model.parts()):
        if engine and part.kind == "onnx" and not part.trees:
            write_model(repository, part, engine(part))
        else:
            write_model(repository, part, Placement(gpu=gpu, fil=gpu))
    if not sagemaker:
        return {}

    # Weights hardly compress, so the quickest level is as good as any.
    with tarfile.open(folder / "model.tar.gz", "w:gz", compresslevel=1) as archive:
        for model_folder in sorted(repository.iterdir()):
            archive.add(model_folder, model_folder.name)
    shutil.rmtree(repository)
    environment = {
        "SAGEMAKER_TRITON_DEFAULT_MODEL_NAME": models[0].id.served_name,
        # The container's default logs each request at length.
        "SAGEMAKER_TRITON_LOG_VERBOSE": "false",
    }
    (folder / "environment.json").write_text(json.dumps(environment, indent=2) + "\n")
    return environment
