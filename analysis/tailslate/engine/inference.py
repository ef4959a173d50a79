"""Picks the versions of a job's models, and shares their outputs between its pipelines."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import AbstractContextManager, contextmanager
from hashlib import sha256
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tailslate.errors import PipelineError
from tailslate_connector import Connector, NoSuchModelError
from tailslate_models import ModelId

AroundInference = Callable[[], AbstractContextManager[object]]
"""Makes a context that is entered for each wait on a model."""

# In outputs. Pipelines observe a frame within a batch or two of each other, so this is enough.
_CACHE_SIZE = 256


async def pin_served(connector: Connector, names: Iterable[str]) -> dict[str, ModelId]:
    """The newest version of each named model that a Triton pool serves."""
    if not (wanted := set(names)):
        return {}
    served = filter(None, map(ModelId.parse, await connector.models()))
    newest = {model.name: model for model in sorted(served, key=lambda m: (m.version, m.sha256))}
    if missing := sorted(wanted - newest.keys()):
        others = ", ".join(sorted(newest)) or "none of Tailslate's models"
        raise NoSuchModelError(f"Triton does not serve {', '.join(missing)}; it has {others}")
    return {name: newest[name] for name in sorted(wanted)}


class SharedModels:
    """The `Models` of one scan. It caches outputs, so an input that pipelines share is run once."""

    def __init__(
        self, connector: Connector, pins: Mapping[str, ModelId], around: AroundInference
    ) -> None:
        self._connector, self._pins, self._around = connector, pins, around
        self._cache: OrderedDict[bytes, dict[str, NDArray[Any]]] = OrderedDict()
        self.inferences: Counter[str] = Counter()
        self._in_flight: set[bytes] = set()
        self._answered = asyncio.Event()
        self._waiting_since = 0.0
        self.wait_s = 0.0
        """For how long at least one call was in flight."""

    async def infer(self, model: str, /, **inputs: NDArray[Any]) -> dict[str, NDArray[Any]]:
        if model not in self._pins:
            raise PipelineError(f"a pipeline called the model {model!r}, which is not in its uses")
        sizes = {len(tensor) for tensor in inputs.values()}
        if len(sizes) != 1 or 0 in sizes:
            raise PipelineError(f"the inputs to {model} need one batch size above 0, not {sizes}")

        keys = [_cache_key(model, inputs, row) for row in range(sizes.pop())]
        while self._in_flight.intersection(keys):  # The cache will soon have those.
            # Another batch is observed meanwhile, and may fill the same arrays.
            inputs = {name: tensor.copy() for name, tensor in inputs.items()}
            self._answered.clear()
            await self._answered.wait()
        answers = {key: self._cache[key] for key in keys if key in self._cache}
        if new := {key: row for row, key in enumerate(keys) if key not in answers}:
            batch = {name: tensor[list(new.values())] for name, tensor in inputs.items()}
            with self._around(), self._sending(new.keys()):
                outputs = await self._connector.infer(self._pins[model].served_name, batch)
            self.inferences[model] += len(new)
            for row, key in enumerate(new):
                answers[key] = {name: tensor[row] for name, tensor in outputs.items()}

        self._cache.update(answers)
        while len(self._cache) > _CACHE_SIZE:
            self._cache.popitem(last=False)
        return {name: np.stack([answers[key][name] for key in keys]) for name in answers[keys[0]]}

    @contextmanager
    def _sending(self, keys: Set[bytes]) -> Iterator[None]:
        if not self._in_flight:
            self._waiting_since = perf_counter()
        self._in_flight.update(keys)
        try:
            yield
        finally:
            self._in_flight.difference_update(keys)
            if not self._in_flight:
                self.wait_s += perf_counter() - self._waiting_since
            self._answered.set()


def _cache_key(model: str, inputs: Mapping[str, NDArray[Any]], row: int) -> bytes:
    digest = sha256(model.encode())
    for name, tensor in sorted(inputs.items()):
        digest.update(f"{name} {tensor.dtype} {tensor.shape[1:]}".encode())
        digest.update(np.ascontiguousarray(tensor[row]).data)
    return digest.digest()
