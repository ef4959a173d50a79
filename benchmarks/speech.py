"""The word error rate of `speech`, and what it makes of a film with no dialogue.

Exits with 1 if a target is missed. It needs FFmpeg, and `pip install jiwer whisper-normalizer`.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import jiwer
from whisper_normalizer.english import EnglishTextNormalizer

from benchmarks.cost.measure import TAILSLATE, run, verdict
from tailslate import Result
from tailslate.pipelines.speech import Speech
from tailslate_models import LocalTriton, fetch

MAX_READING_ERROR, MAX_INVENTED_WORDS = 0.15, 10
FILMS = {"agent_327": "agent_327", "elephants_dream_first_66s": "elephants_dream"}

normalise = EnglishTextNormalizer()


class Line(NamedTuple):
    start_s: float | None
    text: str


class Case(NamedTuple):
    group: str
    video: Path
    truth: list[Line]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speech", description=__doc__)
    parser.add_argument("titles", type=Path, help="a folder with the films, and speech/")
    parser.add_argument("wordless", type=Path, nargs="*", help="films with no dialogue")
    parser.add_argument("--triton", action="store_true", help="repeat it all on a local Triton")
    options = parser.parse_args()

    models = [fetch(name) for name in Speech.uses]
    server = LocalTriton(models, follow=False) if options.triton else nullcontext()
    with TemporaryDirectory() as folder, server as triton:
        cases = [*_readings(options.titles / "speech" / "librivox", Path(folder))]
        for film, subtitles in FILMS.items():
            truth = _subtitles(options.titles / "speech" / f"{subtitles}.en.vtt")
            cases.append(Case(film, options.titles / f"{film}.mp4", truth))
        cases += [Case(path.stem, path, []) for path in options.wordless]

        print("| Video | Length, s | Words | Wrong | Missed | Added | Error rate | ", end="")
        print("Median start error, s | CPU, s | Same on Triton |\n" + "|---" * 10 + "|")
        met = [
            _report([case for case in cases if case.group == group], triton and triton.address)
            for group in dict.fromkeys(case.group for case in cases)
        ]
    return False in [verdict(*target) for targets in met for target in targets]


def _report(cases: list[Case], triton: str | None) -> list[tuple[str, float, float]]:
    """Print a group's row, and return its targets."""
    group, (results, cpu_s) = cases[0].group, _transcribe(cases)
    truths = [
        [line for line in case.truth if (line.start_s or 0) < result.video.duration_s - 1]
        for case, result in zip(cases, results, strict=True)
    ]
    heard = [[Line(m.start_s, m.attributes["text"]) for m in each.markers] for each in results]
    errors = jiwer.process_words([*map(_text, truths)], [*map(_text, heard)])
    words = errors.hits + errors.substitutions + errors.deletions
    offsets = [offset for pair in zip(truths, heard, strict=True) for offset in _offsets(*pair)]

    targets = []
    if group == "readings":
        targets.append(("word error rate on the readings", errors.wer, MAX_READING_ERROR))
    elif not words:
        targets.append((f"words in {group}", errors.insertions, MAX_INVENTED_WORDS))
    same = "not tried"
    if triton:
        served, _ = _transcribe(cases, "--triton", triton)
        differing = sum(a.markers != b.markers for a, b in zip(results, served, strict=True))
        targets.append((f"transcripts of {group} that differ on Triton", differing, 0))
        same = "no" if differing else "yes"
    row = [group, round(sum(result.video.duration_s for result in results)), words]
    row += [errors.substitutions, errors.deletions, errors.insertions]
    row += [f"{errors.wer:.1%}" if words else "", f"{median(offsets):.2f}" if offsets else ""]
    print("|", " | ".join(map(str, [*row, round(cpu_s), same])), "|", flush=True)
    return targets


def _transcribe(cases: list[Case], *flags: str) -> tuple[list[Result], float]:
    videos = [case.video for case in cases]
    ran = run([TAILSLATE, "analyze", *videos, "-p", "speech", "--format", "json", *flags])
    documents = ran.output.splitlines() if len(videos) > 1 else [ran.output]
    return [Result.model_validate_json(each) for each in documents], ran.cpu_s


def _readings(folder: Path, out: Path) -> Iterator[Case]:
    """Each recording, with a blank picture."""
    for text, name in re.findall(r"<s>(.*)</s> \((.*)\)", (folder / "transcription").read_text()):
        inputs = ["-f", "lavfi", "-i", "color=s=64x64", "-i", folder / f"{name}.wav"]
        video = out / f"{name}.mp4"
        subprocess.run(["ffmpeg", "-v", "error", *inputs, "-shortest", video], check=True)
        yield Case("readings", video, [Line(None, text)])


def _subtitles(path: Path) -> list[Line]:
    cues = re.findall(r"(\d+):(\d+):([\d.]+) --> .*\n((?:.+\n?)+)", path.read_text("utf-8-sig"))
    return [Line(3600 * int(h) + 60 * int(m) + float(s), text) for h, m, s, text in cues]


def _text(lines: list[Line]) -> str:
    return " ".join(normalise(line.text).strip() for line in lines)


def _offsets(truth: list[Line], heard: list[Line]) -> Iterator[float]:
    """For each subtitle, how far off the nearest marker is that starts with the same word."""
    for line in (line for line in truth if line.start_s is not None):
        first = _text([line]).split()[:1]
        alike = [each for each in heard if _text([each]).split()[:1] == first]
        if near := [gap for each in alike if (gap := abs(each.start_s - line.start_s)) < 5]:
            yield min(near)


if __name__ == "__main__":
    sys.exit(main())
