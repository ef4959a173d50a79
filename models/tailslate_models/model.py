"""A built model: its identity, its file and its tensors."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

_SERVED_NAME = re.compile(r"(.+)-v(0|[1-9][0-9]*)-([0-9a-f]{64})")


@dataclass(frozen=True)
class ModelId:
    """Names one ONNX file for good: `sha256` is the hash of its bytes."""

    name: str
    version: int
    sha256: str

    @property
    def served_name(self) -> str:
        """The model's name on a Triton server."""
        return f"{self.name}-v{self.version}-{self.sha256}"

    @classmethod
    def parse(cls, served_name: str) -> Self | None:
        """The id in a served name, or None if it is someone else's model."""
        match = _SERVED_NAME.fullmatch(served_name)
        return cls(match[1], int(match[2]), match[3]) if match else None


@dataclass(frozen=True)
class TensorSpec:
    """An input or output. `dtype` is NumPy's name for its type.

    Shapes leave out the batch axis, and -1 is an axis of any length. An input with such an axis
    needs a `warmup_shape`, without which its model is served cold.
    """

    name: str
    dtype: str
    shape: tuple[int, ...]
    warmup_shape: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Model:
    """An ONNX file, with what a server must know about it."""

    id: ModelId
    path: Path
    inputs: tuple[TensorSpec, ...]
    outputs: tuple[TensorSpec, ...]
    max_batch_size: int
