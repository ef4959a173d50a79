"""Adds to each episode's result what `series` finds by comparing it with the rest of its season.

The pipeline is imported only on demand, so that revising a stored result loads no decoder.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from tailslate.engine.registry import Pipelines
from tailslate.result import Marker, Result, marker_times

Part = tuple[str, float, float, float]
"""A marker's type, start and end in seconds, and confidence."""

_ALONE = "series found nothing, as it has no other episode of this season to compare with"


def natural_order(name: str) -> tuple[list[tuple[str, int]], str]:
    """A sort key that puts "Episode 9" before "episode 10"."""
    pieces = re.findall(r"(\D*)(\d{0,18})", (name.rpartition(".")[0] or name).casefold())
    return [(text, int(digits or -1)) for text, digits in pieces], name


def series_in(pipelines: Pipelines) -> str | None:
    """The name under which `series` runs, if it does."""
    from tailslate.pipelines.series import Series

    return next((name for name, each in pipelines.items() if isinstance(each, Series)), None)


def compare_episodes(
    episodes: Sequence[tuple[Result, Mapping[str, bytes]]], pipelines: Pipelines
) -> list[Result]:
    """Takes each episode's own result and artefacts, in order. One video may come twice."""
    if not (name := series_in(pipelines)):
        return [result for result, _ in episodes]
    found = parts_by_video({r.video.fingerprint: artefacts[name] for r, artefacts in episodes})
    return [with_parts(result, name, found) for result, _ in episodes]


def parts_by_video(
    artefacts: Mapping[str, bytes], on_progress: Callable[[], None] = lambda: None
) -> dict[str, list[Part]]:
    """Both are by the videos' fingerprints, in the episodes' order."""
    from tailslate.pipelines.series.season import compare

    found = compare(list(artefacts.values()), on_progress)
    return {
        video: [(p.type, float(p.start_s), float(p.end_s), p.confidence) for p in parts]
        for video, parts in zip(artefacts, found, strict=True)
    }


def with_parts(result: Result, pipeline: str, season: Mapping[str, Sequence[Part]]) -> Result:
    """The result, with this video's parts in place of any that an earlier comparison gave."""
    rate = Fraction(result.video.frame_rate)
    markers = [marker for marker in result.markers if marker.pipeline != pipeline] + [
        Marker(
            pipeline=pipeline,
            type=kind,
            confidence=round(confidence, 3),
            attributes={},
            **marker_times(max(0, start_s), min(end_s, result.video.duration_s), rate),
        )
        for kind, start_s, end_s, confidence in season[result.video.fingerprint]
    ]
    markers.sort(key=lambda m: (m.start_s, m.end_s, m.pipeline, m.type))
    warnings = [each for each in result.warnings if each != _ALONE] + [_ALONE] * (len(season) < 2)
    return result.model_copy(update={"markers": markers, "warnings": warnings})
