"""`tailslate score`: how well the credits are found, by the user's own truth file."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from tailslate_services.cli.output.console import BAD_USAGE, complain, exit_on
from tailslate_services.settings.commands import ScoreSettings


def score(
    labels: Annotated[Path, typer.Argument(metavar="TRUTH_FILE", show_default=False)],
    settings: ScoreSettings,
    # Not a setting, since `format` in tailslate.toml names one of `analyze`'s exports.
    format: Annotated[
        Literal["table", "json"],
        typer.Option(case_sensitive=False, help="How to print the scores."),
    ] = "table",
) -> None:
    """Score the credits found in your videos against their true times, in a CSV or JSON file."""
    from tailslate import TailslateError
    from tailslate.evaluation.scorecard import Scorecard
    from tailslate.evaluation.truth import Title, TruthError, read_truth
    from tailslate.library.loop import VideoLoop
    from tailslate_services.cli.analyzer import TerminalAnalyzer
    from tailslate_services.cli.output.scorecard import ScoreTable

    try:
        card = Scorecard(read_truth(labels), settings.review_below)
    except TruthError as error:
        for problem in error.args:
            complain(f"{labels}: {problem}")
        raise typer.Exit(BAD_USAGE) from None
    with exit_on(TailslateError, ValueError, status=BAD_USAGE):
        analyzer = TerminalAnalyzer("credits", settings)
    loop, table = VideoLoop(complain), ScoreTable(card) if format == "table" else None

    def score_one(title: Title) -> None:
        scored = card.add(title, analyzer.analyze(title.file, title.id))
        if table:
            table.print_score(title.id, scored)

    with analyzer:
        loop.run(card.titles, score_one, lambda title: title.id)
    if table:
        table.print_totals()
    else:
        print(json.dumps(card.as_json(loop.failures), indent=2))
    raise typer.Exit(bool(loop.failures))
