"""Finds a video's size, frame rate and length, from its packets where its header may be wrong."""

import struct
from collections.abc import Iterable
from contextlib import closing, suppress
from fractions import Fraction
from hashlib import sha256
from itertools import chain, islice, pairwise
from statistics import median_low

import av
from av.stream import Disposition

from tailslate.errors import FrameTooLargeError, VideoError
from tailslate.media.adaptive import extent
from tailslate.media.adaptive.presentation import Media, Presentation
from tailslate.media.cursor import Cursor, Meter, SharedBytes
from tailslate.media.demuxer import Demuxer, Packet, check_frame_size, interlaced
from tailslate.media.extent import checkpoints_of, claimed_end, index_of, last_packets
from tailslate.media.header import read_header, with_stream_header
from tailslate.media.jumps import seeking_alters_timestamps, timestamps_jump
from tailslate.media.subtitles import language_of, subtitle_tracks
from tailslate.result import Work
from tailslate.timecode import is_timecode
from tailslate.video import Chapter, Orientation, Span, StreamInfo, Video

# Enough packets to measure the frame rate despite reordering and rounded timestamps.
_HEAD_PACKETS = 48
# A recording may start in mid-GOP, but one that shows nothing in this many packets never will.
_MAX_PACKETS_TO_FIRST_FRAME = 3000
# A stream's first media segments may be damaged, or hold no keyframe.
_SEGMENTS_TRIED = 5
# A header may round the duration up, or count a late subtitle. A file that falls shorter than this
# is truncated.
_MAX_SHORTFALL_S = 2

# Reading all of a file smaller than this costs too little to warn of.
_SMALL_FILE_BYTES = 2**20
# In a file smaller or shorter than this, a few seeks and the last GOP may be most of the bytes.
_MIN_UNINDEXED_BYTES, _MIN_UNINDEXED_S = 8 * 2**20, 60

# Every task of a job carries the chapters, so a file's list is cut to this size.
_MAX_CHAPTERS, _MAX_TITLE_CHARACTERS = 1000, 200

_FINGERPRINT_RANGES, _FINGERPRINT_RANGE_BYTES = 5, 32 * 1024

_NO_TIMESTAMPS = 0x80  # AVFMT_NOTIMESTAMPS: a bare stream, with no container around it.

_USUAL_RATES = [
    *(Fraction(rate * 1000, 1001) for rate in (24, 30, 60)),
    *map(Fraction, range(1, 241)),
]


def probe(source: Media, max_frame_pixels: int | None = None) -> tuple[Video, Work]:
    """The video, and what probing it cost."""
    if isinstance(source, Presentation):
        return _probe_presentation(source, max_frame_pixels)
    if not source.size:
        raise VideoError("the file is empty")
    cursor = Cursor(source, SharedBytes())  # Probing returns to both ends several times.
    fingerprint = fingerprint_of(source)
    with closing(Demuxer(cursor)) as demuxer:
        video = _examine(demuxer, cursor, source.size, fingerprint, max_frame_pixels)
    sampled = _FINGERPRINT_RANGES * min(_FINGERPRINT_RANGE_BYTES, source.size)
    read_s, bytes_read = cursor.meter.read_s, cursor.meter.bytes_read + sampled
    return video, Work(frames_decoded=1, bytes_read=bytes_read, read_s=read_s)


def _probe_presentation(stream: Presentation, max_frame_pixels: int | None) -> tuple[Video, Work]:
    """The picture is as in the first media segment of the main part, which is a file like any."""
    meter, failure = Meter(), None
    fingerprint = fingerprint_of(stream, meter)
    for source in islice(extent.main_part(stream, meter), _SEGMENTS_TRIED):
        try:
            sample, _ = probe(source, max_frame_pixels)
        except VideoError as error:
            if isinstance(error, FrameTooLargeError):
                raise
            failure = failure or error
        else:
            video = extent.whole_video(stream, sample, fingerprint, meter)
            video = with_stream_header(video, stream, sample, meter)
            return video, Work(frames_decoded=1, bytes_read=meter.bytes_read, read_s=meter.read_s)
    raise VideoError(f"the stream's media segments cannot be read: {failure or 'they are missing'}")


def _examine(
    demuxer: Demuxer, cursor: Cursor, size: int, fingerprint: str, max_frame_pixels: int | None
) -> Video:
    kind = demuxer.container.format.name
    raw = bool(demuxer.container.format.flags & _NO_TIMESTAMPS)
    by_dts = raw or kind in {"avi", "asf"}
    demuxer.restamp = raw or timestamps_jump(demuxer, size) or seeking_alters_timestamps(demuxer)
    demuxer.rewind()

    head = list(islice(demuxer.packets(), _HEAD_PACKETS))
    if len(head) == 1 and kind.endswith("_pipe"):
        raise VideoError("no video, only a still image")
    frame = _first_frame(demuxer, head)
    check_frame_size(frame, max_frame_pixels)
    stream, time_base = demuxer.stream, demuxer.time_base
    stamps = [stamp for p in head if (stamp := p.dts if by_dts else p.pts) is not None]
    rate = _frame_rate(stream, sorted(set(stamps)), time_base)
    orientation = _orientation(frame)
    width, height = round(frame.width * (stream.sample_aspect_ratio or 1)), frame.height

    # `first` is the first frame's timestamp, and `start` is its packet's.
    if by_dts:
        start = min(stamps, default=0)
        first = zero = start if frame.dts is None else frame.dts
    else:
        first = start = frame.pts or 0
        start_s = Fraction(demuxer.container.start_time or 0, av.time_base)
        # MXF starts all its tracks together, whatever FFmpeg guesses where the index is broken.
        guessed = kind == "mxf" and demuxer.restamp
        zero = first if guessed else min(first, round(start_s / time_base))

    claimed = claimed_end(demuxer)
    cursor.stop_keeping()
    passed_before = cursor.bytes_passed
    tail = last_packets(demuxer, size, by_dts)
    passed = cursor.bytes_passed - passed_before
    end = max(tail.last + (tail.duration or max(1, round(1 / rate / time_base))), start + 1)
    keyframes, lag = (tail.keyframes, tail.lag) if demuxer.restamp else index_of(demuxer, size)
    # No format says that it lacks an index, but finding the end then takes most of the file.
    read_through = demuxer.restamp or (
        passed > max(_MIN_UNINDEXED_BYTES, size * 3 / 4)
        and (end - start) * time_base > _MIN_UNINDEXED_S
        and len(keyframes or tail.keyframes) > 1
    )
    checkpoints = checkpoints_of(demuxer, tail, by_dts) if read_through else []
    to_clock = first - start - zero

    span = Span(first - zero, end + to_clock)

    warnings = []
    truncated = claimed is not None and (claimed - tail.any_end) * time_base > _MAX_SHORTFALL_S
    if claimed is not None and truncated:
        warnings.append(
            f"the file is truncated: it holds {float((end + to_clock) * time_base):.1f} s of the "
            f"{float((claimed + to_clock) * time_base):.1f} s that its header claims"
        )
    if read_through and size > _SMALL_FILE_BYTES:
        cost = "all of it was read once to index it" if checkpoints else "it is read from its start"
        warnings.append(f"the file cannot be sought by time, so {cost}; remuxing it would help")
    return Video(
        fingerprint=fingerprint,
        codec=demuxer.stream.codec_context.codec.canonical_name,
        width=height if orientation.transpose else width,
        height=width if orientation.transpose else height,
        frame_rate=rate,
        time_base=time_base,
        span=span,
        truncated=truncated,
        warnings=tuple(warnings),
        track=StreamInfo(
            stream=demuxer.stream.index,
            clock="dts" if by_dts else "pts",
            restamp=demuxer.restamp,
            origin=zero,
            delay=first - start,
            orientation=orientation,
            keyframes=tuple(entry + to_clock for entry in keyframes),
            lag=lag,
            sound_stream=_sound_stream(demuxer),
            header=read_header(demuxer.container, frame),
            checkpoints=tuple(checkpoints),
        ),
        chapters=_chapters(demuxer, to_clock, span),
        start_timecode=_start_timecode(demuxer),
        subtitles=subtitle_tracks(demuxer),
        sound_language=language_of(demuxer, _sound_stream(demuxer)),
    )


def _start_timecode(demuxer: Demuxer) -> str | None:
    """MOV keeps it with the picture or in a track of its own; MXF and Matroska, with the file."""
    container = demuxer.container
    for tags in (
        demuxer.stream.metadata,
        container.metadata,
        *(s.metadata for s in container.streams),
    ):
        if is_timecode(label := tags.get("timecode") or tags.get("TIMECODE") or ""):
            return label
    return None


def _sound_stream(demuxer: Demuxer) -> int | None:
    """The default sound track, else the first. One that can be decoded is preferred to either."""
    best = max(
        demuxer.container.streams.audio,
        key=lambda each: (bool(each.codec_context), bool(each.disposition & Disposition.default)),
        default=None,
    )
    return None if best is None else best.index


def _chapters(demuxer: Demuxer, to_clock: int, whole: Span) -> tuple[Chapter, ...]:
    found = []
    for chapter in demuxer.container.chapters():
        scale = (chapter["time_base"] or 0) / demuxer.time_base
        start, end = (round(edge * scale) + to_clock for edge in (chapter["start"], chapter["end"]))
        if (span := Span(start, end).clip(whole)).length:
            title = chapter["metadata"].get("title", "")
            found.append(Chapter(title[:_MAX_TITLE_CHARACTERS], span))
    return tuple(sorted(found, key=lambda chapter: chapter.span)[:_MAX_CHAPTERS])


def _first_frame(demuxer: Demuxer, head: Iterable[Packet]) -> av.VideoFrame:
    packets = islice(chain(head, demuxer.packets()), _MAX_PACKETS_TO_FIRST_FRAME)
    for packet in chain(packets, [None]):
        with suppress(av.FFmpegError):
            for frame in demuxer.stream.codec_context.decode(packet):
                return frame
    raise VideoError("no video frame can be decoded; the file is cut short, damaged or encrypted")


def _frame_rate(stream: av.VideoStream, stamps: list[int], time_base: Fraction) -> Fraction:
    """The header's frame rate if the timestamps agree with it, else the rate measured from them."""
    header_rates = [rate for rate in (stream.guessed_rate, stream.average_rate) if rate]
    if len(stamps) < 2:
        return header_rates[0] if header_rates else Fraction(25)
    steps = [later - earlier for earlier, later in pairwise(stamps)]
    typical = median_low(steps)
    steady = [step for step in steps if abs(step - typical) <= typical / 4]
    measured = len(steady) / (sum(steady) * time_base)
    if interlaced(stream) and any(abs(2 * rate / measured - 1) < 0.02 for rate in header_rates):
        measured /= 2  # Each field has a packet of its own.
    usual = min(_USUAL_RATES, key=lambda rate: abs(rate - measured))
    for rate in [*(rate for rate in header_rates if rate.denominator <= 1001), usual]:
        if abs(rate / measured - 1) < 0.02:
            return rate
    return measured.limit_denominator(1001) or measured


def _orientation(frame: av.VideoFrame) -> Orientation:
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return Orientation()
    # The matrix takes (x, y) to (a x + c y, b x + d y).
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    if abs(a) >= abs(b):
        return Orientation(transpose=False, flip_x=a < 0, flip_y=d < 0)
    return Orientation(transpose=True, flip_x=c < 0, flip_y=b < 0)


def fingerprint_of(source: Media, meter: Meter | None = None) -> str:
    """A hash of the size and of five ranges. Users store it, so this must never change.

    A stream's is made of its count of media segments and two of them, and of no address.
    """
    if isinstance(source, Presentation):
        parts = map(fingerprint_of, source.samples(meter or Meter()))
        return sha256(" ".join([str(len(source.picture)), *parts]).encode()).hexdigest()
    length = min(_FINGERPRINT_RANGE_BYTES, source.size)
    digest = sha256(str(source.size).encode())
    for quarter in range(_FINGERPRINT_RANGES):
        digest.update(source.read((source.size - length) * quarter // 4, length) if length else b"")
    return digest.hexdigest()
