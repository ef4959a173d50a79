"""Named arrays whose first axis is the batch: counting, splitting and joining them."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tailslate_connector.errors import BadTensorError

# Each model chooses its element types, so they cannot be known here.
Tensor: TypeAlias = NDArray[Any]
Tensors: TypeAlias = Mapping[str, Tensor]


def batch_size(tensors: Tensors) -> int:
    """How many items the tensors hold. Raises `BadTensorError` unless they form one batch."""
    for name, tensor in tensors.items():
        if not isinstance(tensor, np.ndarray) or tensor.ndim == 0:
            raise BadTensorError(f"tensor {name!r} must be a NumPy array with a batch axis")
        dtype = tensor.dtype
        if dtype.kind not in "biuf" or dtype.itemsize > 8 or not dtype.isnative:
            raise BadTensorError(f"tensor {name!r} must hold plain numbers, not {dtype}")
    sizes = {name: len(tensor) for name, tensor in tensors.items()}
    if len(set(sizes.values())) != 1 or 0 in sizes.values():
        raise BadTensorError(f"tensors must share one batch size of at least 1, not {sizes}")
    return max(sizes.values())


def items_within(tensors: Tensors, max_bytes: int) -> int:
    """How many items fit in `max_bytes`. At least one, since an item cannot be divided."""
    item_bytes = sum(tensor[:1].nbytes for tensor in tensors.values())
    return max(1, max_bytes // max(1, item_bytes))


def split(tensors: Tensors, max_items: int) -> list[Tensors]:
    """Views of the batch, in order, of at most `max_items` items each."""
    return [
        {name: tensor[start : start + max_items] for name, tensor in tensors.items()}
        for start in range(0, batch_size(tensors), max_items)
    ]


def join(parts: Sequence[Tensors]) -> dict[str, Tensor]:
    """The inverse of `split`, in new arrays that the caller may write to."""
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
