"""A result in the format of Amazon Rekognition's `GetSegmentDetection` response."""

import json
from fractions import Fraction

from tailslate.exports.markers import frames, without_replaced
from tailslate.result import Marker, Result
from tailslate.timecode import timecode

_CUE_TYPES = {
    "black": "BlackFrames",
    "color_bars": "ColorBars",
    "slate": "Slate",
    "opening_credits": "OpeningCredits",
    "content": "Content",
    "end_credits": "EndCredits",
    "extra_scene": "Content",
    "intro": "OpeningCredits",
    "recap": "Content",
    "preview": "Content",
}

_MIN_CONFIDENCE = 50.0  # Per cent. The format allows nothing lower.


def render(result: Result, name: str) -> str:
    video, rate = result.video, Fraction(result.video.frame_rate)
    cues = [
        _segment("TECHNICAL_CUE", cue, rate)
        | {"TechnicalCueSegment": {"Type": _CUE_TYPES[cue.type], "Confidence": _percent(cue)}}
        for cue in without_replaced(result).markers
        if cue.type in _CUE_TYPES
    ]
    shots = [
        _segment("SHOT", shot, rate)
        | {"ShotSegment": {"Index": index, "Confidence": _percent(shot)}}
        for index, shot in enumerate(marker for marker in result.markers if marker.type == "shot")
    ]
    document = {
        "JobStatus": "SUCCEEDED",
        **({"StatusMessage": "; ".join(result.warnings)} if result.warnings else {}),
        "VideoMetadata": [
            {
                "Codec": video.codec,
                "DurationMillis": round(video.duration_s * 1000),
                "FrameRate": float(rate),
                "FrameHeight": video.height,
                "FrameWidth": video.width,
            }
        ],
        "AudioMetadata": [],
        "Segments": cues + shots,
        "SelectedSegmentTypes": [
            {"Type": kind, "ModelVersion": "tailslate"}
            for kind, found in [("TECHNICAL_CUE", cues), ("SHOT", shots)]
            if found
        ],
    }
    return json.dumps(document, indent=2) + "\n"


def _segment(kind: str, marker: Marker, rate: Fraction) -> dict[str, object]:
    """Rekognition ends a segment on its last frame, and measures its duration up to there."""
    span = frames(marker, rate)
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


def _percent(marker: Marker) -> float:
    return max(_MIN_CONFIDENCE, round(marker.confidence * 100, 1))
