"""A video's own text subtitles."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

import av
from av.stream import Discard, Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from tailslate.errors import VideoError
from tailslate.media.cursor import Cursor
from tailslate.media.demuxer import Demuxer
from tailslate.video import Span, Subtitle, SubtitleTrack, Video

_TEXT_CODECS = {"ass", "mov_text", "ssa", "subrip", "text", "webvtt"}

# Every task of a job carries the list of tracks, and every plan the subtitles that were read. A
# film has about 2,000.
_MAX_TRACKS, _MAX_TAG_CHARACTERS = 100, 100
_MAX_SUBTITLES, _MAX_CHARACTERS = 100_000, 1000

# How long a subtitle is shown that does not say.
_USUAL_LENGTH_S = 3

# FFmpeg decodes every format to an ASS event, whose last field is the text.
_ASS_FIELDS = 9
_OVERRIDE = re.compile(r"(?<!\\)(\{[^{}]*\})")
_DRAWING_SCALE = re.compile(r"\\p(\d)")
_WHITESPACE = re.compile(r"\\[Nnh]")
_ESCAPED = re.compile(r"\\([{}])|(\\)\u2060")


def subtitle_tracks(demuxer: Demuxer) -> tuple[SubtitleTrack, ...]:
    return tuple(
        SubtitleTrack(
            stream=stream.index,
            language=language_of(demuxer, stream.index),
            title=stream.metadata.get("title", "")[:_MAX_TAG_CHARACTERS],
            default=bool(stream.disposition & Disposition.default),
            partial=bool(stream.disposition & (Disposition.forced | Disposition.comment)),
        )
        for stream in demuxer.container.streams.subtitles
        if stream.codec_context and stream.codec_context.codec.canonical_name in _TEXT_CODECS
    )[:_MAX_TRACKS]


def language_of(demuxer: Demuxer, stream: int | None) -> str | None:
    tag = None if stream is None else demuxer.container.streams[stream].language
    return tag[:_MAX_TAG_CHARACTERS] if tag and tag != "und" else None


def read_subtitles(
    cursor: Cursor, video: Video, stream: int, interrupted: Callable[[], bool]
) -> list[Subtitle]:
    """A track's subtitles in order. Except in MP4, this reads the whole file."""
    found: list[Subtitle] = []
    latest: dict[str, int] = {}
    with closing(Demuxer(cursor, video.track)) as demuxer:
        for span, text in _subtitles(demuxer, video, stream, interrupted):
            # Styled subtitles repeat a line for each layer, and for each frame of an animation.
            if (
                text in latest
                and (same := found[latest[text]].span).start <= span.start <= same.end
            ):
                found[latest[text]] = Subtitle(Span(same.start, max(same.end, span.end)), text)
                continue
            if len(found) == _MAX_SUBTITLES:
                raise VideoError(
                    f"stream {stream} has over {_MAX_SUBTITLES:,} subtitles, the limit"
                )
            latest[text] = len(found)
            found.append(Subtitle(span, text))
    return sorted(found, key=lambda subtitle: subtitle.span.start)


def _subtitles(
    demuxer: Demuxer, video: Video, index: int, interrupted: Callable[[], bool]
) -> Iterator[Subtitle]:
    stream: Any = next(s for s in demuxer.container.streams.subtitles if s.index == index)
    stream.discard = Discard.default
    if demuxer.container.format.name.startswith("mov") and not demuxer.restamp:
        demuxer.stream.discard = Discard.all  # MP4 indexes each track, so one is read alone.
    zero = video.track.origin - video.track.delay
    for packet in demuxer.packets_with(stream):
        if interrupted():
            raise InterruptedError
        if packet.stream_index != index or packet.pts is None or not packet.time_base:
            continue
        scale = packet.time_base / video.time_base
        start = round(packet.pts * scale) - zero
        length = round((packet.duration or 0) * scale) or video.ticks(_USUAL_LENGTH_S)
        span = Span(start, start + length).clip(video.span)
        try:
            if span.length and (text := _text(stream, packet)):
                yield Subtitle(span, text)
        except (av.FFmpegError, UnicodeDecodeError):
            yield Subtitle(span, "")


def _text(stream: SubtitleStream, packet: "av.Packet[Any]") -> str:
    events = (each.ass.decode() for each in stream.decode(packet) if isinstance(each, AssSubtitle))
    text = " ".join(_without_markup(event.split(",", _ASS_FIELDS - 1)[-1]) for event in events)
    return " ".join(text.split())[:_MAX_CHARACTERS]


def _without_markup(text: str) -> str:
    kept, is_drawing = [], False
    for number, part in enumerate(_OVERRIDE.split(text)):
        if number % 2 == 0:
            kept.append("" if is_drawing else part)
        elif scales := _DRAWING_SCALE.findall(part):
            is_drawing = scales[-1] != "0"
    return _ESCAPED.sub(r"\1\2", _WHITESPACE.sub(" ", "".join(kept)))
