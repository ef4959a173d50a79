"""Measures what finding credits costs, and exits with 1 if a target is missed."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cost.architectures import compare
from benchmarks.cost.feature import CREDITS_S, draw_feature
from benchmarks.cost.film import film_cost
from benchmarks.cost.measure import run
from benchmarks.cost.overhead import overhead, second_worker
from benchmarks.cost.savings import TARGETS, savings
from benchmarks.cost.stream import stream_cost

PARTS = ["film", "stream", "savings", "architectures", "overhead", "workers"]

parser = argparse.ArgumentParser("python -m benchmarks.cost", description=__doc__)
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--feature", type=Path, help="a 90-minute 1080p film; default: a drawn one")
parser.add_argument("--credits", type=float, nargs=2, default=CREDITS_S, help="their true times")
parser.add_argument("--films", type=Path, nargs="*", default=[], help="more, for the architectures")
parser.add_argument(
    "--titles", type=Path, required=True, help="a truth.json: the batch is its first 20"
)
parser.add_argument("--short", type=Path, help="a film for the savings; default: the first title")
parser.add_argument("--savings", nargs="+", choices=TARGETS, default=list(TARGETS))
parser.add_argument("--decode-s", type=float, default=240, help="how much to decode; 0 is all")
parser.add_argument("--segments", type=int, default=2, help="how many of the 15 the baselines run")
parser.add_argument("--plot", type=Path)
asked = parser.parse_args()

feature = asked.feature or Path("build/feature.mp4")
if not (asked.feature or feature.exists()):
    draw_feature(feature)

titles = [Path(title["file"]) for title in json.loads(asked.titles.read_text())[:20]]

met = []
if "film" in asked.only:
    met.append(film_cost(feature, asked.credits, asked.decode_s))
if "stream" in asked.only:
    met.append(stream_cost(feature, asked.credits))
if "savings" in asked.only:
    met.append(savings(asked.short or titles[0], asked.savings))
if "architectures" in asked.only:
    met.append(compare([feature, *asked.films], asked.segments, asked.plot))
if "overhead" in asked.only:
    met.append(overhead(titles))
if "workers" in asked.only:
    with TemporaryDirectory() as folder:
        part = Path(folder, "six_minutes.mp4")
        run(["ffmpeg", "-v", "error", "-t", 360, "-i", feature, "-c", "copy", part])
        met.append(second_worker(part))
raise SystemExit(not all(met))
