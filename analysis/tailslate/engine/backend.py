"""Where models run: on the Triton replicas given, or with none, in this process."""

import asyncio
import time
from collections.abc import Callable, Collection, Sequence
from contextvars import Context
from pathlib import Path

from tailslate.engine.inference import pin_served
from tailslate_connector import (
    Connector,
    InProcess,
    NoReplicaError,
    NoSuchModelError,
    Tls,
    TritonPool,
)
from tailslate_models import ModelError, ModelId
from tailslate_models.library import ModelLibrary


class Backend:
    """For `outage_memory_s` after Triton is found down, `newest` fails without asking it again."""

    def __init__(
        self,
        library: ModelLibrary,
        triton: Sequence[str],
        tls: Tls | None,
        on_download: Callable[[str, int, int], None] | None = None,
        outage_memory_s: float = 0,
    ) -> None:
        self._library, self._on_download = library, on_download
        self._outage_memory_s = outage_memory_s
        self._outage_cause, self._outage_until = "", 0.0
        self._files: dict[str, Path] = {}
        self.connector: Connector = TritonPool(triton, tls=tls) if triton else InProcess({})

    async def newest(self, names: Collection[str]) -> dict[str, ModelId]:
        """Each model's newest version. In process, this may download and replace `connector`."""
        if isinstance(self.connector, TritonPool):
            return await self._newest_served(names)
        # A download blocks the event loop, which has nothing else to do until the models are here.
        models = [self._library.fetch(name, self._on_download) for name in names]
        if others := [model.id.name for model in models if model.kind != "onnx"]:
            raise ModelError(f"{others[0]} is no single ONNX graph, so it needs --triton")
        await self._add({model.id.served_name: model.path for model in models})
        return {model.id.name: model.id for model in models}

    async def load(self, pins: Collection[ModelId]) -> None:
        """Get ready to run these versions, newest or not. This too may replace `connector`."""
        if isinstance(self.connector, TritonPool):
            await self._newest_served([pin.name for pin in pins])  # Fails early in an outage.
            return
        for pin in pins:
            if path := self._library.find_graph(pin):
                await self._add({pin.served_name: path})
            elif (newest := (await self.newest([pin.name]))[pin.name]) != pin:
                problem = f"this worker does not have version {pin.version} of {pin.name}"
                if pin.version > newest.version:
                    raise NoSuchModelError(problem)  # The job waits: it may be on its way here.
                raise ModelError(f"{problem}, which the job began with; submit the job again")

    async def _add(self, files: dict[str, Path]) -> None:
        if (files := self._files | files) != self._files:
            await self.connector.aclose()
            self._files, self.connector = files, InProcess(files)

    async def _newest_served(self, names: Collection[str]) -> dict[str, ModelId]:
        if time.monotonic() < self._outage_until:
            raise NoReplicaError(self._outage_cause)
        try:
            # The connector starts its background tasks here. An empty context keeps the current
            # job's id out of their logs.
            return await asyncio.create_task(pin_served(self.connector, names), context=Context())
        except NoReplicaError as error:
            self._outage_cause = str(error)
            self._outage_until = time.monotonic() + self._outage_memory_s
            raise
