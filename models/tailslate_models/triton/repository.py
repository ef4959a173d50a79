"""Writes a Triton model repository."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from tailslate_models.errors import ModelError
from tailslate_models.model import Model
from tailslate_models.triton.config import Placement, config_and_files


def write_repository(
    folder: Path, models: Iterable[Model], *, instances: int = 1, threads: int | None = None
) -> None:
    """Put each model in `folder` under its served name, to run on CPUs.

    A model that has not been tuned gets `instances` copies. Each copy has `threads` threads.
    """
    placement = Placement(instances=instances, threads=threads)
    for model in models:
        for part in model.parts():
            write_model(folder, part, placement)


def write_model(
    repository: Path, model: Model, placement: Placement, *, link: bool = False, name: str = ""
) -> None:
    """Write one model's folder. With `link`, its files are symbolic links.

    Making a hard link would change the file's ctime, and a polling Triton would then reload it.
    """
    name = name or model.id.served_name
    config, files = config_and_files(model, placement, name)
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
        if not files:  # Triton requires the version folder, and S3 cannot store an empty one.
            (version / "empty").touch()
        (version.parent / "config.pbtxt").write_text(config)
    except OSError as error:
        raise ModelError(f"cannot write the model repository: {error}") from error
