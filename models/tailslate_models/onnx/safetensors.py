"""Reads float32 tensors from a safetensors file of which only some byte ranges were kept."""

import json
import math
from pathlib import Path

import numpy as np
import numpy.typing as npt

ByteRanges = tuple[tuple[int, int], ...]

# The file starts with the size of its JSON header, as an integer of this many bytes.
_SIZE_BYTES = 8


class Safetensors:
    """`path` holds the `ranges` of the original file, joined. The first range has the header."""

    def __init__(self, path: Path, ranges: ByteRanges) -> None:
        self._path = path
        self._ranges = ranges
        with path.open("rb") as file:
            self._header = json.loads(file.read(int.from_bytes(file.read(_SIZE_BYTES), "little")))
            self._data_start = file.tell()

    def __contains__(self, name: str) -> bool:
        return name in self._header

    def __getitem__(self, name: str) -> npt.NDArray[np.float32]:
        shape = self._header[name]["shape"]
        position = self._data_start + self._header[name]["data_offsets"][0]
        bytes_before = 0
        for start, end in self._ranges:
            if start <= position < end:
                offset = bytes_before + position - start
                values = np.fromfile(self._path, "<f4", math.prod(shape), offset=offset)
                return values.reshape(shape)
            bytes_before += end - start
        raise KeyError(name)
