"""Frames, decoded in processes of their own, where a crash or a hang costs one request."""

import asyncio
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi.concurrency import run_in_threadpool

from tailslate.errors import TailslateError, VideoError
from tailslate_services.db.jobs import Footage
from tailslate_services.runtime.child import Child, describe_exit
from tailslate_services.settings.sources import SourceSettings

# With two, one slow video does not hold up the others. The API's CPU is not for decoding.
_DECODERS = 2
# Time to start, to read an index from afar, and to decode a long GOP of 4K on a busy machine.
_PATIENCE_S = 60.0
# A decoder holds memory, connections, and the disk space of a file that may have been deleted.
_IDLE_S = 120


class Decoder:
    """One process, which starts when it is first needed."""

    def __init__(self, settings: SourceSettings) -> None:
        self.patience_s = _PATIENCE_S
        self._settings = settings
        self._child: Child | None = None

    async def still(self, footage: Footage, at_s: float, size: int) -> bytes:
        return await run_in_threadpool(self._ask, footage, at_s, size)

    def stop(self) -> int:
        child, self._child = self._child, None
        if child is None:
            return 0
        child.process.kill()
        return child.wait()

    def _ask(self, footage: Footage, at_s: float, size: int) -> bytes:
        if self._child and self._child.process.poll() is not None:  # No fault of this video.
            self.stop()
        try:
            if self._child is None:
                self._child = Child("tailslate_services.api.previews.frame_decoder", signal.SIGKILL)
                self._child.channel.send(self._settings)
            channel = self._child.channel
            channel.send((footage.source, footage.video.fingerprint, at_s, size))
            if not channel.poll(self.patience_s):
                self.stop()
                raise VideoError(f"the decoder gave no frame in {self.patience_s:g} s")
            answer: bytes | TailslateError = channel.recv()
        except (EOFError, OSError):
            raise VideoError(f"the decoder crashed with {describe_exit(self.stop())}") from None
        if isinstance(answer, TailslateError):
            raise answer
        return answer


class Decoders:
    """Requests wait their turn here, and not in the threads that the other routes need."""

    def __init__(self, settings: SourceSettings) -> None:
        # Last in, first out: that decoder is running, and likely has the video open.
        self._free = asyncio.LifoQueue[Decoder]()
        self._naps: dict[Decoder, asyncio.TimerHandle] = {}
        for _ in range(_DECODERS):
            self._free.put_nowait(Decoder(settings))

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[Decoder]:
        decoder = await self._free.get()
        if nap := self._naps.pop(decoder, None):
            nap.cancel()
        try:
            yield decoder
        finally:
            self._naps[decoder] = asyncio.get_running_loop().call_later(_IDLE_S, decoder.stop)
            self._free.put_nowait(decoder)
