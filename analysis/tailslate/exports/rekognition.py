"""A result in the format of Amazon Rekognition's `GetSegmentDetection` response."""

import json
from fractions import Fraction

from tailslate.exports.markers import frames
from tailslate.exports.technical_cues import technical_cues
from tailslate.result import Result, VideoSummary
from tailslate.timecode import timecode

MODEL_VERSION = "tailslate"
MIN_CONFIDENCE = 50.0  # Per cent. The format allows nothing lower.

Json = dict[str, object]


def render(result: Result, name: str) -> str:
    found = {"TECHNICAL_CUE": cue_segments(result), "SHOT": shot_segments(result)}
    document = {
        "JobStatus": "SUCCEEDED",
        **({"StatusMessage": "; ".join(result.warnings)} if result.warnings else {}),
        "VideoMetadata": [video_metadata(result.video)],
        "AudioMetadata": audio_metadata(result.video),
        "Segments": [segment for segments in found.values() for segment in segments],
        "SelectedSegmentTypes": [
            {"Type": kind, "ModelVersion": MODEL_VERSION} for kind in found if found[kind]
        ],
    }
    return json.dumps(document, indent=2) + "\n"


def video_metadata(video: VideoSummary) -> Json:
    header = video.header
    return {
        "Codec": video.codec,
        "DurationMillis": round(video.duration_s * 1000),
        "FrameRate": float(Fraction(video.frame_rate)),
        "FrameHeight": video.height,
        "FrameWidth": video.width,
    } | ({"Format": header.container, "ColorRange": header.color_range.upper()} if header else {})


def audio_metadata(video: VideoSummary) -> list[Json]:
    return [
        {
            "Codec": track.codec,
            "DurationMillis": round((track.duration_s or video.duration_s) * 1000),
            "SampleRate": track.sample_rate,
            "NumberOfChannels": track.channels,
        }
        for track in (video.header.sound_tracks if video.header else ())
    ]


def cue_segments(result: Result, min_confidence: float = MIN_CONFIDENCE) -> list[Json]:
    rate = Fraction(result.video.frame_rate)
    return [
        _segment("TECHNICAL_CUE", cue.frames, rate)
        | {"TechnicalCueSegment": {"Type": cue.type, "Confidence": confidence}}
        for cue in technical_cues(result)
        if (confidence := _percent(cue.confidence)) >= min_confidence
    ]


def shot_segments(result: Result, min_confidence: float = MIN_CONFIDENCE) -> list[Json]:
    """A shot's `Index` counts the shots that are left out too."""
    rate = Fraction(result.video.frame_rate)
    return [
        _segment("SHOT", frames(shot, rate), rate)
        | {"ShotSegment": {"Index": index, "Confidence": confidence}}
        for index, shot in enumerate(marker for marker in result.markers if marker.type == "shot")
        if (confidence := _percent(shot.confidence)) >= min_confidence
    ]


def _segment(kind: str, span: range, rate: Fraction) -> Json:
    """Rekognition ends a segment on its last frame, and measures its duration up to there."""
    first, last = span.start, max(span.start, span.stop - 1)
    first_ms, last_ms = first * 1000 // rate, last * 1000 // rate
    return {
        "Type": kind,
        "StartTimestampMillis": first_ms,
        "EndTimestampMillis": last_ms,
        "DurationMillis": last_ms - first_ms,
        "StartTimecodeSMPTE": timecode(first, rate),
        "EndTimecodeSMPTE": timecode(last, rate),
        "DurationSMPTE": timecode(last - first, rate),
        "StartFrameNumber": first,
        "EndFrameNumber": last,
        "DurationFrames": last - first,
    }


def _percent(confidence: float) -> float:
    return max(MIN_CONFIDENCE, round(confidence * 100, 1))
