"""Results to export, made with no video."""

from fractions import Fraction

from tailslate import Marker, Result, Span, Video
from tailslate.result import Stats, VideoSummary
from tailslate.video import Header, SoundTrack, StreamInfo

FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)

AWKWARD_TEXT = '=1+1, "a" --> <b>&amp; #;\\\r\n\n[CHAPTER]\n監督 Zoë'


STEREO = Header(
    container="QuickTime / MOV",
    color_range="limited",
    sound_tracks=[SoundTrack(codec="aac", sample_rate=48_000, channels=2, duration_s=None)],
)


def result_of(frames, *spans, rate=Fraction(24), warnings=(), start_timecode=None, header=None):
    """Each span is a type, its first frame, the frame after its last, and maybe attributes."""
    video = Video.model_construct(
        fingerprint="f" * 64,
        codec="h264",
        width=160,
        height=96,
        frame_rate=rate,
        time_base=1 / rate,
        span=Span(0, frames),
        track=StreamInfo.model_construct(origin=0, header=header),
        start_timecode=start_timecode,
    )
    markers = [
        Marker.over(video, Span(start, end), kind, **dict(*attributes))
        for kind, start, end, *attributes in spans
    ]
    return Result(
        video=VideoSummary.of(video),
        markers=sorted(markers, key=lambda marker: marker.start_s),
        warnings=list(warnings),
        models={},
        stats=Stats(backend="onnxruntime"),
    )


def broadcast():
    """Twenty seconds with every type of marker."""
    return result_of(
        480,
        ("color_bars", 0, 24),
        ("slate", 24, 48),
        ("black", 48, 72),
        ("content", 72, 288),
        ("opening_credits", 72, 96),
        ("text", 72, 96, {"text": AWKWARD_TEXT, "box": [0.1, 0.1, 0.9, 0.2]}),
        ("label", 96, 120, {"label": "a happy ending"}),
        ("black", 144, 150),
        ("end_credits", 288, 336, {"final": False}),
        ("extra_scene", 348, 384),
        ("end_credits", 396, 456, {"final": True}),
    )


def episode():
    """Twenty seconds, in which `credits` took the preview for a scene."""
    return result_of(
        480,
        ("recap", 0, 48),
        ("intro", 48, 120),
        ("end_credits", 288, 384, {"final": False}),
        ("extra_scene", 380, 480),
        ("preview", 384, 480),
    )
