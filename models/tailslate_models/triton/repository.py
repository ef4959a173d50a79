"""Writes a Triton model repository."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from tailslate_models.errors import ModelError
from tailslate_models.model import Model, TensorSpec

# Lets requests that were sent together run together, and is small beside any inference.
_MAX_QUEUE_DELAY_US = 2_000


def write_repository(
    folder: Path, models: Iterable[Model], *, instances: int = 1, threads: int | None = None
) -> None:
    """Put each model in `folder` under its served name, to run on CPUs.

    A model gets `instances` processes of `threads` threads each; None means one for each core.
    """
    if instances < 1:
        raise ModelError(f"instances must be at least 1, not {instances}")
    if threads is not None and threads < 1:
        raise ModelError(f"threads must be at least 1, not {threads}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for model in models:
            version = folder / model.id.served_name / "1"
            version.mkdir(parents=True, exist_ok=True)
            _link_or_copy(model.path, version / "model.onnx")
            shutil.copyfile(Path(__file__).with_name("backend.py"), version / "model.py")
            (version.parent / "config.pbtxt").write_text(_config(model, instances, threads))
    except OSError as error:
        raise ModelError(f"cannot write the model repository: {error}") from error


def _link_or_copy(source: Path, target: Path) -> None:
    if target.exists() and target.samefile(source):
        return
    target.unlink(missing_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)


def _config(model: Model, instances: int, threads: int | None) -> str:
    from tritonclient.grpc.model_config_pb2 import ModelConfig

    config = ModelConfig(
        name=model.id.served_name,
        backend="python",
        max_batch_size=model.max_batch_size,
        input=[{"name": spec.name, **_layout(spec, spec.shape)} for spec in model.inputs],
        output=[{"name": spec.name, **_layout(spec, spec.shape)} for spec in model.outputs],
        dynamic_batching={"max_queue_delay_microseconds": _MAX_QUEUE_DELAY_US},
        instance_group=[{"kind": "KIND_CPU", "count": instances}],
        parameters={"threads": {"string_value": str(threads or 0)}},
    )
    shapes = {spec: spec.warmup_shape or spec.shape for spec in model.inputs}
    if all(-1 not in shape for shape in shapes.values()):
        inputs = {s.name: {"zero_data": True, **_layout(s, shape)} for s, shape in shapes.items()}
        config.model_warmup.add(name="zeros", batch_size=1, inputs=inputs)
    return str(config)


def _layout(spec: TensorSpec, shape: tuple[int, ...]) -> dict[str, object]:
    return {"data_type": f"TYPE_{spec.dtype.replace('float', 'fp').upper()}", "dims": shape}
