"""Decodes single frames for the API, in isolated processes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi.concurrency import run_in_threadpool

from tailslate.errors import TailslateError, VideoError
from tailslate_services.db.jobs import ProbedSource
from tailslate_services.runtime.isolation import CrashedError, HungError, IsolatedProcess
from tailslate_services.settings.platform import TaskSettings
from tailslate_services.settings.sources import SourceSettings

# With two, one slow video does not hold up the others. More would take too much of the API's CPU.
_DECODERS = 2
# Enough to start, read a remote video's index, and decode a long GOP of 4K on a busy machine.
_TIMEOUT_S = 60.0
# An idle decoder is stopped, to free its memory, its connections and any deleted file it has open.
_IDLE_S = 120

_MAX_FRAME_PIXELS = TaskSettings().max_frame_pixels


class Decoder(IsolatedProcess):
    """One process, which starts when it is first needed."""

    def __init__(self, settings: SourceSettings, max_frame_pixels: int) -> None:
        super().__init__("tailslate_services.api.previews.frame_decoder", settings)
        self._max_frame_pixels = max_frame_pixels
        self.timeout_s = _TIMEOUT_S

    async def still(self, job: ProbedSource, at_s: float, size: int) -> bytes:
        request = (job.source, job.video, self._max_frame_pixels, at_s, size)
        try:
            answer = await run_in_threadpool(self.ask, request, self.timeout_s)
        except HungError:
            raise VideoError(f"the decoder gave no frame in {self.timeout_s:g} s") from None
        except CrashedError as cause:
            raise VideoError(f"the decoder crashed with {cause}") from None
        if isinstance(answer, TailslateError):
            raise answer
        return bytes(answer)


class Decoders:
    """Lends out the decoders. Waiting for one occupies no thread, as other routes need those."""

    def __init__(self, settings: SourceSettings, max_frame_pixels: int = _MAX_FRAME_PIXELS) -> None:
        # The last one used is lent first: it is running, and likely has the video open.
        self._free = asyncio.LifoQueue[Decoder]()
        self._idle_timers: dict[Decoder, asyncio.TimerHandle] = {}
        for _ in range(_DECODERS):
            self._free.put_nowait(Decoder(settings, max_frame_pixels))

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[Decoder]:
        decoder = await self._free.get()
        if timer := self._idle_timers.pop(decoder, None):
            timer.cancel()
        try:
            yield decoder
        finally:
            loop = asyncio.get_running_loop()
            self._idle_timers[decoder] = loop.call_later(_IDLE_S, decoder.stop)
            self._free.put_nowait(decoder)
