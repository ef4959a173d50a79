"""`series` on a 45-minute 1080p episode, against a full decode.

python -m benchmarks.series.cost big_buck_bunny.mp4 episode.mkv
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cost.measure import TAILSLATE, run, verdict

LOOP_S, LOOPS = 30, 90
# The episode is a loop, so a full decode is timed on this many loops and multiplied up.
DECODED_LOOPS = 6
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error", "-y"]
ENCODING = (
    "-vf scale=1920:1080,noise=alls=3:allf=t -c:v libx264 -preset superfast -b:v 5M -bf 3 -g 96"
    " -c:a aac -ac 2 -ar 48000 -map_chapters -1"
)


def draw_episode(footage: Path, path: Path) -> None:
    with TemporaryDirectory() as scratch:
        loop = Path(scratch, "loop.mkv")
        run([*FFMPEG, "-ss", 130, "-t", LOOP_S, "-i", footage, *ENCODING.split(), loop])
        run([*FFMPEG, "-stream_loop", LOOPS - 1, "-i", loop, "-c", "copy", path])


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("episode", type=Path, help="an .mkv file, which is made if it is missing")
    args = parser.parse_args()
    if not args.episode.exists():
        draw_episode(args.footage, args.episode)
    decode = [*FFMPEG, "-threads", 1, "-t", LOOP_S * DECODED_LOOPS, "-i", args.episode]
    full_s = run([*decode, "-an", "-f", "null", "-"]).cpu_s * LOOPS / DECODED_LOOPS
    with TemporaryDirectory() as cache:
        command = [TAILSLATE, "analyze", args.episode, "-p", "series", "--format", "json"]
        first, again = (run([*command, "--cache-dir", cache]) for _ in range(2))
        size = sum(path.stat().st_size for path in Path(cache).glob("artefacts/*/*"))
    frames = first.json()["stats"]["frames_decoded"]
    print(f"full decode {full_s:.0f} CPU s; series {first.cpu_s:.0f} CPU s, {frames} frames")
    print(f"from its artefact {again.cpu_s:.1f} CPU s; the artefact has {size / 1e6:.2f} MB")
    print(f"peak memory {first.peak_bytes / 1e6:.0f} MB")
    return verdict("share of a full decode", first.cpu_s / full_s, 0.25)


if __name__ == "__main__":
    sys.exit(not main())
