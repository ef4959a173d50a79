"""The interface that both back ends implement."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Iterable
from typing import Self

from tailslate_connector.tensors import Tensor, Tensors, join


class Connector(ABC):
    """Runs models by name. Use it from one event loop, as an async context manager."""

    backend: str
    """What runs the models: "triton" or "onnxruntime"."""

    @abstractmethod
    async def infer(self, model: str, tensors: Tensors) -> dict[str, Tensor]:
        """All the model's outputs for a batch of any size, in the order of its items."""

    @abstractmethod
    async def models(self) -> set[str]:
        """The names of the models that can be used now."""

    @abstractmethod
    async def aclose(self) -> None:
        """Release connections, threads and models."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.aclose()


async def gather_batch(parts: Iterable[Awaitable[Tensors]]) -> dict[str, Tensor]:
    """Join the answers to the parts of a batch. The first failure cancels the other parts."""
    futures = [asyncio.ensure_future(part) for part in parts]
    try:
        return join(await asyncio.gather(*futures))
    finally:
        for future in futures:
            future.cancel()
