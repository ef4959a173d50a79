"""What a frame costs with each preprocessor, from the file to a batch. Needs the extra `dali`.

python -m benchmarks.preprocess VIDEO...
"""

import argparse
from pathlib import Path
from time import process_time

from tailslate import Look, Span
from tailslate.media.batches import batches
from tailslate.media.opening import Preprocess, reader_class
from tailslate.media.probe import probe
from tailslate.media.source import FileSource

SIZES = [(64, 36), (224, 224), (640, 384)]
SECONDS = 10
TRIES = 3


def cpu_ms_a_frame(path: Path, preprocess: Preprocess, size: tuple[int, int]) -> float:
    """For every frame of the video's first seconds, on all of the process's threads."""
    with FileSource(path) as source:
        video, _ = probe(source)
        span = Span(0, video.ticks(SECONDS)).clip(video.span)
        with reader_class(preprocess)(source, video) as reader:
            began = process_time()
            frames = sum(len(b.times) for b in batches(reader, [Look(span=span, size=size)], span))
            return 1000 * (process_time() - began) / frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path, metavar="VIDEO")
    videos = parser.parse_args().videos
    print("| Video | Resized to | OpenCV | DALI |\n|---|---|---|---|")
    for path in videos:
        for size in SIZES:
            opencv, dali = (
                min(cpu_ms_a_frame(path, preprocess, size) for _ in range(TRIES))
                for preprocess in ("opencv", "dali")
            )
            print(f"| {path.name} | {size[0]}x{size[1]} | {opencv:.1f} | {dali:.1f} |", flush=True)


if __name__ == "__main__":
    main()
