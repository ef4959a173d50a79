"""Fetches what a manifest names, where that is allowed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from threading import RLock
from time import perf_counter

import httpx
from cachetools import LRUCache
from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tailslate import textfile
from tailslate.errors import SourceError, VideoError
from tailslate.media.adaptive.addresses import is_web, short_name, to_address, with_credentials
from tailslate.media.adaptive.manifest import MAX_MANIFEST_BYTES, Resource
from tailslate.media.cursor import SHARED_BYTES, Meter
from tailslate.media.http import TIMEOUT, HttpSource
from tailslate.media.source import (
    MAX_DOWNLOAD_BYTES,
    FileSource,
    Source,
    SourceMissingError,
    SourceRefusedError,
)

# Half a minute at 70 Mbit/s. A media segment is held in memory.
_MAX_SEGMENT_BYTES = 256 * 2**20
# Files that are read in parts stay open, up to this many. A period needs two.
_OPEN_FILES = 32
_AES_KEY_BYTES = 16


class Access:
    """What a manifest may name, and how that is opened. The platform has a stricter one."""

    max_download_bytes = MAX_DOWNLOAD_BYTES

    def check(self, address: str) -> None:
        if address.startswith("s3://"):
            raise SourceRefusedError("only the platform reads s3:// addresses")

    def client(self) -> httpx.Client:
        return httpx.Client(timeout=TIMEOUT)

    def open(self, address: str) -> Source:
        """A checked address that is not http or https."""
        return FileSource(Path(address))


class Fetcher:
    """Keeps the latest media segments, as a search comes back to them. Thread-safe."""

    def __init__(self, submitted_url: str, access: Access) -> None:
        self._submitted, self._access = submitted_url, access
        self.on_read: Callable[[], None] = lambda: None
        self._lock = RLock()
        self._kept = LRUCache[Resource, bytes](SHARED_BYTES, getsizeof=len)
        self._open: dict[str, Source] = {}
        self._closing = ExitStack()
        self._wants_query = False

    def check(self, url: str) -> None:
        with self._naming(url):
            self._access.check(to_address(url))

    def manifest(self, url: str) -> tuple[str, str]:
        """Its text, and its URL after any redirect."""
        with self._naming(url), self._source(url, MAX_MANIFEST_BYTES) as source:
            text = textfile.decode(_read(source, 0, source.size, MAX_MANIFEST_BYTES))
            return text, source.final_url if isinstance(source, HttpSource) else url

    def whole(self, resource: Resource, meter: Meter) -> bytes:
        """Its bytes, decrypted."""
        with self._lock:
            if (data := self._kept.get(resource)) is not None:
                return data
        if resource.length is None and not resource.offset:
            began = perf_counter()
            with self._naming(resource.url), self._source(resource.url, _MAX_SEGMENT_BYTES) as file:
                data = _read(file, 0, file.size, _MAX_SEGMENT_BYTES)
            meter.add(len(data), perf_counter() - began)
        else:
            data = self.part(resource.url, resource.offset, resource.length, meter)
        if resource.key:
            data = _decrypt(data, self._key(resource.key.url, meter), resource.key.iv)
        with self._lock:
            if len(data) <= self._kept.maxsize:
                self._kept[resource] = data
        return data

    def part(self, url: str, offset: int, length: int | None, meter: Meter) -> bytes:
        began = perf_counter()
        with self._naming(url), self._ranged(url) as source:
            data = _read(source, offset, source.size if length is None else length)
        meter.add(len(data), perf_counter() - began)
        return data

    def size(self, url: str) -> int:
        with self._naming(url), self._ranged(url) as source:
            return source.size

    def close(self) -> None:
        self._closing.close()

    def _key(self, url: str, meter: Meter) -> bytes:
        try:
            key = self.whole(Resource(url), meter)
        except SourceMissingError as error:  # This is no damage to pass over.
            raise SourceRefusedError(f"the stream's key is missing: {error}") from None
        if len(key) != _AES_KEY_BYTES:
            raise VideoError(f"the stream's key has {len(key):,} bytes, and AES-128 needs 16")
        return key

    @contextmanager
    def _ranged(self, url: str) -> Iterator[Source]:
        with self._lock:
            if url not in self._open and len(self._open) < _OPEN_FILES:
                self._open[url] = self._closing.enter_context(self._source(url))
        with ExitStack() as stack:
            yield self._open.get(url) or stack.enter_context(self._source(url))

    def _source(self, url: str, whole_up_to: int | None = None) -> Source:
        self.on_read()
        self._access.check(address := to_address(url))
        if not is_web(url):
            return self._access.open(address)

        def get(url: str) -> Source:
            with self._lock:
                client = self._client
            limit = whole_up_to or self._access.max_download_bytes
            return HttpSource(url, client, max_bytes=limit, whole=bool(whole_up_to), borrowed=True)

        # A CDN's token covers the whole stream. A presigned URL's signature covers only itself, and
        # gets any other request refused. So the query is sent once a request without it has failed.
        plain, signed = with_credentials(url, self._submitted)
        if plain == signed or self._wants_query:
            return get(signed)
        try:
            return get(plain)
        except SourceRefusedError as refusal:
            try:
                source = get(signed)
            except SourceRefusedError as second:
                raise (second if isinstance(second, SourceMissingError) else refusal) from None
        self._wants_query = True
        return source

    @cached_property
    def _client(self) -> httpx.Client:
        return self._closing.enter_context(self._access.client())

    @contextmanager
    def _naming(self, url: str) -> Iterator[None]:
        """Say which of the stream's files an error is about."""
        try:
            yield
        except SourceError as error:
            if url == self._submitted:
                raise
            raise type(error)(f"{short_name(url)}: {error}") from None


def _read(source: Source, offset: int, length: int, limit: int = _MAX_SEGMENT_BYTES) -> bytes:
    if (length := min(length, source.size - offset)) > limit:
        raise SourceRefusedError(f"the file is too large: over {limit:,} bytes")
    return source.read(offset, length) if length > 0 else b""


def _decrypt(data: bytes, key: bytes, iv: bytes) -> bytes:
    """Empty if the data is damaged, or the key is wrong."""
    decryptor = Cipher(algorithms.AES128(key), modes.CBC(iv)).decryptor()
    unpadder = padding.PKCS7(algorithms.AES128.block_size).unpadder()
    try:
        return unpadder.update(decryptor.update(data) + decryptor.finalize()) + unpadder.finalize()
    except ValueError:
        return b""
