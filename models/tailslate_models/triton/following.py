"""Keeps a running Triton's repository up to date with a changing list of models.

Triton polls the repository. Its API for loading models stays off, as it would let any client run
code. Each version has its own name and loads beside the previous one, so a change fails no request.
"""

import logging
import tempfile
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.triton.config import Placement
from tailslate_models.triton.repository import write_model

_log = logging.getLogger("tailslate_models")


def follow_models(
    repository: Path,
    models: Callable[[], Iterable[Model]],
    place: Callable[[Model], Placement],
    interval_s: float | None,
    stopped: threading.Event,
) -> None:
    """Write `models()` to the repository now, and again every `interval_s` until `stopped`."""
    reported: set[str] = set()

    def warn_once(error: Exception) -> None:
        if str(error) not in reported and not stopped.is_set():
            reported.add(str(error))
            _log.warning("the model repository is not up to date: %s", error)

    def update() -> None:
        parts = {part.id.served_name: part for model in models() for part in model.parts()}
        # Folders enter and leave by rename, so that Triton never polls an incomplete model.
        for name, part in parts.items():
            try:
                if not (repository / name).exists():
                    placement = place(part)
                    with tempfile.TemporaryDirectory(dir=repository.parent) as scratch:
                        write_model(Path(scratch), part, placement, link=True)
                        Path(scratch, name).rename(repository / name)
            except ModelError as error:
                warn_once(error)
        for folder in repository.iterdir():
            if folder.name not in parts:
                with tempfile.TemporaryDirectory(dir=repository.parent) as trash:
                    folder.rename(Path(trash, folder.name))

    def keep_updating() -> None:
        while not stopped.wait(interval_s) and repository.exists():
            try:
                update()
            except (ModelError, OSError) as error:
                warn_once(error)

    update()
    if interval_s:
        # A daemon thread, so that a long TensorRT build does not delay our exit.
        threading.Thread(target=keep_updating, name="follow-models", daemon=True).start()
