"""The service that `tailslate models serve` runs: one Triton replica of a cluster."""

import logging
from collections.abc import Sequence

from tailslate_models import Model, ModelError
from tailslate_models.builtin.catalog import standard_models
from tailslate_models.store import remote
from tailslate_models.tensorrt.gpu import Gpu
from tailslate_models.triton.config import Placement
from tailslate_models.triton.placement import PlacementChooser
from tailslate_models.triton.server import TritonServer
from tailslate_services.settings.commands import ReplicaSettings
from tailslate_services.sources.remote_store import BucketStore

# The `models` commands print this logger's messages.
_log = logging.getLogger("tailslate_models")


class ReplicaService(TritonServer):
    """Pulls published versions and serves them, on `gpu` if it can. `flags` go to tritonserver."""

    def __init__(self, settings: ReplicaSettings, gpu: Gpu | None, flags: Sequence[str]) -> None:
        server, library = settings.server, settings.publishing.models.library()
        location = settings.publishing.published_models
        self._published = BucketStore(location, settings.publishing.s3) if location else None
        self._settings = settings
        self._last_pull_error: str | None = None
        cpu = Placement(instances=server.instances, threads=server.threads)
        self._placer = PlacementChooser(
            library.cache_dir,
            gpu,
            cpu=cpu,
            tensorrt=settings.tensorrt,
            fp16=settings.fp16,
            expect_gpu=settings.expect_gpu,
            remote=self._published,
        )
        super().__init__(
            library,
            models=(),  # None is required: a model that cannot load must not stop the replica.
            place=self._placer,
            follow=self._models_to_serve,
            interval_s=settings.follow_interval_s,
            host=settings.triton_host,
            ports=(server.grpc_port, server.http_port, server.metrics_port),
            flags=flags,
            log_to_stderr=True,
        )

    def start(self) -> None:
        with self._placer.within(self._settings.startup_s):
            super().start()

    def _models_to_serve(self) -> list[Model]:
        self._pull()
        chosen = self._settings.server.models
        names = {*(chosen or standard_models()), *self._settings.server.extra_models}
        stored = self._library.store.served(names, self._settings.keep_versions_hours * 3600)
        stored = [model for model in stored if not chosen or model.id.name in names]
        built_in = names - {model.id.name for model in stored}
        return stored + [self._library.fetch(name) for name in built_in]

    def _pull(self) -> None:
        """A failure is only a warning, as the versions that are already here can be served."""
        try:
            if self._published:
                remote.pull(self._published, self._library.store)
            self._last_pull_error = None
        except ModelError as error:
            if self._last_pull_error != str(error):
                _log.warning("cannot get new versions: %s", error)
            self._last_pull_error = str(error)
