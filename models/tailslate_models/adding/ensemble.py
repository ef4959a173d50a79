"""Reads a manifest that chains models and Python steps into a Triton ensemble."""

import ast
import re
import tomllib
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from tailslate_models.adding.wrapping import ROW_BATCH
from tailslate_models.errors import ModelError
from tailslate_models.library import ModelLibrary
from tailslate_models.model import Model, ModelId, Step, TensorSpec
from tailslate_models.store.folder import ModelStore

_AXIS = r"(?:-1|[1-9]\d*)"
_TENSOR_TYPE = re.compile(
    rf"(bool|string|u?int(?:8|16|32|64)|float(?:16|32|64))\[({_AXIS}(?:, ?{_AXIS})*)\]"
)


class _ManifestStep(BaseModel, extra="forbid"):
    model: str | None = None
    python: Path | None = None
    inputs: dict[str, str] = {}
    """For a model, new names for its tensors. For Python, each one's type, as "float32[4]"."""
    outputs: dict[str, str] = {}


class _Manifest(BaseModel, extra="forbid"):
    step: list[_ManifestStep] = Field(min_length=1)
    outputs: list[str] = []
    """By default, the tensors that no step consumes."""


def read(library: ModelLibrary, name: str, file: Path, max_batch_size: int | None) -> Model:
    """The ensemble, pinned to the current version of each of its models."""
    try:
        manifest = _Manifest.model_validate(tomllib.loads(file.read_text("utf-8-sig")))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise ModelError(f"{file}: {'.'.join(map(str, error['loc']))}: {error['msg']}") from None
    except ValueError as error:
        raise ModelError(f"{file}: not valid TOML: {error}") from None

    steps = []
    for number, step in enumerate(manifest.step, 1):
        try:
            if step.model and not step.python:
                steps.append(_model_step(library, step.model, step))
            elif step.python and not step.model:
                script = file.parent / step.python
                steps.append(_python_step(library.store, f"{name}.step{number}", script, step))
            else:
                raise ModelError("give either model or python")
        except ModelError as error:
            raise ModelError(f"{file}: step {number}: {error}") from None

    limits = [step.model.max_batch_size for step in steps if step.model.kind != "python"]
    batch = min([*limits, max_batch_size or ROW_BATCH])
    try:
        inputs, outputs = _connect(steps, manifest.outputs)
    except ModelError as error:
        raise ModelError(f"{file}: {error}") from None
    # Hash the steps' versions, not the manifest, which stays the same when a step's model changes.
    lines = [f"{step.model.id.served_name} {step.inputs} {step.outputs}" for step in steps]
    path = library.store.write("\n".join([*lines, *map(str, outputs)]).encode(), ".ensemble")
    model_id = ModelId(name, 0, path.stem)
    return Model(model_id, path, inputs, outputs, batch, kind="ensemble", steps=tuple(steps))


def _model_step(library: ModelLibrary, name: str, step: _ManifestStep) -> Step:
    record = library.store.record(name)
    model = record.current if record else library.fetch(name).with_paths(library.store.copy_in)

    def pairs(specs: tuple[TensorSpec, ...], names: dict[str, str]) -> tuple[tuple[str, str], ...]:
        if unknown := names.keys() - {spec.name for spec in specs}:
            raise ModelError(f"{name} has {', '.join(map(str, specs))}, and no {min(unknown)}")
        return tuple((spec.name, names.get(spec.name, spec.name)) for spec in specs)

    return Step(model, pairs(model.inputs, step.inputs), pairs(model.outputs, step.outputs))


def _python_step(store: ModelStore, name: str, script: Path, step: _ManifestStep) -> Step:
    if not (step.inputs and step.outputs):
        raise ModelError("a Python step needs inputs and outputs")
    inputs, outputs = _parse_types(step.inputs), _parse_types(step.outputs)
    source = script.read_bytes()
    try:
        body = ast.parse(source, script.name).body
    except (SyntaxError, ValueError) as error:
        raise ModelError(f"{script} is not valid Python: {error}") from None
    if not any(isinstance(node, ast.FunctionDef) and node.name == "run" for node in body):
        raise ModelError(f"{script} needs a function run({', '.join(step.inputs)})")
    # The types are part of what is served, so they must be part of the hash.
    path = store.write(source + f"\n# {step.inputs!a} -> {step.outputs!a}\n".encode(), ".py")
    model = Model(ModelId(name, 1, path.stem), path, inputs, outputs, ROW_BATCH, kind="python")
    return Step(model, tuple((n, n) for n in step.inputs), tuple((n, n) for n in step.outputs))


def _parse_types(types: dict[str, str]) -> tuple[TensorSpec, ...]:
    specs = []
    for name, text in types.items():
        if not (match := _TENSOR_TYPE.fullmatch(text)):
            raise ModelError(f"{name} needs a type such as float32[4] or string[1], not {text!r}")
        specs.append(TensorSpec(name, match[1], tuple(map(int, match[2].split(",")))))
    return tuple(specs)


def _connect(
    steps: list[Step], wanted: list[str]
) -> tuple[tuple[TensorSpec, ...], tuple[TensorSpec, ...]]:
    """Connect the steps by tensor name, check their types, and return the inputs and outputs."""
    inputs: dict[str, TensorSpec] = {}
    produced: dict[str, TensorSpec] = {}
    consumed = set()
    for number, step in enumerate(steps, 1):
        for spec, (_, name) in zip(step.model.inputs, step.inputs, strict=True):
            given = produced.get(name) or inputs.setdefault(name, replace(spec, name=name))
            if not _is_compatible(given, spec):
                raise ModelError(f"step {number} takes {spec}, but gets {given}")
            consumed.add(name)
        for spec, (_, name) in zip(step.model.outputs, step.outputs, strict=True):
            if name in produced or name in inputs:
                raise ModelError(f"step {number} makes {name}, a name that is in use already")
            produced[name] = replace(spec, name=name)
    if unknown := set(wanted) - produced.keys():
        raise ModelError(f"no step makes the output {min(unknown)}")
    names = wanted or [name for name in produced if name not in consumed]
    return tuple(inputs.values()), tuple(produced[name] for name in names)


def _is_compatible(given: TensorSpec, wanted: TensorSpec) -> bool:
    return (given.dtype, len(given.shape)) == (wanted.dtype, len(wanted.shape)) and all(
        -1 in pair or pair[0] == pair[1] for pair in zip(given.shape, wanted.shape, strict=True)
    )
