"""Where a runner's models run: on Triton, or with no Triton set, in the runner itself."""

import asyncio
import time
from collections.abc import Collection
from contextvars import Context
from pathlib import Path

from tailslate.engine.inference import onnx_files, pin_served
from tailslate_connector import Connector, InProcess, NoReplicaError, TritonPool
from tailslate_services.settings.models import InferenceSettings
from tailslate_services.worker.pulse import Pulse, PulsingConnector

# Learning that Triton is down takes seconds. Remembering it parks a backlog of jobs quickly.
_OUTAGE_MEMORY_S = 3.0


class Backend:
    def __init__(self, settings: InferenceSettings, pulse: Pulse) -> None:
        self._settings, self._pulse = settings, pulse
        self._library = settings.models.library()
        self._paths: dict[str, Path] = {}
        self._outage: tuple[float, str] | None = None
        pool = TritonPool(settings.triton, tls=settings.tls) if settings.triton else InProcess({})
        self.connector: Connector = PulsingConnector(pool, pulse)

    async def newest(self, names: Collection[str]) -> dict[str, str]:
        """Each model's served name. Raises the connector's errors if one cannot be had now."""
        if not self._settings.triton:
            await self._fetch(names)
        if self._outage and time.monotonic() < self._outage[0]:
            raise NoReplicaError(self._outage[1])
        try:
            # The pool's watchers start here, and must not log under this job's id for good.
            models = await asyncio.create_task(pin_served(self.connector, names), context=Context())
        except NoReplicaError as error:
            self._outage = (time.monotonic() + _OUTAGE_MEMORY_S, str(error))
            raise
        return {name: model.served_name for name, model in models.items()}

    async def _fetch(self, names: Collection[str]) -> None:
        with self._pulse.waiting():
            models = [self._library.fetch(name) for name in names]
        if (paths := self._paths | onnx_files(models)) != self._paths:
            self._paths = paths
            await self.connector.aclose()
            self.connector = PulsingConnector(InProcess(self._paths), self._pulse)
