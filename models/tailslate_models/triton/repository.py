"""Writes a Triton model repository."""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.triton.config import Placement, layout


def write_repository(
    folder: Path, models: Iterable[Model], *, instances: int = 1, threads: int | None = None
) -> None:
    """Put each model in `folder` under its served name, to run on CPUs.

    A model that has not been tuned gets `instances` copies. Each copy has `threads` threads.
    """
    placement = on_cpu(instances, threads)
    for model in models:
        for part in model.parts():
            write_model(folder, part, placement)


def on_cpu(instances: int, threads: int | None) -> Placement:
    if instances < 1:
        raise ModelError(f"instances must be at least 1, not {instances}")
    if threads is not None and threads < 1:
        raise ModelError(f"threads must be at least 1, not {threads}")
    return Placement(instances=instances, threads=threads)


def write_model(
    repository: Path, model: Model, placement: Placement, *, link: bool = False, name: str = ""
) -> None:
    """Write one model's folder. With `link`, its files are symbolic links.

    Hard links would not do: making one touches the file, and a Triton that polls then reloads it.
    """
    name = name or model.id.served_name
    config, files = layout(model, placement, name)
    version = repository / name / "1"
    try:
        shutil.rmtree(version, ignore_errors=True)
        version.mkdir(parents=True)
        for file, source in files.items():
            # Python would look for a linked script's imports beside its target.
            if link and source.suffix != ".py":
                (version / file).symlink_to(source.resolve(strict=True))
            else:
                shutil.copyfile(source, version / file)
        if not files:  # Triton wants the folder, and S3 has no empty ones.
            (version / "empty").touch()
        (version.parent / "config.pbtxt").write_text(config)
    except OSError as error:
        raise ModelError(f"cannot write the model repository: {error}") from error


def add_live(repository: Path, model: Model, placement: Placement) -> None:
    """Add a model by rename, so that a Triton that polls never sees a part of it."""
    name = model.id.served_name
    with tempfile.TemporaryDirectory(dir=repository.parent) as scratch:
        write_model(Path(scratch), model, placement, link=True)
        Path(scratch, name).rename(repository / name)


def remove_live(folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent.parent) as scratch:
        folder.rename(Path(scratch, folder.name))
