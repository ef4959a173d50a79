"""The CPU time of `index`, start-up included.

python -m benchmarks.search.indexing CACHE VIDEO...

The embeddings are left in CACHE, which must have none of these videos yet.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.cost.measure import TAILSLATE, run, verdict
from tailslate_models import default_cache_dir, fetch


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path)
    parser.add_argument("videos", type=Path, nargs="+")
    args = parser.parse_args()
    fetch("visual_recognition")
    args.cache.mkdir(parents=True, exist_ok=True)
    if not (args.cache / "models").exists():
        (args.cache / "models").symlink_to(default_cache_dir() / "models")
    cpu_s = minutes = 0
    for video in args.videos:
        command = [TAILSLATE, "analyze", video, "-p", "index", "--format", "json"]
        ran = run([*command, "--cache-dir", args.cache])
        stats, duration_s = ran.json()["stats"], ran.json()["video"]["duration_s"]
        if not (embedded := stats["inferences"].get("visual_recognition")):
            raise SystemExit(f"{video} is indexed already, or black")
        print(
            f"{video.name}: {duration_s:.0f} s, {embedded} embeddings, "
            f"{stats['frames_decoded']} frames decoded, {ran.cpu_s:.1f} CPU s",
            flush=True,
        )
        cpu_s, minutes = cpu_s + ran.cpu_s, minutes + duration_s / 60
    return verdict("CPU seconds a minute", cpu_s / minutes, 8)


if __name__ == "__main__":
    sys.exit(not main())
