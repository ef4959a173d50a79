"""The user's own inputs for a model: frames of videos, or rows of a CSV file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tailslate_services.cli.models.command import current
from tailslate_services.settings.models import ModelSettings

if TYPE_CHECKING:
    from tailslate import Pixels
    from tailslate_models import Model
    from tailslate_models.checking.samples import Samples
    from tailslate_models.store.folder import ModelStore
    from tailslate_models.store.record import Record

# Enough for a worst case to show, and few enough to check SigLIP in a minute.
FRAMES, ROWS = 32, 1000

Videos = Annotated[
    list[str] | None,
    typer.Option("--video", metavar="VIDEO|URL", help="Take frames from this. May be repeated."),
]
Csv = Annotated[Path | None, typer.Option("--csv", metavar="PATH", help="Take rows from this.")]
Count = Annotated[
    int | None,
    typer.Option("--samples", min=2, metavar="N", help=f"Default: {FRAMES} frames or {ROWS} rows."),
]


def kept_samples(
    store: "ModelStore",
    record: "Record",
    settings: ModelSettings,
    videos: Sequence[str] | None,
    csv: Path | None,
    count: int | None,
) -> Path:
    """The samples' file in the store. With none given, those that were given last time."""
    from dataclasses import replace

    from tailslate_models import ModelError
    from tailslate_models.checking.samples import Samples, read_csv

    model = record.current
    if videos and csv:
        raise ModelError("give --video or --csv, not both")
    if csv:
        samples = read_csv(csv, model.inputs, count or ROWS)
    elif videos:
        samples = _from_videos(videos, model, settings, count or FRAMES)
    elif record.samples and Samples.load(record.samples).fit(model.inputs):
        return record.samples
    else:
        flag = "--video" if model.inputs[0].is_image else "--csv"
        raise ModelError(f"this needs real inputs for {model.id.name}; give {flag}")
    with store.scratch() as scratch:
        path = store.keep(samples.save(scratch / "samples.npz"))
    store.update(model.id.name, lambda now: replace(now or record, samples=path))
    return path


def _from_videos(
    videos: Sequence[str], model: "Model", settings: ModelSettings, count: int
) -> "Samples":
    import numpy as np

    from tailslate_models import ModelError
    from tailslate_models.checking.samples import Samples

    spec, *others = model.inputs
    if others or not spec.is_image or -1 in spec.usual_shape:
        takes = ", ".join(map(str, model.inputs))
        raise ModelError(f"{model.id.name} takes {takes}, which is no frame; give --csv")
    height, width, _ = spec.usual_shape
    each = -(-count // len(videos))
    if model.id.name == "text_recognition":
        frames = [frame for video in videos for frame in _frames(video, (960, 544), each)]
        found = list(_lines(frames, current("text_detection", settings), (width, height)))
        found = found[:: max(1, len(found) // count)][:count]
    else:
        found = [frame for video in videos for frame in _frames(video, (width, height), each)]
    if not found:
        raise ModelError(f"the videos have nothing for {model.id.name} to look at")
    return Samples({spec.name: np.stack([pixels for _, pixels in found])}, [at for at, _ in found])


def _frames(name: str, size: tuple[int, int], count: int) -> Iterator[tuple[str, "Pixels"]]:
    """Frames at even intervals, each with its place, prepared as a pipeline would get them."""
    from tailslate import Look, TailslateError
    from tailslate.analyzer import is_url, open_source
    from tailslate.media.batches import batches
    from tailslate.media.probe import probe
    from tailslate.media.reader import Reader

    # Labels are stored and published, and a URL's query may be a secret.
    label = Path(name.partition("?")[0] if is_url(name) else name).name
    try:
        with open_source(name) as source:
            video, _ = probe(source)
            look = Look(span=video.span, size=size, every=-(-video.span.length // count))
            with Reader(source, video) as reader:
                for batch in batches(reader, [look], video.span):
                    for time, pixels in zip(batch.times, batch.pixels, strict=True):
                        yield f"{label} at {video.seconds(time):.1f} s", pixels
    except TailslateError as error:
        raise TailslateError(f"{label}: {error}") from error


def _lines(
    frames: Sequence[tuple[str, "Pixels"]], detector: "Model", size: tuple[int, int]
) -> Iterator[tuple[str, "Pixels"]]:
    """The frames' lines of text, each filling a strip: all that the recognizer ever sees."""
    import cv2
    import numpy as np

    from tailslate_models.checking import runtime

    detect = runtime.load(detector.path)
    for label, frame in frames:
        text_map = detect({"pixels": frame[None]})["text_map"][0]
        _, _, boxes, _ = cv2.connectedComponentsWithStats((text_map > 127).astype(np.uint8))
        # The map is half the frame's size, and marks only the middle of a line.
        for x, y, width, height in (2 * boxes[1:, :4]).tolist():
            left, top, tall = max(0, x - height // 2), max(0, y - height // 2), 2 * height
            crop = frame[top : top + tall, left : left + tall * size[0] // size[1]]
            if width > 2 * height:
                yield label, np.asarray(cv2.resize(crop, size), np.uint8)
