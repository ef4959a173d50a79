"""One run of `tailslate score`: a row for each title as it is analysed, and then the totals."""

import asyncio
import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from rich.cells import cell_len, set_cell_size
from rich.console import Console

from tailslate import Analyzer, Result, TailslateError
from tailslate.evaluation.scoring import Score, Totals, score, total
from tailslate.evaluation.truth import LabelsError, Title, read_titles
from tailslate_connector import ConnectorError
from tailslate_models import ModelError
from tailslate_services.cli.output.console import complain, printable, progress_bar, say
from tailslate_services.settings.commands import ScoreSettings

_FAILED, _MISUSED, _INTERRUPTED = 1, 2, 130

# The table's headings, each as wide as its column.
_HEADINGS = ("    start", "story lost", "  credits found", "scenes", "confidence")


def run(labels: Path, settings: ScoreSettings, as_json: bool) -> int:
    """Score the titles in a file of labels, and return the exit status."""
    try:
        card = _Scorecard(read_titles(labels), settings, as_json)
    except LabelsError as error:
        for problem in error.args:
            complain(f"{labels}: {problem}")
        return _MISUSED
    except (TailslateError, ValueError) as error:
        complain(str(error))
        return _MISUSED
    # Not `asyncio.run`, which answers Ctrl-C by cancelling, and then waits for every thread.
    loop = asyncio.new_event_loop()
    try:
        return 0 if loop.run_until_complete(card.fill()) else _FAILED
    except KeyboardInterrupt:
        Console(stderr=True).show_cursor()
        os._exit(_INTERRUPTED)
    finally:
        loop.close()


class _Scorecard:
    def __init__(self, titles: Sequence[Title], settings: ScoreSettings, as_json: bool) -> None:
        self._titles, self._as_json, self._review_below = titles, as_json, settings.review_below
        self._width = max(cell_len(printable(title.id)) for title in titles)
        self._report: Callable[[str, float, float], None]
        self._analyzer = Analyzer(
            "credits",
            triton=settings.inference.triton,
            tls=settings.inference.tls,
            cache_dir=settings.inference.models.cache_dir,
            models_dir=settings.inference.models.models_dir,
            preprocess=settings.preprocess,
            on_progress=lambda *progress: self._report(*progress),
        )
        self._scored: list[tuple[str, Score]] = []
        self._failed: list[dict[str, str]] = []

    async def fill(self) -> bool:
        """Score and print, and say whether every title could be scored."""
        self._print_row("", _HEADINGS, "faults")
        async with self._analyzer:
            for number, title in enumerate(self._titles, 1):
                try:
                    result = await self._analyze(title)
                    scored = score(title.spans, result.markers, result.video.duration_s)
                except (ConnectorError, ModelError) as error:  # The rest would fare no better.
                    self._fail(title, str(error))
                    self._failed += [
                        {"id": other.id, "error": "not tried"} for other in self._titles[number:]
                    ]
                    break
                except (TailslateError, ValueError) as error:
                    self._fail(title, str(error))
                except Exception as error:  # A bug on one odd file must not end a night's run.
                    self._fail(title, f"unexpected {type(error).__name__}: {error}")
                else:
                    self._scored.append((title.id, scored))
                    self._print_row(title.id, _cells(scored), ", ".join(scored.faults))
        self._print_totals()
        return not self._failed

    async def _analyze(self, title: Title) -> Result:
        with progress_bar() as self._report:
            result = await self._analyzer.analyze(title.file)
        for warning in result.warnings:
            say(f"warning: {title.id}: {warning}", "yellow")
        return result

    def _fail(self, title: Title, cause: str) -> None:
        complain(f"{title.id}: {cause}")
        self._failed.append({"id": title.id, "error": cause})

    def _print_row(self, name: str, cells: Sequence[str], faults: str) -> None:
        if not self._as_json:
            padded = (cell.rjust(len(top)) for cell, top in zip(cells, _HEADINGS, strict=True))
            row = "  ".join([set_cell_size(printable(name), self._width), *padded, faults])
            encoding = sys.stdout.encoding
            print(row.rstrip().encode(encoding, "replace").decode(encoding), flush=True)

    def _print_totals(self) -> None:
        totals = total([scored for _, scored in self._scored], self._review_below)
        if self._as_json:
            titles = [
                {"id": name, **s.model_dump(), "faults": s.faults} for name, s in self._scored
            ]
            whole = {"titles": titles, "failed": self._failed, "totals": totals.model_dump()}
            print(json.dumps({"schema_version": 1, **whole}, indent=2))
            return
        print()
        for name, figure in _summary(totals, len(self._titles)).items():
            print(f"{name:32}{figure}")


def _cells(s: Score) -> list[str]:
    unmeasured = "missed" if s.credits_s else "-"
    return [
        unmeasured if s.start_error_s is None else f"{s.start_error_s:+.2f} s",
        f"{s.story_lost_s:.1f} s",
        f"{s.credits_found_s:.1f}/{s.credits_s:.1f} s" if s.credits_s else "-",
        f"{s.scenes_kept}/{s.scenes}" if s.scenes else "-",
        "-" if s.confidence is None else f"{s.confidence:.2f}",
    ]


def _summary(t: Totals, listed: int) -> dict[str, str]:
    unreviewed = t.titles - t.titles_to_review
    return {
        "Titles scored": _share(t.titles, listed),
        "Start within 1 s": _share(t.starts_within_1s, t.titles_with_credits),
        "Per-second F1": "-" if t.f1 is None else f"{t.f1:.3f}",
        "Extra scenes kept": _share(t.scenes_kept, t.scenes),
        "False extra scenes": str(t.false_scenes),
        "Titles that lose story": str(t.titles_losing_story),
        "Titles with a fault": _share(t.titles_wrong, t.titles),
        f"To review (confidence < {t.review_below:g})": _share(t.titles_to_review, t.titles),
        "  with a fault, of those": _share(t.titles_wrong_in_review, t.titles_to_review),
        "  with a fault, of the rest": _share(
            t.titles_wrong - t.titles_wrong_in_review, unreviewed
        ),
    }


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "-"
