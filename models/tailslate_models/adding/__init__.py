"""Turns a user's file into a model in the model store."""

import zipfile
from dataclasses import replace
from pathlib import Path

from tailslate_models.adding.wrapping import Preprocessing, wrap
from tailslate_models.builtin.catalog import CATALOG
from tailslate_models.errors import ModelError
from tailslate_models.library import ModelLibrary
from tailslate_models.model import Model
from tailslate_models.store.record import NAME

__all__ = ["Preprocessing", "add"]

_TORCH = "export it with torch.onnx.export(model, (example,), 'model.onnx')"
_TENSORFLOW = "python -m tf2onnx.convert --saved-model FOLDER --output model.onnx"
_KERAS = f"save it with model.export(FOLDER), then run {_TENSORFLOW}"
_PICKLE = (
    "a pickle can run any code, so it is not opened. Save XGBoost with save_model('model.json') "
    "and LightGBM with save_model('model.txt'); convert scikit-learn with skl2onnx.to_onnx"
)
_ENGINE = "an engine runs only on the GPU that built it. Add the ONNX file that it was built from"
# What to tell a user whose file cannot be added as it is.
_ADVICE_BY_SUFFIX = {
    **dict.fromkeys([".pt", ".pth", ".ckpt", ".safetensors"], f"it holds only weights; {_TORCH}"),
    ".pt2": f"load it with torch.export.load, and {_TORCH}",
    **dict.fromkeys([".h5", ".keras"], _KERAS),
    ".pb": f"run {_TENSORFLOW}",
    ".tflite": "run python -m tf2onnx.convert --tflite FILE --output model.onnx",
    **dict.fromkeys([".pkl", ".pickle", ".joblib"], _PICKLE),
    **dict.fromkeys([".plan", ".engine", ".trt"], _ENGINE),
}
_ACCEPTED = "Tailslate takes ONNX, TorchScript, XGBoost, LightGBM, or an ensemble's .toml manifest"


def add(
    library: ModelLibrary,
    name: str,
    file: Path,
    preprocessing: Preprocessing | None = None,
    max_batch_size: int | None = None,
) -> Model:
    """Make `file` the next version of `name`. Adding the current version again changes nothing."""
    if not NAME.fullmatch(name):
        raise ModelError(
            f"{name!r} is no name for a model: use up to 64 of a-z, 0-9, _ and -, from a letter"
        )
    record = library.store.record(name)
    if name in CATALOG and not (record and record.builtin is None):
        raise ModelError(f"{name} is built in; choose another name")
    try:
        model = _read(library, name, file, preprocessing or Preprocessing(), max_batch_size)
    except OSError as error:
        raise ModelError(f"cannot read {error.filename or file}: {error.strerror}") from error
    if record and replace(model, id=record.current.id) == record.current:
        return record.current
    return library.store.append(model, f"added from {file.name}")


def _read(
    library: ModelLibrary,
    name: str,
    file: Path,
    preprocessing: Preprocessing,
    max_batch_size: int | None,
) -> Model:
    if file.is_dir():
        advice = f"run {_TENSORFLOW}" if (file / "saved_model.pb").exists() else _ACCEPTED
        raise ModelError(f"cannot add the folder {file}: {advice}")
    with file.open("rb") as opened:
        head = opened.read(64).lstrip()
    suffix = file.suffix.lower()

    if suffix == ".toml" or head.startswith((b"{", b"tree\n", b"tree\r\n")):
        from tailslate_models.adding import ensemble, trees

        if preprocessing != Preprocessing():
            raise ModelError(f"{file} takes no options for images or shapes")
        if suffix == ".toml":
            return ensemble.read(library, name, file, max_batch_size)
        return trees.read(library.store, name, file, max_batch_size)
    if _is_torchscript(file):
        from tailslate_models.adding import torchscript

        network = torchscript.to_onnx(file, preprocessing)
    elif suffix in _ADVICE_BY_SUFFIX:
        raise ModelError(f"cannot add {file}: {_ADVICE_BY_SUFFIX[suffix]}")
    else:
        import onnx

        try:
            network = onnx.load(file, format="protobuf")
        except Exception as error:  # From protobuf, from ONNX, or from reading external weights.
            raise ModelError(f"cannot add {file}: {error}. {_ACCEPTED}") from error
        if not network.graph.output:
            raise ModelError(f"cannot add {file}: it holds no graph. {_ACCEPTED}")
    return wrap(library.store, name, network, preprocessing, max_batch_size)


def _is_torchscript(file: Path) -> bool:
    """Both TorchScript and `torch.save` write zip files, but only TorchScript's has constants."""
    try:
        with zipfile.ZipFile(file) as archive:
            return any(member.endswith("/constants.pkl") for member in archive.namelist())
    except zipfile.BadZipFile:
        return False
