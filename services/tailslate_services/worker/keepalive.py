"""The runner's keepalive messages, by which its worker tells a slow task from a hung one."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from tailslate.media.adaptive.presentation import Media, Presentation
from tailslate.media.source import Source
from tailslate_services.settings.sources import StorageSettings
from tailslate_services.sources.storage import Storage

_INTERVAL_S = 0.5


class Keepalive:
    """Calls `send` from a thread, in each interval that saw progress or a wait on a server."""

    def __init__(self, send: Callable[[], None]) -> None:
        self._send = send
        self._progressed = False
        self._waits: set[object] = set()
        threading.Thread(target=self._run, daemon=True).start()

    def note_progress(self, *progress: object) -> None:
        self._progressed = True

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Keep sending during a call that cannot hang, because it has a timeout of its own."""
        self._waits.add(token := object())
        try:
            yield
        finally:
            self._waits.remove(token)
            self.note_progress()

    def _run(self) -> None:
        while True:
            time.sleep(_INTERVAL_S)
            if self._progressed or self._waits:
                self._progressed = False
                self._send()


def with_keepalive(media: Media, keepalive: Keepalive) -> Media:
    """The same video, with each read counted as progress."""
    if isinstance(media, Presentation):
        media.fetcher.on_read = keepalive.note_progress
        return media
    return _KeepaliveSource(media, keepalive)


class _KeepaliveSource(Source):
    def __init__(self, source: Source, keepalive: Keepalive) -> None:
        self._source, self._keepalive = source, keepalive
        self.size = source.size

    def read(self, offset: int, length: int) -> bytes:
        self._keepalive.note_progress()
        return self._source.read(offset, length)

    def close(self) -> None:
        self._source.close()


class KeepaliveStorage:
    """Object storage for artefacts. It is opened on first use, as most jobs have none."""

    def __init__(self, settings: StorageSettings, keepalive: Keepalive) -> None:
        self._settings, self._keepalive = settings, keepalive

    def find(self, key: str) -> bytes | None:
        with self._keepalive.waiting():
            return self._storage.find(key)

    def put(self, key: str, data: bytes) -> None:
        with self._keepalive.waiting():
            self._storage.put(key, data)

    @cached_property
    def _storage(self) -> Storage:
        return Storage(self._settings)
