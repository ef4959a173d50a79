"""Finds where a stream really ends, and where its keyframes are, in its own timestamps."""

from array import array
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count

import av
from av.stream import Discard

from tailslate.media.demuxer import UNRELIABLE_PACKETS, Demuxer, Packet
from tailslate.video import Checkpoint

# An index holds decoding times. A keyframe shows at most this many packets later: H.264 and HEVC
# allow 16 leading B-frames, and the decoder's own delay comes on top.
_MAX_REORDERED = 20

# Other formats have no index or, like MPEG program streams, list every packet as a keyframe.
_INDEXED_FORMATS = ("mov", "matroska", "avi")

# These formats can be read from any keyframe's byte offset, and still give the right timestamps.
_SELF_TIMED_FORMATS = ("matroska", "flv")

# Every task of a job carries the checkpoints, so they are at least this far apart.
_CHECKPOINT_S = 2

# About this many checkpoints are tried, to see that they give the times of reading in order.
_CHECKPOINTS_TRIED = 2

# A checkpoint's offset is this many packets early, so that their timestamps have settled.
_LEAD_IN_PACKETS = UNRELIABLE_PACKETS + 2


@dataclass
class Tail:
    """What reading to the end of the file showed."""

    last: int = 0
    """The last frame's timestamp."""
    duration: int = 0
    """The last frame's duration."""
    any_end: int = 0
    """Where the last packet of any stream ends. Sound may outlast the picture."""
    keyframes: list[int] = field(default_factory=list)
    lag: int = 0
    """How much later than its entry in `keyframes` a keyframe may be shown."""
    checkpoints: dict[Checkpoint, int] = field(default_factory=dict)
    """In a restamped stream, each with the timestamp of the keyframe that it leads to."""


def claimed_end(demuxer: Demuxer) -> int | None:
    """Where the header says that the longest stream ends, if it says."""
    container, stream = demuxer.container, demuxer.stream
    kind = container.format.name
    if kind == "avi":  # FFmpeg scales a short AVI's duration to fit, but not its frame count.
        return stream.frames or None
    if demuxer.restamp or container.duration is None:
        return None
    # Matroska and FLV state where they end; other formats, how long they last.
    start = 0 if kind.startswith(("matroska", "flv")) else container.start_time or 0
    return round(Fraction(start + container.duration, av.time_base) / demuxer.time_base)


def last_packets(demuxer: Demuxer, size: int, by_dts: bool) -> Tail:
    """Read from the last keyframe to the end, seeking further back until that finds one."""
    second = round(1 / demuxer.time_base) or 1
    target = claimed_end(demuxer)
    if target is not None:
        demuxer.seek(target)  # Matroska loads its index only now.
        keyframes, lag = index_of(demuxer, size)
        target = min(target, keyframes[-1] + lag) if keyframes else target
        for attempt in count():
            if (at := target - second * (2**attempt - 1)) <= (demuxer.stream.start_time or 0):
                break
            demuxer.seek(at)
            if (tail := _read_to_end(demuxer, by_dts)).keyframes:
                return tail
    demuxer.rewind()
    return _read_to_end(demuxer, by_dts)


def _read_to_end(demuxer: Demuxer, by_dts: bool) -> Tail:
    tail, found = Tail(), False
    offsets, latest = deque([0], maxlen=_LEAD_IN_PACKETS), None
    for packet in demuxer.packets():
        if (stamp := _stamp(packet, by_dts)) is None:
            continue
        if demuxer.restamp and packet.pos is not None and packet.dts is not None:
            shifts = demuxer.shift, demuxer.earlier_shift
            latest = Checkpoint(packet.dts, offsets[0], packet.pos, *shifts)
            offsets.append(packet.pos)
        if packet.is_keyframe:
            tail.keyframes.append(stamp)
            if latest:
                tail.checkpoints.setdefault(latest, stamp)
        if not (packet.is_discard or packet.is_corrupt) and (not found or stamp > tail.last):
            tail.last, tail.duration, found = stamp, packet.duration or 0, True
    if by_dts:
        tail.lag = _MAX_REORDERED * tail.duration
    tail.any_end = max(tail.last + tail.duration, _end_of_sound(demuxer, tail))
    return tail


def _stamp(packet: Packet, by_dts: bool) -> int | None:
    return packet.dts if by_dts or packet.pts is None else packet.pts


def _end_of_sound(demuxer: Demuxer, tail: Tail) -> int:
    claimed = claimed_end(demuxer)
    if claimed is None or not tail.keyframes or (claimed - tail.last) * demuxer.time_base < 1:
        return tail.last
    end = Fraction(0)
    for stream in demuxer.container.streams:
        stream.discard = Discard.default
    demuxer.seek(tail.keyframes[-1])
    with suppress(av.FFmpegError):
        for packet in demuxer.container.demux():
            if packet.pts is not None and packet.time_base:
                end = max(end, (packet.pts + (packet.duration or 0)) * packet.time_base)
    return round(end / demuxer.time_base)


def index_of(demuxer: Demuxer, size: int) -> tuple[list[int], int]:
    """The indexed keyframes still in the file, and how long after its entry one may show."""
    kind = demuxer.container.format.name
    if not kind.startswith(_INDEXED_FORMATS):
        return [], 0
    stamps, keys = array("q"), []  # An MP4 has an entry for each frame, so a list would be large.
    for entry in demuxer.stream.index_entries:
        if entry.pos < size:
            if entry.is_keyframe:
                keys.append(len(stamps))
            stamps.append(entry.timestamp)
    if kind.startswith("matroska"):  # It lists keyframes only, by presentation time.
        return list(stamps), 0
    if not keys or len(demuxer.stream.index_entries) > demuxer.index_size_at_open:
        return [], 0  # It covers only what has been read, as in some fragmented MP4s.
    lag = max(stamps[min(key + _MAX_REORDERED, len(stamps) - 1)] - stamps[key] for key in keys)
    return [stamps[key] for key in keys], lag


def checkpoints_of(demuxer: Demuxer, tail: Tail, by_dts: bool) -> list[Checkpoint]:
    """An index of a file that has just been read through, or none if its format allows none."""
    if not demuxer.restamp:
        if not demuxer.container.format.name.startswith(_SELF_TIMED_FORMATS):
            return []
        entries = demuxer.stream.index_entries  # FFmpeg made these as it read.
        found = (Checkpoint(entry.timestamp, entry.pos) for entry in entries if entry.is_keyframe)
        return _thinned(demuxer, found)
    demuxer.checkpoints = tuple(checkpoints := _thinned(demuxer, tail.checkpoints))
    for checkpoint in checkpoints[1 :: max(1, len(checkpoints) // _CHECKPOINTS_TRIED)]:
        demuxer.seek(checkpoint.timestamp)
        keyframes = (_stamp(p, by_dts) for p in demuxer.packets() if p.is_keyframe)
        if next(keyframes, None) != tail.checkpoints[checkpoint]:
            return []
    return checkpoints


def _thinned(demuxer: Demuxer, checkpoints: Iterable[Checkpoint]) -> list[Checkpoint]:
    kept: list[Checkpoint] = []
    for each in checkpoints:
        if not kept or (each.timestamp - kept[-1].timestamp) * demuxer.time_base >= _CHECKPOINT_S:
            kept.append(each)
    return kept
