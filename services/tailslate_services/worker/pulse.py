"""Signs of life from the runner, by which its worker tells a slow task from a hung one."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tailslate.media.source import Source
from tailslate_connector import Connector, Tensor, Tensors

_INTERVAL_S = 0.5


class Pulse:
    """Calls `send` from a thread, in each interval that saw progress or a wait on a server."""

    def __init__(self, send: Callable[[], None]) -> None:
        self._send = send
        self._progressed = False
        self._waits: set[object] = set()
        threading.Thread(target=self._run, daemon=True).start()

    def beat(self, *progress: object) -> None:
        self._progressed = True

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Around a call that has a deadline of its own."""
        self._waits.add(token := object())
        try:
            yield
        finally:
            self._waits.remove(token)
            self.beat()

    def _run(self) -> None:
        while True:
            time.sleep(_INTERVAL_S)
            if self._progressed or self._waits:
                self._progressed = False
                self._send()


class PulsingSource(Source):
    def __init__(self, source: Source, pulse: Pulse) -> None:
        self._source, self._pulse = source, pulse
        self.size = source.size

    def read(self, offset: int, length: int) -> bytes:
        self._pulse.beat()
        return self._source.read(offset, length)

    def close(self) -> None:
        self._source.close()


class PulsingConnector(Connector):
    def __init__(self, connector: Connector, pulse: Pulse) -> None:
        self._connector, self._pulse = connector, pulse
        self.backend = connector.backend

    async def infer(self, model: str, tensors: Tensors) -> dict[str, Tensor]:
        with self._pulse.waiting():
            return await self._connector.infer(model, tensors)

    async def models(self) -> set[str]:
        with self._pulse.waiting():
            return await self._connector.models()

    async def aclose(self) -> None:
        await self._connector.aclose()
