"""A built model: its identity, its file and its tensors.

The model store saves these classes as JSON. A field may be added, with a default, but never
renamed.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

Precision = Literal["fp32", "fp16", "int8"]
Measure = Literal["error", "cosine", "mask", "top1", "same"]

_SERVED_NAME = re.compile(r"(.+)-v(0|[1-9][0-9]*)-([0-9a-f]{64})")


@dataclass(frozen=True)
class ModelId:
    """Identifies one version of a model permanently: `sha256` is the hash of its file."""

    name: str
    version: int
    sha256: str

    @property
    def served_name(self) -> str:
        """The model's name on a Triton server."""
        return f"{self.name}-v{self.version}-{self.sha256}"

    @classmethod
    def parse(cls, served_name: str) -> Self | None:
        """The id in a served name, or None if the name is not in Tailslate's format."""
        match = _SERVED_NAME.fullmatch(served_name)
        return cls(match[1], int(match[2]), match[3]) if match else None


@dataclass(frozen=True)
class Criterion:
    """How a conversion's output is compared with the original's."""

    measure: Measure
    limit: float | None = None
    """The worst score that passes. None means the measure's default."""


@dataclass(frozen=True)
class TensorSpec:
    """An input or output. `dtype` is NumPy's name for its type, or "string".

    Shapes leave out the batch axis, and -1 is an axis of any length. An input with such an axis
    needs a `warmup_shape`, or Triton skips the model's warm-up. For a TensorRT engine it also needs
    a `shape_range`: its smallest and largest shapes.
    """

    name: str
    dtype: str
    shape: tuple[int, ...]
    warmup_shape: tuple[int, ...] | None = None
    shape_range: tuple[tuple[int, ...], tuple[int, ...]] | None = None
    criterion: Criterion | None = None

    @property
    def usual_shape(self) -> tuple[int, ...]:
        return self.warmup_shape or self.shape

    @property
    def is_image(self) -> bool:
        return self.dtype == "uint8" and len(self.shape) == 3 and self.shape[2] == 3

    @property
    def is_sound(self) -> bool:
        return (self.name, self.dtype) == ("samples", "int32")

    def __str__(self) -> str:
        return f"{self.name} {self.dtype}[{','.join(['N', *map(str, self.shape)])}]"


@dataclass(frozen=True)
class Trees:
    """A tree model as its library saved it, for Triton's Forest Inference Library (FIL)."""

    format: Literal["xgboost_json", "lightgbm"]
    path: Path


@dataclass(frozen=True)
class Step:
    """A model in an ensemble. Each pair is a tensor's name in the model, then in the ensemble."""

    model: "Model"
    inputs: tuple[tuple[str, str], ...]
    outputs: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Model:
    """An ONNX graph, a Python step or an ensemble, with what a server must know about it."""

    id: ModelId
    path: Path
    inputs: tuple[TensorSpec, ...]
    outputs: tuple[TensorSpec, ...]
    max_batch_size: int
    kind: Literal["onnx", "python", "ensemble"] = "onnx"
    precision: Precision = "fp32"
    original: Path | None = None
    """The graph that this one was converted from."""
    samples: Path | None = None
    """The inputs that it was checked on. A GPU replica checks it on them again."""
    instances: int | None = None
    """How many copies a replica runs, once it has been tuned."""
    trees: Trees | None = None
    steps: tuple[Step, ...] = ()

    def parts(self) -> Iterator["Model"]:
        """The models that a server must load: an ensemble's steps, then this model itself."""
        for step in self.steps:
            yield from step.model.parts()
        yield self

    def files(self) -> set[Path]:
        return {
            path
            for part in self.parts()
            for path in (part.path, part.original, part.samples, part.trees and part.trees.path)
            if path
        }

    def with_paths(self, to: Callable[[Path], Path]) -> Self:
        """A copy of the model in which each file's path is replaced by `to(path)`."""
        return replace(
            self,
            path=to(self.path),
            original=self.original and to(self.original),
            samples=self.samples and to(self.samples),
            trees=self.trees and replace(self.trees, path=to(self.trees.path)),
            steps=tuple(replace(step, model=step.model.with_paths(to)) for step in self.steps),
        )
