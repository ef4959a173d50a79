"""Sample inputs, on which a model is checked, calibrated and benchmarked."""

import io
import math
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import numpy.typing as npt

from tailslate_models.checking.voice import vowels
from tailslate_models.errors import ModelError
from tailslate_models.model import TensorSpec

# The element type depends on the model.
Array = npt.NDArray[Any]
Tensors = Mapping[str, Array]

_LABELS_KEY = "#labels"
_SYNTHETIC_COUNT = 16
_WORDS = ("Directed by", "Produced by", "Music 2041", "Camera crew", "Sound design", "THE END")


@dataclass(frozen=True)
class Samples:
    """A batch of inputs, with a label for each item that tells the user where it came from."""

    tensors: Tensors
    labels: Sequence[str]

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, part: slice) -> Self:
        return type(self)({k: v[part] for k, v in self.tensors.items()}, self.labels[part])

    def one_by_one(self) -> Iterator[Tensors]:
        """Each item, as a batch of one."""
        return (self[index : index + 1].tensors for index in range(len(self)))

    def match(self, inputs: Sequence[TensorSpec]) -> bool:
        """Whether the tensors have the names, shapes and kinds of type that a model takes."""
        wanted = {spec.name: (spec.usual_shape, numpy_dtype(spec).kind) for spec in inputs}
        return wanted == {k: (v.shape[1:], v.dtype.kind) for k, v in self.tensors.items()}

    def to_npz(self) -> bytes:
        """An .npz file. Unlike NumPy's own it has no dates, so equal samples give equal bytes."""
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for name, array in {**self.tensors, _LABELS_KEY: np.array(self.labels)}.items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as file:
                    np.lib.format.write_array(file, array, allow_pickle=False)
        return buffer.getvalue()

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path) as archive:
                tensors = dict(archive)
        except (OSError, ValueError, zipfile.BadZipFile) as error:
            raise ModelError(f"cannot read the samples in {path}: {error}") from error
        return cls(tensors, tensors.pop(_LABELS_KEY).tolist())


def numpy_dtype(spec: TensorSpec) -> np.dtype[np.generic]:
    return np.dtype(str if spec.dtype == "string" else spec.dtype)


def synthetic_samples(inputs: Sequence[TensorSpec], count: int = _SYNTHETIC_COUNT) -> Samples:
    """Samples for when the user gave none: text on colours, a voice, or small numbers."""
    random = np.random.default_rng(0)
    tensors = {}
    for spec in inputs:
        shape = (count, *spec.usual_shape)
        if spec.is_image:
            images = [_synthetic_image(shape[1], shape[2], random, n) for n in range(count)]
            tensors[spec.name] = np.stack(images)
        elif spec.is_sound:
            voices = [vowels(seed, math.prod(spec.usual_shape)) for seed in range(count)]
            tensors[spec.name] = np.reshape(voices, shape).astype(spec.dtype)
        elif numpy_dtype(spec).kind == "f":
            tensors[spec.name] = random.random(shape).astype(spec.dtype)
        else:  # Integer inputs are usually indices into a table, and only index 0 is sure to exist.
            tensors[spec.name] = np.zeros(shape, numpy_dtype(spec))
    return Samples(tensors, [f"made-up input {number}" for number in range(count)])


def _synthetic_image(height: int, width: int, random: np.random.Generator, number: int) -> Array:
    import cv2

    blotches = random.integers(0, 140, (3, 4, 3), np.uint8)
    # Every fourth is white on black or black on white. Such contrast is where FP16 overflows first.
    is_plain, is_inverted = number % 4 == 3, number % 8 == 7
    picture = cv2.resize(
        0 * blotches if is_plain else blotches, (width, height), interpolation=cv2.INTER_CUBIC
    )
    for baseline in range(36, height, 96):
        text = str(random.choice(_WORDS))
        cv2.putText(picture, text, (8, baseline), cv2.FONT_HERSHEY_SIMPLEX, 1, (255, 255, 255), 2)
    return 255 - picture if is_inverted else picture
