"""A real Triton server on this machine's CPUs."""

import time
from collections.abc import Iterable
from pathlib import Path

from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.store.folder import ModelStore
from tailslate_models.triton.following import FollowingTriton
from tailslate_models.triton.repository import on_cpu

# Reading the store costs a few small files.
_FOLLOW_INTERVAL_S = 2.0


class LocalTriton(FollowingTriton):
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
    ) -> None:
        self._models = given = tuple(models)
        placement, store = on_cpu(instances, threads), ModelStore()
        names = {model.id.name for model in given}
        super().__init__(
            lambda: [*given, *(store.served(names) if follow else ())],
            lambda model, installation: placement,
            interval_s=_FOLLOW_INTERVAL_S if follow else None,
            cache_dir=cache_dir,
            grpc_port=grpc_port,
            http_port=http_port,
            metrics_port=metrics_port,
            flags=["--allow-gpu-metrics=false"],
        )

    def start(self) -> None:
        """Return once `models` are ready. The first start in a cache installs Triton."""
        super().start()
        for model in self._models:
            while (state := self.states().get(model.id.served_name)) == "LOADING":
                time.sleep(0.1)  # It has failed once, and the reason is gone while it tries again.
            if state != "READY":
                self.stop()
                raise ModelError(f"Triton cannot load {model.id.name}: {state or self.log_tail()}")
