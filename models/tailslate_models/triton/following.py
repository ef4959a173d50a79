"""A Triton whose repository follows a list of models that changes.

Triton polls the repository, so its API for loading models, which would let any client run code on
it, stays off. A version has a name of its own and loads beside the last, so no request fails.
"""

import logging
import threading
from collections.abc import Callable, Iterable, Sequence
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.triton.config import Placement
from tailslate_models.triton.repository import add_live, remove_live
from tailslate_models.triton.server import LOOPBACK, TritonServer

if TYPE_CHECKING:
    from tailslate_models.triton.install import Installation

_POLLING = (
    "--model-control-mode=poll",
    # A version that cannot load, or one that is leaving, must not take the others out of service.
    "--exit-on-error=false",
    "--strict-readiness=false",
)

_log = logging.getLogger("tailslate_models")


class FollowingTriton(TritonServer):
    """Serves what `wanted` returns, which it asks every `interval_s`, where `place` says."""

    def __init__(
        self,
        wanted: Callable[[], Iterable[Model]],
        place: Callable[[Model, "Installation"], Placement],
        *,
        interval_s: float | None,
        cache_dir: Path | None = None,
        host: str = LOOPBACK,
        grpc_port: int = 0,
        http_port: int = 0,
        metrics_port: int = 0,
        flags: Sequence[str] = (),
        echo: bool = False,
    ) -> None:
        # At each poll, Triton also tries again any version that has failed to load.
        polling = [*_POLLING, f"--repository-poll-secs={ceil(interval_s)}"] if interval_s else []
        super().__init__(
            self._begin,
            cache_dir=cache_dir,
            host=host,
            grpc_port=grpc_port,
            http_port=http_port,
            metrics_port=metrics_port,
            flags=[*polling, *flags],
            echo=echo,
        )
        self._wanted, self._place, self._interval_s = wanted, place, interval_s
        self._stopped = threading.Event()

    def stop(self) -> None:
        self._stopped.set()
        super().stop()

    def _begin(self, repository: Path, installation: "Installation") -> None:
        self._stopped = stopped = threading.Event()
        reported: set[str] = set()

        def report(error: Exception) -> None:
            if str(error) not in reported and not stopped.is_set():
                reported.add(str(error))
                _log.warning("the model repository is not up to date: %s", error)

        def sync() -> None:
            parts = {p.id.served_name: p for model in self._wanted() for p in model.parts()}
            for name, part in parts.items():
                try:
                    if not (repository / name).exists():
                        add_live(repository, part, self._place(part, installation))
                except ModelError as error:
                    report(error)
            for folder in repository.iterdir():
                if folder.name not in parts:
                    remove_live(folder)

        def follow() -> None:
            while not stopped.wait(self._interval_s) and repository.exists():
                try:
                    sync()
                except (ModelError, OSError) as error:
                    report(error)

        sync()
        if self._interval_s:
            # A daemon, so that an engine's long build does not hold up our exit.
            threading.Thread(target=follow, name="follow-models", daemon=True).start()
