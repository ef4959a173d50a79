"""Settings for where the platform keeps files, and which sources and hosts it may reach."""

import re
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Self

from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator, model_validator

from tailslate.video import MIN_LINES
from tailslate_services.settings.group import Commas, Flag, Settings

_S3_LOCATION = re.compile(r"s3://[A-Za-z0-9][\w.-]*(/[^/]+)*/?", re.ASCII)
_HOST_NAME = re.compile(r"(\*\.)?([\w-]+\.)*[\w-]*[A-Za-z][\w-]*\.?", re.ASCII)

DataDir = Annotated[
    Path,
    Field(
        default=user_data_path("tailslate"),
        description="Where the platform keeps its data on this machine.",
    ),
]

MinLines = Annotated[
    int,
    Field(
        default=MIN_LINES,
        ge=0,
        le=100_000,
        description="Of an HLS or DASH stream, read the smallest rendition with this many lines.",
    ),
]


class S3Settings(Settings):
    s3_endpoint: Annotated[str | None, Flag(metavar="URL")] = None
    """The address of an S3 service other than Amazon's, such as MinIO."""
    s3_region: str | None = None
    """For a bucket whose region S3 does not name. Default: AWS_REGION, or us-east-1."""
    s3_access_key: str | None = None
    """The access key's id. Default: the standard AWS variables, or the machine's role."""
    s3_secret_key: SecretStr | None = None
    """The access key's secret."""

    @field_validator("s3_endpoint")
    @classmethod
    def _check_endpoint(cls, endpoint: str | None) -> str | None:
        if endpoint and not re.fullmatch(r"https?://[!-~]+", endpoint):
            raise ValueError("must be an http:// or https:// URL")
        return endpoint

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if bool(self.s3_access_key) != bool(self.s3_secret_key):
            raise ValueError("set both s3_access_key and s3_secret_key, or neither")
        return self


class StorageSettings(Settings):
    data_dir: DataDir
    storage: Annotated[str | None, Flag(metavar="FOLDER|s3://BUCKET/PREFIX")] = None
    """Where uploads and artefacts are kept. Default: the folder `storage` in the data folder."""
    s3: S3Settings

    @property
    def storage_location(self) -> str:
        return self.storage or str(self.data_dir / "storage")

    @field_validator("storage")
    @classmethod
    def _check_storage(cls, storage: str | None) -> str | None:
        if storage and "://" in storage and not _S3_LOCATION.fullmatch(storage):
            raise ValueError("must be a folder or s3://BUCKET/PREFIX")
        return storage


class AddressSettings(Settings):
    allow_networks: Annotated[Commas, Flag(metavar="CIDR|HOST,...")] = ()
    """Private networks and hosts that sources and webhooks may reach: 10.1.0.0/16, *.lan."""

    @field_validator("allow_networks")
    @classmethod
    def _check_networks(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        for entry in entries:
            if not _HOST_NAME.fullmatch(entry):
                try:
                    ip_network(entry, strict=False)
                except ValueError:
                    raise ValueError(f"{entry!r} is not a network, address or host name") from None
        return entries


class SourceSettings(Settings):
    allow_folders: Annotated[Commas, Flag(metavar="FOLDER,...")] = ()
    """Folders in which a job may name a video by its path."""
    allow_buckets: Annotated[Commas, Flag(metavar="s3://BUCKET/PREFIX,...")] = ()
    """Buckets, or prefixes in them, that a job may read with the platform's credentials."""
    remote_sources: bool = True
    """Accept http://, https:// and s3:// sources."""
    min_lines: MinLines
    addresses: AddressSettings
    files: StorageSettings

    @field_validator("allow_buckets")
    @classmethod
    def _check_buckets(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        locations = tuple("s3://" + entry.removeprefix("s3://") for entry in entries)
        for entry, location in zip(entries, locations, strict=True):
            if not _S3_LOCATION.fullmatch(location):
                raise ValueError(f"{entry!r} is not s3://BUCKET or s3://BUCKET/PREFIX")
        return locations
