"""What an hour of 1080p costs each pipeline. It rewrites the table that `scaler plan` reads."""

import argparse
import asyncio
import csv
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import av

from benchmarks.cost.measure import family_cpu_s, run
from benchmarks.cost.worker import Counting
from tailslate.engine.artefacts import ArtefactCache, Artefacts
from tailslate.engine.conclusion import conclude
from tailslate.engine.inference import pin_served
from tailslate.engine.planner import plan
from tailslate.engine.registry import load_pipelines, models_used
from tailslate.engine.scanner import scan
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tailslate.result import Result
from tailslate_models import LocalTriton, fetch
from tailslate_services.scaler.cost import SECONDS_AN_HOUR
from tailslate_services.scaler.pipeline_costs import DECODE, TABLE, Cost, read_table

# These look closely at a title's ends and little between, so a clip would overstate their cost.
WHOLE_FILM = ["credits", "cues", "series"]
# These cost the same for each minute.
CLIP = ["shots", "text", "labels", "index", "speech"]

HEADINGS = ["For a video-hour", "Worker CPU s", "Inference CPU s", "MB read", "MB sent to Triton"]
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error"]


async def analyse(path: Path, name: str, connector: Counting) -> Result:
    """A worker's steps, one segment after another, with no artefact from an earlier run."""
    pipelines, scans = load_pipelines(name), []
    pins = await pin_served(connector, models_used(pipelines))
    with FileSource(path) as source, TemporaryDirectory() as cache:
        video, probing = probe(source)
        with Reader(source, video) as reader:
            while segments := plan(video, pipelines, scans):
                scans += [await scan(reader, each, pipelines, connector, pins) for each in segments]
        artefacts = Artefacts(ArtefactCache(Path(cache)), video.fingerprint, pipelines, pins)
        kept = artefacts.complete(video, scans)
    return conclude(
        video, pipelines, scans, probing=probing, models=pins, backend="triton", artefacts=kept
    )


async def pipeline_cost(name: str, path: Path, warm_up: Path) -> Cost:
    models = map(fetch, models_used(load_pipelines(name)))
    with LocalTriton(models, threads=1, follow=False) as triton:
        async with Counting([triton.address]) as connector:
            await analyse(warm_up, name, connector)  # Start-up is not counted.
            connector.sent_bytes = 0
            worker_s, triton_s = time.process_time(), family_cpu_s(triton.pid)
            result = await analyse(path, name, connector)
            worker_s = time.process_time() - worker_s
            triton_s = family_cpu_s(triton.pid) - triton_s if connector.sent_bytes else 0
    spent = Cost(worker_s, triton_s, result.stats.bytes_read / 1e6, connector.sent_bytes / 1e6)
    return hourly(spent, result.video.duration_s)


def decoding_cost(clip: Path) -> Cost:
    began = time.process_time()
    with av.open(clip) as container:
        container.streams.video[0].thread_count = 1
        seconds = max(frame.time for frame in container.decode(video=0))
    return hourly(Cost(time.process_time() - began, 0, clip.stat().st_size / 1e6, 0), seconds)


def hourly(spent: Cost, video_s: float) -> Cost:
    return Cost(*(float(f"{each * SECONDS_AN_HOUR / video_s:.3g}") for each in spent))


def first_seconds(film: Path, seconds: float, path: Path) -> Path:
    run([*FFMPEG, "-t", seconds, "-i", film, "-c", "copy", path])
    return path


def with_sound(film: Path, film_s: float, sound: Path, path: Path) -> Path:
    inputs = ["-i", film, "-stream_loop", -1, "-i", sound, "-map", "0:v:0", "-map", "1:a:0"]
    run([*FFMPEG, *inputs, "-t", film_s, "-c", "copy", path])
    return path


def store(name: str, cost: Cost, table: Path) -> None:
    rows = (read_table(table) if table.exists() else {}) | {name: cost}
    with table.open("w") as file:
        lines = [(name, *(f"{each:g}" for each in cost)) for name, cost in rows.items()]
        csv.writer(file, lineterminator="\n").writerows([("name", *Cost._fields), *lines])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.load.pipelines", description=__doc__)
    parser.add_argument("film", type=Path, help="a whole film, in 1080p")
    parser.add_argument("--sound", type=Path, help="a video with dialogue, whose sound is looped")
    names = [DECODE, *CLIP, *WHOLE_FILM]
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="keep other rows")
    parser.add_argument("--clip-s", type=float, default=60, help=f"for {', '.join(CLIP)}")
    parser.add_argument("--table", type=Path, default=TABLE)
    asked = parser.parse_args()

    with av.open(asked.film) as container:
        film_s = container.duration / av.time_base
        if not (asked.sound or container.streams.audio):
            parser.error(f"{asked.film} has no sound, so give --sound")
    with TemporaryDirectory() as folder:
        film = asked.film
        if asked.sound:
            film = with_sound(film, film_s, asked.sound, Path(folder, "film.mp4"))
        clip = first_seconds(film, asked.clip_s, Path(folder, "clip.mp4"))
        warm_up = first_seconds(film, 0.5, Path(folder, "warm_up.mp4"))
        print(f"| {' | '.join(HEADINGS)} |\n" + "|---" * len(HEADINGS) + "|")
        for name in asked.only:
            if name == DECODE:
                cost = decoding_cost(clip)
            else:
                cost = asyncio.run(pipeline_cost(name, clip if name in CLIP else film, warm_up))
            store(name, cost, asked.table)  # Row by row, so that a broken run loses nothing.
            print(f"| `{name}` | {' | '.join(f'{each:,g}' for each in cost)} |", flush=True)


if __name__ == "__main__":
    main()
