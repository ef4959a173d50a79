"""Generates a model's config.pbtxt, for the device and backend that will run it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tailslate_models.errors import ModelError
from tailslate_models.model import Model, TensorSpec

if TYPE_CHECKING:
    from tailslate_models.tensorrt.engines import EngineFile

# Long enough to batch requests that were sent together, and short compared with any inference.
_MAX_QUEUE_DELAY_US = 2_000
# The file name that FIL, Triton's backend for tree models, expects for each format.
_FIL_FILES = {"xgboost_json": "xgboost.json", "lightgbm": "model.txt"}

BACKEND_SCRIPT = Path(__file__).with_name("backend.py")
# Parameters that no backend reads. They let a client see how a replica runs a model.
PRECISION_PARAMETER, FALLBACK_PARAMETER = "tailslate_precision", "tailslate_fallback"


@dataclass(frozen=True)
class Placement:
    """Which device and backend run a model: TensorRT given an `engine`, FIL, or ONNX Runtime."""

    gpu: bool = False
    engine: "EngineFile | None" = None
    fil: bool = False
    instances: int = 1
    """How many copies of the model run, unless tuning has set a number."""
    threads: int | None = None
    """Threads for each copy. By default, the copies share out the cores."""
    converted: Model | None = None
    """The model in a lower precision, which runs in its place and under its name."""
    fallback: str | None = None
    """Why each faster placement was passed over."""

    def __post_init__(self) -> None:
        for name, count in {"instances": self.instances, "threads": self.threads}.items():
            if count is not None and count < 1:
                raise ModelError(f"{name} must be at least 1, not {count}")

    def __str__(self) -> str:
        runtime = "TensorRT" if self.engine else "FIL" if self.fil else "ONNX"
        precision = f" in {self.converted.precision}" if self.converted else ""
        return f"{runtime}{precision} on the {'GPU' if self.gpu else 'CPU'}"


def config_and_files(model: Model, placement: Placement, name: str) -> tuple[str, dict[str, Path]]:
    """The config's text, and the source of each file in the model's version folder, by name."""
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

    running = placement.converted or model
    parameters: dict[str, str] = (
        {PRECISION_PARAMETER: running.precision} if model.kind == "onnx" else {}
    )
    if placement.fallback:
        parameters[FALLBACK_PARAMETER] = placement.fallback
    if model.kind == "python":
        config.backend = "python"
        files = {"model.py": BACKEND_SCRIPT, "step.py": model.path}
    elif placement.engine:
        config.backend = "tensorrt"
        # Not named model.plan, so that Triton refuses to load it on another kind of GPU.
        plan = f"sm{placement.engine.capability.replace('.', '')}.plan"
        config.cc_model_filenames[placement.engine.capability] = plan
        files = {plan: placement.engine.path}
    elif placement.fil and model.trees:
        config.backend = "fil"
        # A binary classifier is declared a regressor, so that FIL returns one probability and
        # not two, as XGBoost and LightGBM do.
        classes = str(model.outputs[0].shape != (1,)).lower()
        # FIL demands a threshold of any classifier, though it applies none to probabilities.
        parameters |= {"is_classifier": classes, "predict_proba": classes, "threshold": "0.5"}
        # FIL drops an axis of length 1. With this, Triton restores the declared shape.
        config.output[0].reshape.shape.extend(model.outputs[0].shape)
        parameters["model_type"] = model.trees.format
        if model.trees.format == "xgboost_json":
            parameters["xgboost_allow_unknown_field"] = "true"
        files = {_FIL_FILES[model.trees.format]: model.trees.path}
    else:
        config.backend = "onnxruntime"
        if placement.threads:
            parameters["intra_op_thread_count"] = str(placement.threads)
        files = {"model.onnx": running.path}
    for key, value in parameters.items():
        config.parameters[key].string_value = value

    config.dynamic_batching.max_queue_delay_microseconds = _MAX_QUEUE_DELAY_US
    kind = "KIND_GPU" if placement.gpu and model.kind == "onnx" else "KIND_CPU"
    config.instance_group.add(kind=kind, count=model.instances or placement.instances)
    # Only ONNX models are warmed up, because a user's Python step may refuse zeros.
    if model.kind == "onnx" and all(-1 not in spec.usual_shape for spec in model.inputs):
        inputs = {s.name: {"zero_data": True, **_tensor(s, s.usual_shape)} for s in model.inputs}
        config.model_warmup.add(name="zeros", batch_size=1, inputs=inputs)
    return str(config), files


def _tensor(spec: TensorSpec, shape: tuple[int, ...]) -> dict[str, object]:
    return {"data_type": f"TYPE_{spec.dtype.replace('float', 'fp').upper()}", "dims": shape}
