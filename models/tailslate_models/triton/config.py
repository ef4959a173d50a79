"""A model's config.pbtxt, for wherever it is to run."""

from dataclasses import dataclass
from pathlib import Path

from tailslate_models.model import Model, TensorSpec

# Lets requests that were sent together run together, and is small beside any inference.
_MAX_QUEUE_DELAY_US = 2_000
_FIL_FILES = {"xgboost_json": "xgboost.json", "lightgbm": "model.txt"}

BACKEND = Path(__file__).with_name("backend.py")


@dataclass(frozen=True)
class Engine:
    """A TensorRT plan, which runs only on GPUs of one compute capability, such as "7.5"."""

    path: Path
    capability: str


@dataclass(frozen=True)
class Placement:
    """What runs a model. On a GPU that is the engine if there is one, FIL, or else ONNX Runtime.

    `instances` is for models that have not been tuned. No `threads` means a share of the cores.
    """

    gpu: bool = False
    engine: Engine | None = None
    fil: bool = False
    instances: int = 1
    threads: int | None = None

    def __str__(self) -> str:
        runtime = "TensorRT" if self.engine else "FIL" if self.fil else "ONNX"
        return f"{runtime} on the {'GPU' if self.gpu else 'CPU'}"


def layout(model: Model, placement: Placement, name: str) -> tuple[str, dict[str, Path]]:
    """The text of the config, and the files of the version folder by their names there."""
    from tritonclient.grpc.model_config_pb2 import ModelConfig

    config = ModelConfig(
        name=name,
        max_batch_size=model.max_batch_size,
        input=[{"name": spec.name, **_tensor(spec, spec.shape)} for spec in model.inputs],
        output=[{"name": spec.name, **_tensor(spec, spec.shape)} for spec in model.outputs],
    )
    if model.kind == "ensemble":
        config.platform = "ensemble"
        for step in model.steps:
            config.ensemble_scheduling.step.add(
                model_name=step.model.id.served_name,
                model_version=1,
                input_map=dict(step.inputs),
                output_map=dict(step.outputs),
            )
        return str(config), {}

    parameters = {}
    if model.kind == "python":
        config.backend = "python"
        files = {"model.py": BACKEND, "step.py": model.path}
    elif placement.engine:
        config.backend = "tensorrt"
        # With no default model.plan, Triton cannot load the engine on another kind of GPU.
        plan = f"sm{placement.engine.capability.replace('.', '')}.plan"
        config.cc_model_filenames[placement.engine.capability] = plan
        files = {plan: placement.engine.path}
    elif placement.fil and model.trees:
        config.backend = "fil"
        # Taken as a regressor, a binary model gives its one probability, as its library does.
        classes = str(model.outputs[0].shape != (1,)).lower()
        parameters = {"is_classifier": classes, "predict_proba": classes}
        parameters["model_type"] = model.trees.format
        if model.trees.format == "xgboost_json":
            parameters["xgboost_allow_unknown_field"] = "true"
        files = {_FIL_FILES[model.trees.format]: model.trees.path}
    else:
        config.backend = "onnxruntime"
        if placement.threads:
            parameters["intra_op_thread_count"] = str(placement.threads)
        files = {"model.onnx": model.path}
    for key, value in parameters.items():
        config.parameters[key].string_value = value

    config.dynamic_batching.max_queue_delay_microseconds = _MAX_QUEUE_DELAY_US
    kind = "KIND_GPU" if placement.gpu and model.kind == "onnx" else "KIND_CPU"
    config.instance_group.add(kind=kind, count=model.instances or placement.instances)
    # A user's step may well refuse zeros.
    if model.kind == "onnx" and all(-1 not in spec.usual_shape for spec in model.inputs):
        inputs = {s.name: {"zero_data": True, **_tensor(s, s.usual_shape)} for s in model.inputs}
        config.model_warmup.add(name="zeros", batch_size=1, inputs=inputs)
    return str(config), files


def _tensor(spec: TensorSpec, shape: tuple[int, ...]) -> dict[str, object]:
    return {"data_type": f"TYPE_{spec.dtype.replace('float', 'fp').upper()}", "dims": shape}
