"""The table of `tailslate score`: a row for each title as it is scored, and then the totals."""

from tailslate.evaluation.scorecard import Scorecard
from tailslate.evaluation.scoring import Score
from tailslate_services.cli.output.tables import column_widths, print_row, print_table

# The headings of the figures. Each is padded to the width of its column.
_HEADINGS = ("    start", "story lost", "  credits found", "scenes", "confidence")


class ScoreTable:
    """Prints its headings as soon as it is made."""

    def __init__(self, card: Scorecard) -> None:
        self._card = card
        self._widths = column_widths((title.id, *_HEADINGS, "") for title in card.titles)
        print_row(("", *_HEADINGS, "faults"), self._widths)

    def print_score(self, name: str, score: Score) -> None:
        no_start = "missed" if score.credits_s else "-"
        figures = (
            no_start if score.start_error_s is None else f"{score.start_error_s:+.2f} s",
            f"{score.story_lost_s:.1f} s",
            f"{score.credits_found_s:.1f}/{score.credits_s:.1f} s" if score.credits_s else "-",
            f"{score.scenes_kept}/{score.scenes}" if score.scenes else "-",
            "-" if score.confidence is None else f"{score.confidence:.2f}",
        )
        aligned = map(str.rjust, figures, self._widths[1:])
        print_row((name, *aligned, ", ".join(score.faults)), self._widths)

    def print_totals(self) -> None:
        t = self._card.totals()
        confident, wrong_to_review = t.titles - t.titles_to_review, t.titles_wrong_in_review
        rows = {
            "Titles scored": _share(t.titles, len(self._card.titles)),
            "Start within 1 s": _share(t.starts_within_1s, t.titles_with_credits),
            "Per-second F1": "-" if t.f1 is None else f"{t.f1:.3f}",
            "Extra scenes kept": _share(t.scenes_kept, t.scenes),
            "False extra scenes": t.false_scenes,
            "Titles that lose story": t.titles_losing_story,
            "Titles with a fault": _share(t.titles_wrong, t.titles),
            f"To review (confidence < {t.review_below:g})": _share(t.titles_to_review, t.titles),
            "  with a fault, of those": _share(wrong_to_review, t.titles_to_review),
            "  with a fault, of the rest": _share(t.titles_wrong - wrong_to_review, confident),
        }
        print()
        print_table((), rows.items())


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "-"
