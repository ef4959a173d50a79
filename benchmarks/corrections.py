"""The CPU time of applying 2,000 corrections to 3,000 markers, against comparing every pair.

python -m benchmarks.corrections
"""

from collections.abc import Callable
from fractions import Fraction
from time import process_time

from tailslate import Marker, Result
from tailslate.engine.registry import type_of
from tailslate.result import Stats, VideoSummary
from tailslate.timecode import timecode
from tailslate_services.schemas.correcting import apply
from tailslate_services.schemas.corrections import Correction, Mark

RATE = 25
SHOT_S = 4
PIPELINES = {"shot": "shots", "text": "text"}


def corrected_film(shots: int = 1500, moved_s: float = 0) -> tuple[Result, list[Correction]]:
    """Each shot has a line of text. Two thirds of the markers are corrected to start a frame later.

    With `moved_s`, the corrections come from an analysis whose times differ by that much.
    """
    markers, corrections = [], []
    for number in range(shots):
        start_s, end_s = number * SHOT_S, (number + 1) * SHOT_S
        for type, pipeline in PIPELINES.items():
            marker = Marker(
                pipeline=pipeline,
                type=type,
                start_s=start_s,
                end_s=end_s,
                start_timecode=timecode(start_s * RATE, Fraction(RATE)),
                end_timecode=timecode(end_s * RATE, Fraction(RATE)),
                confidence=1,
                attributes={"text": f"Line {number % 50}"} if type == "text" else {},
            )
            markers.append(marker)
            old = Mark(start_s=start_s + moved_s, end_s=end_s, attributes=marker.attributes)
            new = Mark(start_s=old.start_s + 1 / RATE, end_s=end_s, attributes=marker.attributes)
            if number % 3:
                corrections.append(
                    Correction(pipeline=pipeline, type=type, detected=old, corrected=new)
                )
    video = VideoSummary(
        duration_s=shots * SHOT_S,
        width=1920,
        height=1080,
        frame_rate=f"{RATE}/1",
        codec="h264",
        fingerprint="f" * 64,
    )
    result = Result(video=video, markers=markers, warnings=[], models={}, stats=Stats(backend=""))
    return result, corrections


def every_pair(result: Result, corrections: list[Correction]) -> object:
    """The baseline only finds the markers to keep, by asking each correction about each."""

    def covers(mark: Mark | None, marker: Marker) -> bool:
        keys = type_of(marker).identified_by
        if not mark or any(mark.attributes.get(key) != marker.attributes.get(key) for key in keys):
            return False
        shared_s = min(mark.end_s, marker.end_s) - max(mark.start_s, marker.start_s)
        return shared_s > (marker.end_s - marker.start_s) / 2

    def replaces(each: Correction, marker: Marker) -> bool:
        same_type = (each.pipeline, each.type) == (marker.pipeline, marker.type)
        return same_type and (covers(each.detected, marker) or covers(each.corrected, marker))

    return [m for m in result.markers if not any(replaces(each, m) for each in corrections)]


def indexed(result: Result, corrections: list[Correction]) -> object:
    return apply(result, corrections, PIPELINES.values())


def cpu_s(
    method: Callable[[Result, list[Correction]], object], shots: int, moved_s: float
) -> float:
    result, corrections = corrected_film(shots, moved_s)
    began = process_time()
    method(result, corrections)
    return process_time() - began


def main() -> None:
    indexed(*corrected_film(3))  # Imports the pipelines, which declare the marker types.
    print("| Markers | Analysis | Every pair | Tailslate | Ratio |\n|---|---|---|---|---|")
    for shots, moved_s in [(375, 0), (1500, 0), (1500, 0.2)]:
        baseline_s, ours_s = (cpu_s(method, shots, moved_s) for method in (every_pair, indexed))
        times = f"{baseline_s:.2f} s | {ours_s:.3f} s | {baseline_s / ours_s:.0f}"
        print(f"| {2 * shots} | {'new' if moved_s else 'same'} | {times} |", flush=True)


if __name__ == "__main__":
    main()
