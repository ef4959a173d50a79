"""Settings for the platform's logs, database, event journal and tasks."""

from typing import Annotated, Literal, Self
from urllib.parse import quote

from pydantic import Field, FilePath, PositiveInt, SecretStr, model_validator

from tailslate_services.settings.analysis import Preprocess
from tailslate_services.settings.group import Commas, Flag, Seconds, Settings
from tailslate_services.settings.sources import DataDir

Migrate = Annotated[
    bool, Field(description="Migrate the database at startup. If off, run `tailslate migrate`.")
]


class LogSettings(Settings):
    log_format: Annotated[Literal["auto", "json", "text"], Flag(metavar="auto|json|text")] = "auto"
    """`auto` is text on a terminal, and JSON elsewhere."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """The least severe messages to log: debug, info, warning or error."""


class DatabaseSettings(Settings):
    database_url: Annotated[SecretStr | None, Flag(metavar="URL")] = None
    """postgresql://USER:PASSWORD@HOST/NAME. Default: SQLite, in the data folder."""
    data_dir: DataDir

    @property
    def url(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return "sqlite:///" + quote(bytes(self.data_dir.expanduser().absolute() / "tailslate.db"))


class KafkaSettings(Settings):
    kafka: Annotated[Commas, Flag(metavar="HOST:PORT,...")] = ()
    """Kafka's bootstrap servers. Without them, events are served over HTTP only."""
    kafka_topic: Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{1,249}$")] = "tailslate.events"
    """The topic for events."""
    kafka_tls: bool = False
    """Connect to Kafka with TLS. Implied by a CA file or a certificate."""
    kafka_ca_file: FilePath | None = None
    """The CA that signed the brokers' certificates, if the system does not know it."""
    kafka_cert_file: FilePath | None = None
    """The client certificate, if Kafka requires one."""
    kafka_key_file: FilePath | None = None
    """The client certificate's private key."""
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


class TaskSettings(Settings):
    segment_s: Annotated[float, Field(ge=1, le=1e6)] = 60
    """The length of the segments that a video is cut into."""
    max_attempts: PositiveInt = 4
    """How many attempts a task gets before its job fails."""
    stall_s: Seconds = 300
    """End an attempt that has neither read nor decoded anything for this long."""
    drain_s: Seconds = 20
    """After SIGTERM, how long a worker has to finish its task before it requeues it."""
    max_duration_s: Seconds = 24 * 3600
    """The longest video that a job may have."""
    max_frame_pixels: PositiveInt = 8192 * 8192
    """The largest frame that a video may have, as its width times its height."""
    preprocess: Preprocess = "opencv"
