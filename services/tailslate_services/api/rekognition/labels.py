"""Label detection, by the `labels` pipeline. The filters choose what it looks for."""

from collections.abc import Iterable
from string import capwords
from typing import NamedTuple

from pydantic import JsonValue

from tailslate.exports.markers import words
from tailslate.exports.rekognition import MODEL_VERSION, Json
from tailslate.pipelines.labels import MIN_THRESHOLD, Labels
from tailslate.pipelines.labels.phrases import built_in, vocabulary
from tailslate.result import Marker, Result
from tailslate_services.api.rekognition.categories import CATEGORIES, CATEGORY_OF
from tailslate_services.api.rekognition.detection import Detection, sample_times_ms
from tailslate_services.api.rekognition.errors import RekognitionError
from tailslate_services.api.rekognition.paging import Groups
from tailslate_services.api.rekognition.shapes import (
    GetLabelDetection,
    LabelFilters,
    StartLabelDetection,
)
from tailslate_services.schemas.jobs import Job, JobOptions


class _Sighting(NamedTuple):
    time_ms: int
    name: str
    marker: Marker


class LabelDetection(Detection[StartLabelDetection, GetLabelDetection]):
    start_shape, get_shape = StartLabelDetection, GetLabelDetection
    pipelines = ("labels",)
    entries_field = "Labels"

    def job_options(self, request: StartLabelDetection) -> JobOptions:
        threshold = max(MIN_THRESHOLD, request.min_confidence / 100)
        options: dict[str, JsonValue] = {"threshold": threshold}
        if (filters := request.settings.general_labels) != LabelFilters():
            options["phrases"] = [*_phrases(filters)]
        return JobOptions(pipelines=["labels"], options={"labels": options})

    def job_fields(self, job: Job, request: GetLabelDetection) -> Json:
        return {
            "LabelModelVersion": MODEL_VERSION,
            "GetRequestMetadata": {"SortBy": request.sort_by, "AggregateBy": request.aggregate_by},
        }

    def entries(self, job: Job, result: Result, request: GetLabelDetection) -> Groups:
        pipeline = Labels.model_validate(job.options.get("labels", {}))
        as_segments = request.aggregate_by == "SEGMENTS"
        sightings = []
        for marker in (marker for marker in result.markers if marker.type == "label"):
            # A correction may have added a label that the job's filters leave out.
            if (label := words(marker)) and (not pipeline.phrases or label in pipeline.phrases):
                name = capwords(label) if label in built_in() else label
                times = sample_times_ms(marker, pipeline.every_s, result.video)
                kept = times[:1] if as_segments else times
                sightings += [_Sighting(time_ms, name, marker) for time_ms in kept]
        sightings.sort(key=lambda each: (each.time_ms, each.name.casefold()))
        if request.sort_by == "NAME":
            sightings.sort(key=lambda each: (each.name.casefold(), -each.marker.confidence))
        return [lambda: [_entry(each, as_segments) for each in sightings]]


def _phrases(filters: LabelFilters) -> list[str]:
    """An included name that the vocabulary lacks is sought as a phrase. Exclusions win."""
    wanted_categories = _folded(filters.label_category_inclusion_filters)
    for name in filters.label_category_inclusion_filters:
        if _folded([name]) - _folded(CATEGORIES):
            raise RekognitionError(
                "InvalidParameterException",
                f"LabelCategoryInclusionFilters: Tailslate has no labels in {name!r}; name them "
                f"in LabelInclusionFilters, or choose from {', '.join(CATEGORIES)}",
            )
    # By the folded name, so that a name which is given twice is sought once.
    phrases = {name.strip().casefold(): name.strip() for name in filters.label_inclusion_filters}
    phrases.pop("", None)
    everything = not (phrases or wanted_categories)
    for label in built_in():
        is_swept = everything or CATEGORY_OF.get(label, "").casefold() in wanted_categories
        if label in phrases or (is_swept and label in vocabulary()):
            phrases[label] = label
    unwanted = _folded(filters.label_exclusion_filters)
    unwanted_categories = _folded(filters.label_category_exclusion_filters)
    kept = [
        phrase
        for label, phrase in phrases.items()
        if label not in unwanted
        and CATEGORY_OF.get(label, "").casefold() not in unwanted_categories
    ]
    if not kept:
        raise RekognitionError(
            "InvalidParameterException", "Settings.GeneralLabels: the filters exclude every label"
        )
    return kept


def _folded(names: Iterable[str]) -> set[str]:
    return {name.strip().casefold() for name in names} - {""}


def _entry(sighting: _Sighting, as_segment: bool) -> Json:
    time_ms, name, marker = sighting
    category = CATEGORY_OF.get(name.casefold())
    entry: Json = {
        "Timestamp": time_ms,
        "Label": {
            "Name": name,
            "Confidence": round(marker.confidence * 100, 1),
            "Instances": [],
            "Parents": [],
            "Aliases": [],
            "Categories": [{"Name": category}] if category else [],
        },
    }
    if as_segment:
        end_ms = round(marker.end_s * 1000)
        entry["StartTimestampMillis"], entry["EndTimestampMillis"] = time_ms, end_ms
        entry["DurationMillis"] = end_ms - time_ms
    return entry
