"""A bucket or a folder, as the models package needs one."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager

from tailslate_models import ModelError
from tailslate_services.settings.sources import S3Settings, StorageSettings
from tailslate_services.sources.storage import Storage, StorageError


class BucketStore:
    def __init__(self, location: str, settings: S3Settings) -> None:
        self._location = location
        if "://" in location and not location.startswith("s3://"):
            raise ModelError(f"{location} must be a folder or s3://BUCKET/PREFIX")
        with self._errors():
            self._storage = Storage(
                StorageSettings.of().replace(storage=location, **dict(settings))
            )

    def listing(self) -> set[str]:
        with self._errors():
            return {entry.key for entry in self._storage.list()}

    def get(self, key: str) -> bytes:
        with self._errors():
            return self._storage.get(key)

    def put(self, key: str, data: bytes) -> None:
        async def parts() -> AsyncIterator[bytes]:
            yield data

        # In parts, as one request with a whole model in it could outlast its time limit.
        with self._errors():
            asyncio.run(self._storage.upload(key, parts()))

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            raise ModelError(f"{self._location}: {error}") from error
