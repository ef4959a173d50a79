"""The last step of a job: a pure function from its scans to its result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tailslate.engine.planner import MAX_ROUNDS, out_of_rounds
from tailslate.engine.registry import Pipelines
from tailslate.engine.segments import Scan, seen_by
from tailslate.result import FileChapter, ModelUsed, Result, Stats, VideoSummary, Work
from tailslate.video import Video
from tailslate_models import ModelId


def conclude(
    video: Video,
    pipelines: Pipelines,
    scans: Sequence[Scan],
    *,
    probing: Work,
    models: Mapping[str, ModelId],
    backend: str,
    artefacts: Mapping[str, bytes] | None = None,
) -> Result:
    artefacts = artefacts or {}
    seen = {
        name: replace(seen_by(name, pipeline, scans), artefact=artefacts.get(name))
        for name, pipeline in pipelines.items()
    }
    curves = {name: pipeline.curve(video, seen[name]) for name, pipeline in pipelines.items()}
    markers = [
        marker.model_copy(update={"pipeline": name})
        for name, pipeline in pipelines.items()
        for marker in pipeline.conclude(video, seen[name])
        if marker.start_s < marker.end_s
    ]
    warnings = list(video.warnings)
    # Damage in a truncated file's last second is expected, and gets no second warning.
    intact_until = video.span.end - video.ticks(1) * video.truncated
    if damaged := [time for scan in scans for time in scan.damaged if time < intact_until]:
        first_s = video.seconds(max(0, min(damaged)))
        warnings.append(f"the video is damaged, first near {first_s:.1f} s; frames may be missing")
    if unheard := [time for scan in scans if (time := scan.undecodable_sound) is not None]:
        first_s = video.seconds(min(unheard))
        warnings.append(f"the sound cannot be decoded, first near {first_s:.1f} s; it was left out")
    warnings += [
        f"{name} had not finished after {MAX_ROUNDS} rounds; its markers may be incomplete"
        for name in out_of_rounds(video, pipelines, scans)
    ]
    for name, pipeline in pipelines.items():
        warnings += pipeline.warnings(video, seen[name])
    work = sum((scan.work for scan in scans), probing)
    return Result(
        video=VideoSummary.of(video),
        markers=sorted(markers, key=lambda m: (m.start_s, m.end_s, m.pipeline, m.type)),
        chapters=[
            FileChapter(
                title=title,
                start_s=round(video.seconds(start), 3),
                end_s=round(video.seconds(end), 3),
            )
            for title, (start, end) in video.chapters
        ],
        curves={
            name: [(round(video.seconds(time), 3), round(curve[time], 2)) for time in sorted(curve)]
            for name, curve in curves.items()
            if curve
        },
        warnings=warnings,
        models={name: ModelUsed(version=m.version, sha256=m.sha256) for name, m in models.items()},
        stats=Stats(backend=backend, **work.model_dump()),
    )
