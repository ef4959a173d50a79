"""Settings for where models are kept, and for the Triton servers that run them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import FilePath, PositiveInt

from tailslate_services.settings.group import Commas, Flag, Port, Settings
from tailslate_services.settings.sources import S3Settings

if TYPE_CHECKING:
    from tailslate_connector import Tls
    from tailslate_models.library import ModelLibrary


class ModelSettings(Settings):
    cache_dir: Path | None = None
    """Where downloaded models and the local Triton are kept. Default: the user's cache folder."""
    models_dir: Path | None = None
    """Take the models' weights from this folder, instead of downloading them."""
    model_store: Path | None = None
    """Where the models that you add are kept. Default: `models`, in the user's data folder."""

    def library(self) -> "ModelLibrary":
        from tailslate_models.library import ModelLibrary

        return ModelLibrary(self.cache_dir, self.models_dir, self.model_store)


class InferenceSettings(Settings):
    """Where pipelines' models run: on Triton if `triton` is set, and otherwise in process."""

    triton: Annotated[Commas, Flag(metavar="HOST:PORT,...")] = ()
    """Triton replicas, or a DNS name or load balancer for them."""
    triton_tls: bool = False
    """Connect to Triton with TLS. Implied by a CA, certificate or key file."""
    triton_ca_file: FilePath | None = None
    """The CA that signed Triton's certificate, if the system does not know it."""
    triton_cert_file: FilePath | None = None
    """The client certificate, if Triton requires one."""
    triton_key_file: FilePath | None = None
    """The client certificate's private key."""
    models: ModelSettings

    @property
    def tls(self) -> "Tls | None":
        from tailslate_connector import Tls

        files = (self.triton_ca_file, self.triton_cert_file, self.triton_key_file)
        return Tls(*files) if self.triton_tls or any(files) else None


class TritonServerSettings(Settings):
    grpc_port: Port = 8001
    """Triton's gRPC port, which `--triton` connects to. For any port, 0 picks a free one."""
    http_port: Port = 8000
    """Triton's HTTP port."""
    metrics_port: Port = 8002
    """Triton's Prometheus port."""
    models: Commas = ()
    """The models to serve. Default: all but the optional ones."""
    extra_models: Commas = ()
    """Optional models to serve as well: speech_recognition."""
    instances: PositiveInt = 1
    """How many copies of each model run at the same time."""
    threads: PositiveInt | None = None
    """Threads for each copy. Default: the cores, divided among the copies."""


class PublishSettings(Settings):
    published_models: Annotated[str | None, Flag(metavar="FOLDER|s3://BUCKET/PREFIX")] = None
    """Where `models publish` puts new versions, and the services look for them."""
    s3: S3Settings
    models: ModelSettings
