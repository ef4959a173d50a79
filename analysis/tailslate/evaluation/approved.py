"""Turns markers that a person has approved into the spans of a truth file."""

from collections.abc import Sequence
from itertools import pairwise

from tailslate.evaluation.scoring import TruthSpan, TruthType
from tailslate.result import Marker


def truth_spans(markers: Sequence[Marker], duration_s: float) -> list[TruthSpan]:
    """Spans that do not overlap, as corrected markers may. A scene wins over the credits."""
    scenes = [(m.start_s, m.end_s) for m in markers if m.type == "extra_scene"]
    credits = [m for m in markers if m.type == "end_credits"]
    layers: dict[TruthType, list[tuple[float, float]]] = {
        "extra_scene": scenes,
        "end_credits": [(m.start_s, m.end_s) for m in credits],
        # A player skips all that follows final credits. With no label, that would be story lost.
        "either": [(m.end_s, duration_s) for m in credits if m.attributes.get("final")],
    }
    edges = sorted({edge for layer in layers.values() for span in layer for edge in span})
    spans: list[TruthSpan] = []
    for start_s, end_s in pairwise(edges):
        covering = (k for k, layer in layers.items() if any(a <= start_s < b for a, b in layer))
        if not (kind := next(covering, None)):
            continue
        continues = spans and (spans[-1].type, spans[-1].end_s) == (kind, start_s)
        from_s = spans.pop().start_s if continues else start_s
        spans.append(TruthSpan(type=kind, start_s=from_s, end_s=end_s))
    return spans
