"""Reads rendered rolls of credits. Exits with 1 if under 95% of a roll's lines are exact."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.text.roll import render, score
from tailslate import analyze

TARGET = 0.95


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.text", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--credits", type=int, default=40, help="in each roll")
    parser.add_argument("--font", type=Path, help="a TrueType file; by default Pillow's own")
    parser.add_argument("--size", type=int, default=24, help="of the font, in pixels")
    options = parser.parse_args()

    missed = False
    print("| Layout | Lines exact | Other lines | Pairs exact | Other pairs |\n" + "|---" * 5 + "|")
    for layout, columns in {"two columns": True, "centred": False}.items():
        with TemporaryDirectory() as folder:
            path = Path(folder, "roll.mp4")
            style = {"columns": columns, "font": options.font, "size": options.size}
            pairs = render(path, options.seed, options.credits, **style)
            found = [m.attributes for m in analyze(path, {"text": {"credits": True}}).markers]
        lines = [line for pair in pairs for line in pair]
        right, other = score(lines, (each["text"] for each in found if "text" in each))
        paired, odd = score(
            pairs, ((each["role"], each["name"]) for each in found if "role" in each)
        )
        print(
            f"| {layout} | {right} of {len(lines)} | {other} | {paired} of {len(pairs)} | {odd} |"
        )
        missed |= right < TARGET * len(lines) or other > (1 - TARGET) * len(lines)
    return missed


if __name__ == "__main__":
    sys.exit(main())
