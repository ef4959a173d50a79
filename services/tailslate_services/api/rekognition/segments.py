"""Segment detection: `shots` for shots, and `cues` with `credits` for technical cues."""

from functools import partial

from pydantic import JsonValue

from tailslate.exports.rekognition import (
    MODEL_VERSION,
    Json,
    audio_metadata,
    cue_segments,
    shot_segments,
    video_metadata,
)
from tailslate.result import Result, VideoSummary
from tailslate_services.api.rekognition.detection import Detection
from tailslate_services.api.rekognition.paging import Groups
from tailslate_services.api.rekognition.shapes import (
    Get,
    SegmentFilters,
    SegmentType,
    StartSegmentDetection,
)
from tailslate_services.api.rekognition.tags import filter_tags, filters_of
from tailslate_services.schemas.jobs import Job, JobOptions

_SEGMENT_TYPES: dict[str, SegmentType] = {
    "cues": "TECHNICAL_CUE",
    "credits": "TECHNICAL_CUE",
    "shots": "SHOT",
}


class SegmentDetection(Detection[StartSegmentDetection, Get]):
    start_shape, get_shape = StartSegmentDetection, Get
    pipelines = tuple(_SEGMENT_TYPES)
    entries_field = "Segments"

    def job_options(self, request: StartSegmentDetection) -> JobOptions:
        pipelines = [
            pipeline
            for wanted in dict.fromkeys(request.segment_types)
            for pipeline, kind in _SEGMENT_TYPES.items()
            if kind == wanted
        ]
        # Callers place adverts at black frames, so none may be missed.
        cues: dict[str, JsonValue] = {"every_frame": True, "shortest_black_s": 0}
        if black := request.filters.technical_cue_filter.black_frame:
            cues["black_level"] = black.max_pixel_threshold
            cues["black_share"] = black.min_coverage_percentage / 100
        return JobOptions(
            pipelines=pipelines,
            options={"cues": cues} if "cues" in pipelines else {},
            tags=filter_tags(request.filters),
        )

    def job_fields(self, job: Job, request: Get) -> Json:
        selected = [{"Type": kind, "ModelVersion": MODEL_VERSION} for kind in _selected(job)]
        return {"SelectedSegmentTypes": selected}

    def video_fields(self, video: VideoSummary) -> Json:
        return {"VideoMetadata": [video_metadata(video)], "AudioMetadata": audio_metadata(video)}

    def entries(self, job: Job, result: Result, request: Get) -> Groups:
        filters = filters_of(SegmentFilters, job.tags)
        cues = partial(cue_segments, result, filters.technical_cue_filter.min_segment_confidence)
        shots = partial(shot_segments, result, filters.shot_filter.min_segment_confidence)
        return [shots if kind == "SHOT" else cues for kind in _selected(job)]


def _selected(job: Job) -> list[SegmentType]:
    """In the order in which they were asked for."""
    return list(dict.fromkeys(_SEGMENT_TYPES[p] for p in job.pipelines if p in _SEGMENT_TYPES))
