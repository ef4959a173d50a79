"""A remote model store in an S3 bucket or a folder."""

from collections.abc import Iterator
from contextlib import contextmanager

from tailslate_models import ModelError
from tailslate_models.library import ModelLibrary
from tailslate_models.store.remote import PublishedRecords
from tailslate_services.settings.models import PublishSettings
from tailslate_services.settings.sources import S3Settings, StorageSettings


class BucketStore:
    """Implements the models package's `RemoteStore` with our object storage."""

    def __init__(self, location: str, settings: S3Settings) -> None:
        try:
            from tailslate_services.sources.storage import Storage, StorageError
        except ModuleNotFoundError as error:
            raise ModelError(f"{location} needs: pip install 'tailslate[server]'") from error
        if "://" in location and not location.startswith("s3://"):
            raise ModelError(f"{location} must be a folder or s3://BUCKET/PREFIX")
        self._location, self._storage_error = location, StorageError
        with self._as_model_error():
            self._storage = Storage(
                StorageSettings.of().replace(storage=location, **dict(settings))
            )

    def listing(self) -> set[str]:
        with self._as_model_error():
            return set(self._storage.list())

    def get(self, key: str) -> bytes:
        with self._as_model_error():
            return self._storage.get(key)

    def put(self, key: str, data: bytes) -> None:
        with self._as_model_error():
            self._storage.put(key, data)

    @contextmanager
    def _as_model_error(self) -> Iterator[None]:
        try:
            yield
        except self._storage_error as error:
            raise ModelError(f"{self._location}: {error}") from error


def published_library(settings: PublishSettings) -> ModelLibrary:
    """A library that knows the published versions too, though it cannot run them."""
    library = settings.models.library()
    if settings.published_models:
        remote = BucketStore(settings.published_models, settings.s3)
        library.store = PublishedRecords(library.store.root, remote)
    return library
