"""One scoring run: the titles of a truth file, and the scores that they have so far."""

from collections.abc import Sequence

from tailslate.evaluation.scoring import Score, Totals, score, total
from tailslate.evaluation.truth import Title, TruthError
from tailslate.result import Result


class Scorecard:
    def __init__(self, titles: Sequence[Title], review_below: float) -> None:
        self.titles, self._review_below = titles, review_below
        self._scores: list[tuple[str, Score]] = []

    def add(self, title: Title, result: Result) -> Score:
        try:
            scored = score(title.spans, result.markers, result.video.duration_s)
        except ValueError as error:
            raise TruthError(str(error)) from None
        self._scores.append((title.id, scored))
        return scored

    def totals(self) -> Totals:
        return total([scored for _, scored in self._scores], self._review_below)

    def as_json(self, failures: Sequence[tuple[str, str]]) -> dict[str, object]:
        """`failures` are ids with causes. Titles after the last score or failure were not tried."""
        tried = len(self._scores) + len(failures)
        failures = [*failures, *((title.id, "not tried") for title in self.titles[tried:])]
        return {
            "schema_version": 1,
            "titles": [{"id": id, **s.model_dump(), "faults": s.faults} for id, s in self._scores],
            "failed": [{"id": id, "error": cause} for id, cause in failures],
            "totals": self.totals().model_dump(),
        }
