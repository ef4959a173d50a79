"""Sample inputs for a model, from the user's own videos or CSV file."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tailslate.contract import Batch, Look, Pixels
from tailslate.errors import TailslateError
from tailslate.evaluation.csv_samples import parse_csv
from tailslate.evaluation.table import TableError, read_text
from tailslate.lettering.lines import detection_size, to_boxes, to_strip
from tailslate.media.batches import batches
from tailslate.media.http import redact
from tailslate.media.opening import open_source
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate_models import Model, ModelError, TensorSpec
from tailslate_models.checking import runtime
from tailslate_models.checking.samples import Samples
from tailslate_models.library import ModelLibrary
from tailslate_models.store.record import Record

# Enough for a worst case to show, and few enough to check SigLIP in a minute.
_DEFAULT_FRAMES, _DEFAULT_ROWS = 32, 1000
# Only a CSV file's first rows are used, so a huge file need not fit in memory.
_CSV_BYTES_READ = 64_000_000


def store_samples(
    library: ModelLibrary,
    record: Record,
    videos: Sequence[str] | None,
    csv: Path | None,
    count: int | None,
) -> Path:
    """Save samples in the model store, and return their path. With none given, reuse the last."""
    model = record.current
    if videos and csv:
        raise ModelError("give --video or --csv, not both")
    if csv:
        samples = read_csv(csv, model.inputs, count or _DEFAULT_ROWS)
    elif videos:
        samples = from_videos(library, model, videos, count or _DEFAULT_FRAMES)
    elif last := last_samples(record):
        return last
    else:
        flag = "--video" if model.inputs[0].is_image else "--csv"
        raise ModelError(f"this needs real inputs for {model.id.name}; give {flag}")
    path = library.store.write(samples.to_npz(), ".npz")
    library.store.update(model.id.name, lambda latest: replace(latest or record, samples=path))
    return path


def last_samples(record: Record) -> Path | None:
    """The samples that were last given for a model, if they still fit its inputs."""
    fit = record.samples and Samples.load(record.samples).match(record.current.inputs)
    return record.samples if fit else None


def read_csv(path: Path, inputs: Sequence[TensorSpec], count: int) -> Samples:
    try:
        return parse_csv(read_text(path, _CSV_BYTES_READ), path, inputs, count)
    except TableError as error:
        raise ModelError(f"{path}: {error}") from None


def from_videos(library: ModelLibrary, model: Model, videos: Sequence[str], count: int) -> Samples:
    """Frames at even intervals, or their lines of text, prepared as the pipelines prepare them."""
    spec, *others = model.inputs
    if others or not spec.is_image or -1 in spec.usual_shape:
        takes = ", ".join(map(str, model.inputs))
        raise ModelError(f"{model.id.name} takes {takes}, which is no frame; give --csv")
    height, width, _ = spec.usual_shape
    per_video = math.ceil(count / len(videos))
    found: list[tuple[str, Pixels]] = []
    if model.id.name == "text_recognition":
        detect = runtime.load(library.fetch("text_detection").path)
        for label, batch, index in _frames(videos, per_video, size=None):
            [text_map] = detect({"pixels": batch.pixels[index : index + 1]})["text_map"]
            # Samples are stored as one tensor, so all the strips get the same width.
            found += [(label, to_strip(batch.crop(index, *b), width)) for b in to_boxes(text_map)]
        found = found[:: max(1, len(found) // count)][:count]
    else:
        frames = _frames(videos, per_video, (width, height))
        found = [(label, batch.pixels[index]) for label, batch, index in frames]
    if not found:
        raise ModelError(f"the videos have nothing for {model.id.name} to look at")
    labels, images = zip(*found, strict=True)
    return Samples({spec.name: np.stack(images)}, labels)


def _frames(
    videos: Sequence[str], count: int, size: tuple[int, int] | None
) -> Iterator[tuple[str, Batch, int]]:
    """`count` frames of each video: a label, the frame's batch, and its index in the batch.

    With no `size`, frames come at the text detector's size, and can be cropped.
    """
    for location in videos:
        # Labels are stored and published, and a URL's query may be a secret.
        name = Path(redact(location)).name
        try:
            with open_source(location) as source:
                video, _ = probe(source)
                span, every = video.span, math.ceil(video.span.length / count)
                look = Look(
                    span=span, size=size or detection_size(video), every=every, crops=not size
                )
                with Reader(source, video) as reader:
                    for batch in batches(reader, [look], span):
                        for index, time in enumerate(batch.times):
                            yield f"{name} at {video.seconds(time):.1f} s", batch, index
        except TailslateError as error:
            raise TailslateError(f"{name}: {error}") from error
