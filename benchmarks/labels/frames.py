"""Embeds the labelled frames, once: their embeddings are kept in a folder."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from tailslate import Pixels
from tailslate.media.picture import to_pixels
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tailslate_models import fetch
from tailslate_models.checking import runtime

SIZE = (224, 224)


def find(name: str, folders: Iterable[Path]) -> Path:
    """`name` is the end of a path below one of the folders."""
    if path := next((path for folder in folders for path in folder.rglob(name)), None):
        return path
    raise SystemExit(f"{name} is in none of the folders")


def pictures(path: Path, places: Sequence[str], size: tuple[int, int] = SIZE) -> list[Pixels]:
    """A place is a second of a video, or the name of a still in a folder."""
    if path.is_dir():
        stills = (Image.open(next(path.glob(f"{place:0>8}.*"))) for place in places)
        return [np.asarray(still.convert("RGBA").convert("RGB").resize(size)) for still in stills]
    with FileSource(path) as source, Reader(source, video := probe(source)[0]) as reader:
        frames = (reader.frame_from(video.ticks(float(place))) for place in places)
        return [to_pixels(frame.picture, video.track.orientation, size) for frame in frames]


def embeddings(name: str, places: Sequence[str], folders: Iterable[Path], kept: Path) -> np.ndarray:
    files = {place: kept / name / f"{place}.npy" for place in places}
    if missing := [place for place, file in files.items() if not file.exists()]:
        (kept / name).mkdir(parents=True, exist_ok=True)
        for place, pixels in zip(missing, pictures(find(name, folders), missing), strict=True):
            np.save(files[place], _model()({"pixels": pixels[None]})["embedding"][0])
    return np.stack([np.load(files[place]) for place in places])


@cache
def _model():
    return runtime.load(fetch("visual_recognition").path)
