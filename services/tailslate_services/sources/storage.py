"""Object storage for uploads and artefacts: a folder or S3. Only this module uses obstore."""

import asyncio
import re
import shutil
from collections.abc import AsyncIterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import obstore
from obstore import exceptions
from obstore.store import LocalStore, S3Store

from tailslate.errors import SourceError, TailslateError
from tailslate.media.source import (
    RemoteMissingError,
    Source,
    SourceChangedError,
    SourceRefusedError,
)
from tailslate_services.runtime.private import make_private
from tailslate_services.settings.sources import S3Settings, StorageSettings
from tailslate_services.sources.s3_region import bucket_region

if TYPE_CHECKING:
    from obstore.store import RetryConfig, S3Config, S3Credential

_PART_BYTES = 16 * 2**20  # S3 takes 10,000 parts, so an upload may have 156 GiB.
_PARTS_IN_FLIGHT = 2  # With the part being filled, this is all that an upload holds in memory.
# Uploads leave this much of a disk free, or a fifth of a small one. SQLite may share the disk, and
# with no room it could neither finish a job nor delete one.
_RESERVE_BYTES = 512 * 2**20
_REQUEST_TIMEOUT = timedelta(minutes=2)  # The parts in flight get through at 2.3 Mbit/s.
_SILENCE_TIMEOUT = timedelta(seconds=60)
# By default obstore retries for three minutes, during which the caller can report nothing.
_RETRIES: "RetryConfig" = {"max_retries": 5, "retry_timeout": timedelta(seconds=30)}
_FULL = "the storage is full"


class StorageError(TailslateError):
    """The storage could not be read or written."""


class StorageFullError(StorageError):
    """The disk, or the bucket's quota, is full."""


class NotStoredError(StorageError):
    """Nothing is stored under the key."""


class Storage:
    """A key is names joined by slashes. An object appears whole or not at all."""

    def __init__(self, settings: StorageSettings) -> None:
        self._folder: Path | None = None
        self._store: LocalStore | S3Store
        with _storage_errors():
            if settings.storage_location.startswith("s3://"):
                self._store = _s3(settings.s3, *split_s3(settings.storage_location))
            else:
                self._folder = Path(settings.storage_location).expanduser().absolute()
                self._folder.mkdir(parents=True, exist_ok=True)
                if not settings.storage:  # A folder that the user names may be meant for sharing.
                    make_private(self._folder)
                self._store = LocalStore(self._folder, automatic_cleanup=True)

    async def upload(self, key: str, chunks: AsyncIterable[bytes]) -> int:
        """Store a stream, and return its size. If it fails or is cancelled, nothing is left."""
        with _storage_errors():
            writer = obstore.open_writer_async(
                self._store, key, buffer_size=_PART_BYTES, max_concurrency=_PARTS_IN_FLIGHT
            )
        size = 0
        try:
            async for chunk in chunks:
                with _storage_errors():
                    self._check_room(min(size + len(chunk), _PART_BYTES * (_PARTS_IN_FLIGHT + 1)))
                    await writer.write(chunk)
                size += len(chunk)
        except BaseException as error:
            # obstore aborts an upload only when its context exits with an error. If the abort fails
            # too, we still raise the first error.
            with suppress(exceptions.BaseError, OSError):
                await asyncio.shield(writer.__aexit__(type(error), error, None))
            raise
        with _storage_errors():
            await writer.close()
        return size

    def open(self, key: str) -> Source:
        return _ObjectSource(self._store, key)

    def get(self, key: str) -> bytes:
        with _storage_errors():
            return bytes(self._store.get(key).bytes())

    def find(self, key: str) -> bytes | None:
        with suppress(NotStoredError):
            return self.get(key)
        return None

    def put(self, key: str, data: bytes) -> None:
        """Large data goes in parts, as one request with a whole model in it could time out."""
        with _storage_errors():
            self._check_room(len(data))
            self._store.put(key, data, chunk_size=_PART_BYTES, max_concurrency=_PARTS_IN_FLIGHT)

    def delete(self, key: str) -> None:
        """A key that is not there is not an error, so a deletion can be repeated."""
        with suppress(NotStoredError), _storage_errors():
            self._store.delete(key)

    def list(self, prefix: str = "") -> Iterator[str]:
        """The keys below a prefix, in any order. The prefix `a` covers `a/b`, but not `ab`."""
        return _keys(self._store, prefix)

    def drop_unfinished(self, before: datetime) -> None:
        """Remove what killed uploads left in the folder. In S3 a lifecycle rule must do this."""
        for path in self._folder.rglob("*#*") if self._folder else ():
            with suppress(FileNotFoundError):
                staged = path.name.rpartition("#")[2].isdigit()  # As obstore names them.
                if staged and path.is_file() and path.stat().st_mtime < before.timestamp():
                    path.unlink()

    def _check_room(self, unwritten_bytes: int) -> None:
        if self._folder:
            total, _, free = shutil.disk_usage(self._folder)
            if free - unwritten_bytes < min(_RESERVE_BYTES, total // 5):
                raise StorageFullError(_FULL)


def split_s3(url: str) -> tuple[str, str]:
    """The bucket and the key. As in the AWS CLI, the key is taken literally: `%20` stays `%20`."""
    bucket, _, key = url[len("s3://") :].partition("/")
    return bucket, key.removesuffix("/")


class Buckets:
    """Opens `s3://` objects, with one connection pool for each bucket."""

    def __init__(self, settings: S3Settings) -> None:
        self._store_of = cache(partial(_s3, settings))

    def open(self, url: str) -> Source:
        bucket, key = split_s3(url)
        with _source_errors():
            return _ObjectSource(self._store_of(bucket), key)


def list_s3(url: str, settings: S3Settings) -> Iterator[str]:
    """The `s3://` URLs of the objects below a prefix, as in `Storage.list`."""
    bucket, prefix = split_s3(url)
    with _storage_errors():
        store = _s3(settings, bucket)
    return (f"s3://{bucket}/{key}" for key in _keys(store, prefix))


class _ObjectSource(Source):
    def __init__(self, store: LocalStore | S3Store, key: str) -> None:
        self._store, self._key = store, key
        with _source_errors():
            head = store.head(key)
        self.size, self._tag = head["size"], head["e_tag"]

    def read(self, offset: int, length: int) -> bytes:
        end = min(offset + length, self.size)
        if offset >= end:
            return b""
        with _source_errors():
            answer = self._store.get(
                self._key, options={"range": (offset, end), "if_match": self._tag or "*"}
            )
            return bytes(answer.bytes())

    def close(self) -> None:
        """Nothing is held open between reads."""


def _s3(settings: S3Settings, bucket: str, prefix: str = "") -> S3Store:
    config: S3Config = {}  # obstore takes what is left out from the standard AWS variables.
    if settings.s3_endpoint:
        # AWS_ENDPOINT_URL_S3 would override the plainer key `endpoint`.
        config["aws_endpoint_url_s3"] = settings.s3_endpoint.rstrip("/")
    if region := bucket_region(bucket, settings):
        config["region"] = region
    keys: S3Credential | None = None
    if settings.s3_access_key and settings.s3_secret_key:
        keys = {
            "access_key_id": settings.s3_access_key,
            "secret_access_key": settings.s3_secret_key.get_secret_value(),
            "expires_at": None,
        }
    return S3Store(
        bucket,
        prefix=prefix or None,
        config=config,
        # Keys in `config` would be sent with the environment's AWS_SESSION_TOKEN.
        credential_provider=(lambda: keys) if keys else None,
        # Plain HTTP is used only if the operator's endpoint says http://.
        client_options={
            "allow_http": True,
            "timeout": _REQUEST_TIMEOUT,
            "read_timeout": _SILENCE_TIMEOUT,
        },
        retry_config=_RETRIES,
    )


def _keys(store: LocalStore | S3Store, prefix: str) -> Iterator[str]:
    with _storage_errors():
        for page in store.list(prefix or None):
            yield from (each["path"] for each in page)


@contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except (exceptions.BaseError, OSError, ValueError) as error:
        cause = _cause(error)
        if re.search("No space left|quota exceeded|StorageFull|QuotaExceeded", cause):
            raise StorageFullError(_FULL) from error
        if isinstance(error, FileNotFoundError) and "NoSuchBucket" not in cause:
            raise NotStoredError("no such object") from error
        raise StorageError(f"the storage failed: {cause}") from error


@contextmanager
def _source_errors() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise RemoteMissingError("no such object") from error
    except (exceptions.PermissionDeniedError, exceptions.UnauthenticatedError) as error:
        raise SourceRefusedError("S3 denies the platform access to the object") from error
    except exceptions.PreconditionError as error:
        raise SourceChangedError from error
    except ValueError as error:
        raise SourceRefusedError("not a valid key") from error
    except (exceptions.BaseError, OSError) as error:
        raise SourceError(f"the storage failed: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    """One line: obstore adds pages of debug output, and S3's XML may quote our credentials."""
    text = str(error)
    if code := re.search(r"<Code>(\w+)</Code>", text):
        return f"S3 answered {code[1]}"
    return text.partition("\n")[0]
