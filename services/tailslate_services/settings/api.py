"""Settings of the REST API, and of its clients."""

import re
from ipaddress import ip_address
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, HttpUrl, PositiveInt, SecretStr, field_validator, model_validator

from tailslate_services.settings.group import Commas, Days, Flag, Port, Seconds, Settings

Scope = Literal["read", "submit", "admin"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
"""Each scope also grants the ones before it."""


class AccessSettings(Settings):
    """Where the API listens, and who may call it."""

    host: str = "127.0.0.1"
    """The address to listen on. Unless it is loopback, it needs --api-keys or --allow-anonymous."""
    port: Port = 8080
    """The port to listen on; 0 picks a free one."""
    api_keys: Annotated[Commas, Flag(metavar="SCOPE:KEY,..."), Field(repr=False)] = ()
    """Keys that callers must send, each with its scope: read, submit or admin."""
    allow_anonymous: bool = False
    """Let anyone who can reach the address do everything, with no key."""
    max_requests_per_s: Annotated[float, Field(gt=0)] = 500
    """The rate limit of each key (or address, with no key), counted in each API process."""

    @field_validator("api_keys")
    @classmethod
    def _check_api_keys(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch(rf"({'|'.join(SCOPES)}):[!-~]{{16,}}", each) for each in entries):
            raise ValueError("each must be read:KEY, submit:KEY or admin:KEY, of 16+ characters")
        return entries

    @model_validator(mode="after")
    def _check_exposure(self) -> Self:
        if not (is_loopback(self.host) or self.api_keys or self.allow_anonymous):
            raise ValueError(
                f"listening on {self.host!r} would let anyone run jobs; "
                "set --api-keys, or say --allow-anonymous"
            )
        return self


class SubmissionSettings(Settings):
    """What the API accepts as a job."""

    webhooks: bool = True
    """Let jobs name a webhook."""
    max_upload_gb: Annotated[float, Field(gt=0, le=167)] = 150
    """The largest upload, in units of 10^9 bytes. S3's limit on parts allows up to 167."""
    max_unfinished_jobs: PositiveInt = 100_000
    """Refuse new jobs while this many are queued or running."""
    max_wait_s: Seconds = 3600
    """How long a job waits for Triton before it fails."""


class RetentionSettings(Settings):
    keep_uploads_days: Days = 7
    """How long an upload is kept after its job has ended."""
    keep_jobs_days: Days = 90
    """How long a job, with its result and events, is kept after it has ended."""


class ClientSettings(Settings):
    api_url: Annotated[str, Flag(metavar="URL")] = "http://127.0.0.1:8080"
    """The API's address."""
    api_key: SecretStr | None = None
    """Your key, if the API requires one."""

    @field_validator("api_url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        try:
            return str(HttpUrl(url))
        except ValueError:
            raise ValueError("must be an http:// or https:// URL") from None

    @field_validator("api_key")
    @classmethod
    def _check_key(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not all("!" <= character <= "~" for character in key.get_secret_value()):
            raise ValueError("must be ASCII, with no spaces")
        return key


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
