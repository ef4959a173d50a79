"""Settings of the platform's services."""

import re
from ipaddress import ip_address
from typing import Annotated, Literal, Self, get_args
from urllib.parse import quote

from pydantic import (
    Field,
    FilePath,
    PositiveInt,
    SecretStr,
    field_validator,
    model_validator,
)

from tailslate_services.schemas.policy import Size
from tailslate_services.schemas.resources import Cpu, Memory
from tailslate_services.settings.analysis import PreprocessSettings
from tailslate_services.settings.loading import Commas, Flag, InferenceSettings, Settings
from tailslate_services.settings.scaling import PriceSettings, SizeSettings
from tailslate_services.settings.sources import SourceSettings, StorageSettings

Scope = Literal["read", "submit", "admin"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
"""Each includes those before it."""

Port = Annotated[int, Field(ge=0, le=65535)]
# The upper bounds only keep a date from overflowing.
Seconds = Annotated[float, Field(gt=0, le=1e9)]
Days = Annotated[float, Field(ge=0, le=36500)]
KubernetesName = Annotated[str, Field(pattern=r"^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$")]


class LogSettings(Settings):
    log_format: Annotated[Literal["auto", "json", "text"], Flag(metavar="auto|json|text")] = "auto"
    """`auto` is text on a terminal, and JSON elsewhere."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """The least severe messages to log: debug, info, warning or error."""


class DatabaseSettings(StorageSettings, LogSettings):
    database_url: Annotated[SecretStr | None, Flag(metavar="URL")] = None
    """postgresql://USER:PASSWORD@HOST/NAME. Default: SQLite, in the data folder."""

    @property
    def database(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return "sqlite:///" + quote(bytes(self.data_dir.expanduser().absolute() / "tailslate.db"))


class StoreSettings(DatabaseSettings):
    migrate: bool = True
    """Bring the database's schema up to date at the start. If off, `tailslate migrate` must."""


class ServiceSettings(StoreSettings, SourceSettings, InferenceSettings):
    """What the API and the workers must agree on."""


class KafkaSettings(Settings):
    kafka: Annotated[Commas, Flag(metavar="HOST:PORT,...")] = ()
    """Kafka's bootstrap servers. Without them, events are served over HTTP only."""
    kafka_topic: Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{1,249}$")] = "tailslate.events"
    """The topic for events."""
    kafka_tls: bool = False
    """Speak TLS to Kafka. A CA file or a certificate implies it."""
    kafka_ca_file: FilePath | None = None
    """The authority that signed the brokers' certificates, if the system does not know it."""
    kafka_cert_file: FilePath | None = None
    """Our certificate, where Kafka asks for one."""
    kafka_key_file: FilePath | None = None
    """The key of our certificate."""
    kafka_username: str | None = None
    """Log in to Kafka with SASL, as this user."""
    kafka_password: SecretStr | None = None
    """That user's password."""
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    """PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512."""

    @model_validator(mode="after")
    def _check_login(self) -> Self:
        if bool(self.kafka_username) != bool(self.kafka_password):
            raise ValueError("set both kafka_username and kafka_password, or neither")
        return self


class ApiSettings(ServiceSettings, KafkaSettings):
    host: str = "127.0.0.1"
    """The address to listen on. Any but loopback needs --api-keys or --allow-anonymous."""
    port: Port = 8080
    """The port to listen on; 0 picks a free one."""
    api_keys: Annotated[Commas, Flag(metavar="SCOPE:KEY,..."), Field(repr=False)] = ()
    """Keys that callers must send, each with its scope: read, submit or admin."""
    allow_anonymous: bool = False
    """Let anyone who can reach the address do everything, with no key."""
    webhooks: bool = True
    """Let jobs name a webhook."""
    max_upload_gb: Annotated[float, Field(gt=0, le=167)] = 150
    """The largest upload, in units of 10^9 bytes. S3's limit on parts allows up to 167."""
    max_unfinished_jobs: PositiveInt = 100_000
    """Refuse new jobs while this many are queued or running."""
    max_requests_per_s: Annotated[float, Field(gt=0)] = 500
    """For each key, or each address that has none, on each API process."""
    max_wait_s: Seconds = 3600
    """How long a job waits for Triton before it fails."""
    keep_uploads_days: Days = 7
    """How long an upload is kept after its job has ended."""
    keep_jobs_days: Days = 90
    """How long a job, with its result and events, is kept after it has ended."""

    @property
    def on_loopback(self) -> bool:
        return is_loopback(self.host)

    @field_validator("api_keys")
    @classmethod
    def _check_api_keys(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch(rf"({'|'.join(SCOPES)}):[!-~]{{16,}}", each) for each in entries):
            raise ValueError("each must be read:KEY, submit:KEY or admin:KEY, of 16+ characters")
        return entries

    @model_validator(mode="after")
    def _check_exposure(self) -> Self:
        if not (self.on_loopback or self.api_keys or self.allow_anonymous):
            raise ValueError(
                f"listening on {self.host!r} would let anyone run jobs; "
                "set --api-keys, or say --allow-anonymous"
            )
        return self


class TaskSettings(ServiceSettings, PreprocessSettings):
    segment_s: Annotated[float, Field(ge=1, le=1e6)] = 60
    """The length of the segments that a video is cut into."""
    max_attempts: PositiveInt = 4
    """How often a task may fail before its job does."""
    stall_s: Seconds = 300
    """End an attempt that has neither read nor decoded anything for this long."""
    drain_s: Seconds = 20
    """After SIGTERM, how long a worker may finish its task before it hands the task back."""
    max_duration_s: Seconds = 24 * 3600
    """The longest video."""
    max_frame_pixels: PositiveInt = 8192 * 8192
    """The largest frame, as its width times its height."""


class WorkerSettings(TaskSettings):
    worker_metrics_port: Port | None = None
    """Serve this worker's Prometheus metrics on this port."""
    worker_metrics_host: str = "127.0.0.1"
    """The address to serve them on."""


class UpSettings(ApiSettings, TaskSettings, SizeSettings, PriceSettings):
    workers: Size | None = None
    """Run just this many workers. Default: as many as the jobs need."""
    replicas: Size | None = None
    """Run just this many Triton replicas. With 0, workers run the models. Default: as needed."""


class ScalerSettings(SizeSettings, PriceSettings, StoreSettings):
    namespace: KubernetesName | None = None
    """Where the pools are. Default: the scaler's own, or with a kubeconfig `default`."""
    workers_deployment: KubernetesName = "tailslate-workers"
    """The Deployment of the workers."""
    triton_deployment: KubernetesName = "tailslate-triton"
    """The Deployment of Triton."""
    lease: KubernetesName = "tailslate-scaler"
    """The Lease by which one scaler leads."""
    kubeconfig: FilePath | None = None
    """Reach the cluster by this file. Default: the cluster that the scaler runs in."""
    dry_run: bool = False
    """Only log the changes. It takes no Lease and stores nothing, so it can run beside a scaler."""
    scale_interval_s: Annotated[float, Field(ge=1, le=120)] = 15
    """The time between decisions. The Lease lasts for three of them."""
    triton_instances: PositiveInt = 1
    """How many executions a replica runs side by side: its instance count."""
    max_cpu: Cpu = 16
    """The most cores that an operator may give a member of a pool."""
    max_memory: Annotated[Memory | None, Flag(metavar="SIZE")] = None
    """The most memory that a member may be given, also after it ran out. Default: 32Gi."""
    scaler_metrics_port: Port = 9090
    """The port for /metrics, /healthz and /readyz."""
    scaler_metrics_host: str = "127.0.0.1"
    """The address to serve them on."""


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
