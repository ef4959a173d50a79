"""`credits` on one feature, beside decoding it and beside a scan for black frames."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cost.measure import TAILSLATE, run, verdict
from tailslate_services.settings.sources import StorageSettings
from tailslate_services.sources.storage import Storage
from tests.servers.minio import minio
from tests.services.processes import service

_FFMPEG = ["ffmpeg", "-v", "error", "-threads", "1"]
_NOWHERE = ["-an", "-f", "null", "-"]
TAIL_S = 900


def film_cost(film: Path, credits_s: tuple[float, float], decode_sample_s: float) -> bool:
    ours = run([TAILSLATE, "analyze", film, "--format", "json"])
    result = ours.json()
    duration_s, size = result["video"]["duration_s"], film.stat().st_size
    sample_s = min(decode_sample_s or duration_s, duration_s)
    decode_s = run([*_FFMPEG, "-t", sample_s, "-i", film, *_NOWHERE]).cpu_s * duration_s / sample_s
    black = ["-skip_frame", "nokey", "-sseof", -TAIL_S, "-i", film, "-vf", "blackframe"]
    black_s = run([*_FFMPEG, *black, *_NOWHERE]).cpu_s

    print(f"CPU seconds: credits {ours.cpu_s:.1f}, black-frame scan {black_s:.1f},", end=" ")
    print(f"full decode {decode_s:.0f} (from its first {sample_s:.0f} s)")
    print("stats:", result["stats"])
    found = next((m for m in result["markers"] if m["type"] == "end_credits"), None)
    ends = (found["start_s"], found["end_s"]) if found else (0, 0)
    error_s = max(abs(a - b) for a, b in zip(ends, credits_s, strict=True))
    return all(
        [
            verdict("boundary error, s", error_s, 1),
            verdict("full decode over credits, CPU", decode_s / ours.cpu_s, 60, at_least=True),
            verdict("share of bytes read from disk", result["stats"]["bytes_read"] / size, 0.1),
            verdict("share read from S3", _read_from_s3(film, result["markers"]) / size, 0.1),
            verdict("peak memory, GB", ours.peak_bytes / 1e9, 1.5),
        ]
    )


def _read_from_s3(film: Path, markers: list) -> int:
    """Run the job on the platform, with the film in MinIO."""
    with TemporaryDirectory() as folder, minio() as s3:
        bucket = s3.new_bucket()
        storage = Storage(StorageSettings.of(storage=f"s3://{bucket}", **s3.settings))
        asyncio.run(storage.upload("film.mp4", _chunks(film)))
        settings = {"workers": 2, "replicas": 1, "allow_buckets": bucket, **s3.settings}
        with service("up", Path(folder), **settings) as up:
            job = up.client.submit(f"s3://{bucket}/film.mp4")
            if [marker.model_dump() for marker in up.markers(job)] != markers:
                raise SystemExit("the platform's markers differ from those of `analyze`")
            return up.client.result(job.id).stats.bytes_read


async def _chunks(path: Path) -> AsyncIterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(2**24):
            yield chunk
