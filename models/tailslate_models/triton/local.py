"""A real Triton server on this machine's CPUs."""

from collections.abc import Iterable
from pathlib import Path

from tailslate_models.library import ModelLibrary
from tailslate_models.model import Model
from tailslate_models.triton.config import Placement
from tailslate_models.triton.server import TritonServer

# It can be short, because checking the model store only reads a few small files.
_FOLLOW_INTERVAL_S = 2.0


class LocalTriton(TritonServer):
    """Serves `models` on loopback, from `start()` until `stop()` or the end of this process.

    With `follow`, it also serves the models that the user has added, and new versions as they
    come. A port of 0 means any free one. A model that has not been tuned gets `instances`
    processes. Each has `threads` threads; by default they share out the cores.
    """

    def __init__(
        self,
        models: Iterable[Model],
        *,
        cache_dir: Path | None = None,
        grpc_port: int = 0,
        http_port: int = 0,
        metrics_port: int = 0,
        instances: int = 1,
        threads: int | None = None,
        follow: bool = True,
        _library: ModelLibrary | None = None,  # Tailslate's own commands pass theirs.
    ) -> None:
        library, models = _library or ModelLibrary(cache_dir), list(models)
        names = {model.id.name for model in models}
        placement = Placement(instances=instances, threads=threads)
        super().__init__(
            library,
            models,
            lambda model, installation: placement,
            follow=lambda: library.store.served(names) if follow else (),
            interval_s=_FOLLOW_INTERVAL_S if follow else None,
            ports=(grpc_port, http_port, metrics_port),
            flags=["--allow-gpu-metrics=false"],
        )
