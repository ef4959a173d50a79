"""Render titles whose credits are known to the frame, for `tailslate score OUT/truth.json`.

Seeds below 1000 are for tuning. Seeds from 1000 up are for scoring only: change nothing in a
detector because of what it does on them. The kinds of title come in turn as the seed rises, and
a seed gives the same title wherever the fonts and the footage are the same.
"""

import argparse
import json
import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from random import Random

import av
import cv2

from benchmarks.credits.encode import Encoding, encode, truth
from benchmarks.credits.footage import HEIGHT, landscape, takes
from benchmarks.credits.frames import Picture
from benchmarks.credits.kinds import KINDS
from benchmarks.credits.studio import Studio
from benchmarks.credits.words import NoFontError, Words

# The picture's width and height, and the file's height: 16:9, letterboxed, scope, and 4:3.
_SHAPES = [(640, HEIGHT, HEIGHT)] * 3 + [(640, 272, HEIGHT), (640, 272, 272), (480, HEIGHT, HEIGHT)]
_PORTRAIT = (204, HEIGHT, HEIGHT)
_FIRST_SCORING_SEED = 1000


def render(seed: int, folder: Path, footage: Sequence[Picture]) -> dict[str, object]:
    """Write one title, and return its entry in truth.json."""
    rng, kind = Random(seed), KINDS[seed % _FIRST_SCORING_SEED % len(KINDS)]
    width, height, file_height = _PORTRAIT if kind.portrait else rng.choice(_SHAPES)
    how = Encoding(
        width,
        file_height,
        rate=Fraction(rng.choice(kind.rates)),
        gop_s=rng.choice([0.5, 1, 2, 2, 4, 5, 10]),
        keyframes_at_cuts=rng.random() < 0.5,
        b_frames=rng.choice([0, 0, 2]),
        crf=rng.randint(23, 30),
        grain=rng.choice([0, 0, 0, 0, 2, 4]),
    )
    clips = kind.script(Studio(rng, Words(rng, rng.choice(kind.languages)), footage, width, height))
    spans, chapters = truth(clips, how.rate), []
    if kind.early_chapter_s:
        start_s = next(span["start_s"] for span in spans if span["type"] == "end_credits")
        start_s -= kind.early_chapter_s
        chapters = [("Film", 0.0, start_s), ("Credits", start_s, spans[-1]["end_s"])]
    # Named by the seed alone, so that the name tells a detector nothing.
    path = folder.resolve() / f"{seed:04}.{rng.choice(['mp4', 'mp4', 'mkv'])}"
    encode(path, clips, how, chapters)
    return {"id": f"{seed:04}_{kind.name}", "file": str(path), "spans": spans}


def _seeds(text: str) -> range:
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    if not match or not (seeds := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise argparse.ArgumentTypeError(f"expected N or FIRST-LAST, not {text!r}")
    return seeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder for the titles and truth.json")
    parser.add_argument(
        "--seeds", type=_seeds, default=range(len(KINDS)), help="FIRST-LAST; one of each kind"
    )
    parser.add_argument(
        "--footage",
        nargs="+",
        action="extend",
        metavar="FOLDER|FILE[:START-END]",
        help="videos with no credits to cut the story from; without them it is rendered",
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)  # On frames this small, threads cost more than they save.
    try:
        footage = takes(args.footage) if args.footage else [landscape(n) for n in range(16)]
        args.out.mkdir(parents=True, exist_ok=True)
        titles = []
        for seed in args.seeds:
            titles.append(render(seed, args.out, footage))
            (args.out / "truth.json").write_text(json.dumps(titles, indent=1))
            print(titles[-1]["id"], flush=True)
    except (NoFontError, OSError, ValueError, av.FFmpegError) as error:
        parser.exit(1, f"error: {error}\n")


if __name__ == "__main__":
    main()
