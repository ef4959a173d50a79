"""Each command's settings, composed of groups. `--help` lists them in this order."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from tailslate_services.schemas.policy import Size
from tailslate_services.settings.analysis import Format, Formats, PipelineSettings, Preprocess
from tailslate_services.settings.api import (
    AccessSettings,
    ClientSettings,
    RetentionSettings,
    SubmissionSettings,
)
from tailslate_services.settings.group import Flag, Port, Settings
from tailslate_services.settings.models import (
    InferenceSettings,
    ModelSettings,
    PublishSettings,
    TritonServerSettings,
)
from tailslate_services.settings.platform import (
    DatabaseSettings,
    KafkaSettings,
    LogSettings,
    Migrate,
    TaskSettings,
)
from tailslate_services.settings.scaling import KubernetesSettings, PriceSettings, SizeSettings
from tailslate_services.settings.sources import (
    MinLines,
    S3Settings,
    SourceSettings,
    StorageSettings,
)


class AnalyzeSettings(Settings):
    job: PipelineSettings
    format: Formats = "table"
    """table, json, csv, vtt, ffmetadata, edl, jellyfin-edl, otio, source-csv, source-otio,
    rekognition, html, srt or subtitles-vtt. Several are written as sidecars."""
    output: Annotated[Path | None, Flag("-o")] = None
    """Write to this file, and not to stdout."""
    sidecars: bool = False
    """Write each export beside its video, and skip videos that have one. Implied by a folder."""
    preprocess: Preprocess = "opencv"
    min_lines: MinLines
    inference: InferenceSettings

    @model_validator(mode="after")
    def _check_subtitles(self) -> Self:
        """Players would offer the empty file that these formats give without `speech`."""
        for name in self.format.split(","):
            if name in {"srt", "subtitles-vtt"} and "speech" not in self.job.pipelines:
                raise ValueError(f"the format {name} holds what is said, so it needs -p speech")
        return self


class ScoreSettings(Settings):
    review_below: Annotated[float, Field(ge=0, le=1)] = 0.8
    """A title with a lower confidence than this counts as needing review."""
    preprocess: Preprocess = "opencv"
    min_lines: MinLines
    inference: InferenceSettings


class SubmitSettings(Settings):
    job: PipelineSettings
    priority: Annotated[int, Field(ge=-100, le=100)] = 0
    """From -100 to 100. Higher goes first."""
    in_place: bool = False
    """Send a file's path and do not upload it. The platform must be allowed to read it there."""
    wait: bool = False
    """Wait for the jobs, and print their results in place of their ids."""
    format: Format = "table"
    """With --wait: table, json, or another format of `analyze`."""
    client: ClientSettings
    s3: S3Settings


class ApiSettings(Settings):
    access: AccessSettings
    submission: SubmissionSettings
    retention: RetentionSettings
    events: KafkaSettings
    sources: SourceSettings
    inference: InferenceSettings
    publishing: PublishSettings
    database: DatabaseSettings
    migrate: Migrate = True
    logs: LogSettings


class WorkerSettings(Settings):
    tasks: TaskSettings
    sources: SourceSettings
    inference: InferenceSettings
    database: DatabaseSettings
    migrate: Migrate = True
    logs: LogSettings


class StandaloneWorkerSettings(Settings):
    """The settings of `tailslate worker`. The workers of `tailslate up` serve no metrics."""

    worker_metrics_port: Port | None = None
    """Serve this worker's Prometheus metrics on this port."""
    worker_metrics_host: str = "127.0.0.1"
    """The address to serve the metrics on."""
    worker: WorkerSettings


class UpSettings(Settings):
    workers: Size | None = None
    """Run exactly this many workers. Default: autoscale."""
    replicas: Size | None = None
    """Run exactly this many Triton replicas. With 0, workers run the models. Default: autoscale."""
    api: ApiSettings
    worker: WorkerSettings
    sizes: SizeSettings
    nodes: PriceSettings


class MigrateSettings(Settings):
    database: DatabaseSettings
    files: StorageSettings
    """Accepted, so that one set of flags serves every service, but not used."""
    logs: LogSettings


class ScalerSettings(Settings):
    kubernetes: KubernetesSettings
    dry_run: bool = False
    """Only log decisions. It takes no lease and stores nothing, so it can run beside a scaler."""
    scale_interval_s: Annotated[float, Field(ge=1, le=120)] = 15
    """The time between decisions. The lease lasts for three of them."""
    triton_instances: PositiveInt = 1
    """The replicas' instance count: how many batches each runs at the same time."""
    scaler_metrics_port: Port = 9090
    """The port for /metrics, /healthz and /readyz."""
    scaler_metrics_host: str = "127.0.0.1"
    """The address to serve the metrics on."""
    sizes: SizeSettings
    nodes: PriceSettings
    publishing: PublishSettings
    database: DatabaseSettings
    migrate: Migrate = True
    files: StorageSettings
    """Accepted, so that one set of flags serves every service, but not used."""
    logs: LogSettings


class PlanSettings(Settings):
    nodes: PriceSettings
    client: ClientSettings
    """Used only for --video-hours-per-day on its own."""


class TritonSettings(Settings):
    server: TritonServerSettings
    models: ModelSettings


class ReplicaSettings(Settings):
    triton_host: Annotated[str, Flag(metavar="IP")] = "127.0.0.1"
    """The address to listen on. In a container, 0.0.0.0."""
    tensorrt: bool = True
    """On a GPU, serve TensorRT engines where they build and pass their check."""
    fp16: bool = True
    """On a GPU, serve the built-in image models in FP16 where they pass their check in it."""
    expect_gpu: bool = False
    """If there is no GPU, report each model as having fallen back to the CPU."""
    startup_s: PositiveFloat = 3600
    """The time allowed for starting. Builds that would outlast it give way to slower back ends."""
    follow_interval_s: PositiveFloat = 10
    """How often to look for new versions of the models."""
    keep_versions_hours: NonNegativeFloat = 24
    """How long a replaced version is still served, for the jobs that began on it."""
    server: TritonServerSettings
    publishing: PublishSettings


class PackageSettings(Settings):
    models: ModelSettings
    s3: S3Settings


COMMANDS: tuple[type[Settings], ...] = (
    AnalyzeSettings,
    ScoreSettings,
    SubmitSettings,
    StandaloneWorkerSettings,
    UpSettings,
    MigrateSettings,
    ScalerSettings,
    PlanSettings,
    TritonSettings,
    ReplicaSettings,
    PublishSettings,
    PackageSettings,
)
"""Commands share one file and one environment, so a name is valid if any of these has it."""
