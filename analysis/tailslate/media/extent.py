"""Finds where a stream really ends, and where its keyframes are, in its own timestamps."""

from array import array
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count, islice, pairwise

import av
from av.stream import Discard

from tailslate.media.demuxer import JUMP_S, Demuxer

# An index holds decoding times. A keyframe shows at most this many packets later: H.264 and HEVC
# allow 16 leading B-frames, and the decoder's own delay comes on top.
_MAX_REORDERED = 20

# Other formats have no index or, like MPEG program streams, list every packet as a keyframe.
_INDEXED_FORMATS = ("mov", "matroska", "avi")

# How many places of a transport stream are checked for jumps in its timestamps.
_JUMP_CHECKS = 16

# How many packets `seeking_alters_timestamps` compares: a few GOPs of broadcast video.
_PACKETS_COMPARED = 48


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
    for packet in demuxer.packets():
        stamp = packet.dts if by_dts or packet.pts is None else packet.pts
        if stamp is None:
            continue
        if packet.is_keyframe:
            tail.keyframes.append(stamp)
        if not (packet.is_discard or packet.is_corrupt) and (not found or stamp > tail.last):
            tail.last, tail.duration, found = stamp, packet.duration or 0, True
    if by_dts:
        tail.lag = _MAX_REORDERED * tail.duration
    tail.any_end = max(tail.last + tail.duration, _end_of_sound(demuxer, tail))
    return tail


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


def timestamps_jump(demuxer: Demuxer, size: int) -> bool:
    """Whether this is a broadcast-style stream whose clock restarts or leaps along the way."""
    if demuxer.container.format.name not in {"mpegts", "mpeg"}:
        return False
    stamps = [packet.dts for packet in islice(demuxer.packets(), 1)]
    for check in range(1, _JUMP_CHECKS):
        with suppress(av.FFmpegError):
            demuxer.container.seek(size * check // _JUMP_CHECKS, unsupported_byte_offset=True)
            stamps += [packet.dts for packet in islice(demuxer.packets(), 1)]
    known = [stamp for stamp in stamps if stamp is not None]
    if (claimed := claimed_end(demuxer)) is not None:
        known.append(claimed)
    steps = [(later - earlier) * demuxer.time_base for earlier, later in pairwise(known)]
    # Credits take few bytes a second, so a long step may be no jump. A false alarm only costs time.
    return bool(steps) and (
        min(steps) < -Fraction(1, 4) or max(steps) > JUMP_S + 8 * sorted(steps)[len(steps) // 2]
    )


def seeking_alters_timestamps(demuxer: Demuxer) -> bool:
    """Whether packets get other timestamps after a seek, as in an MXF file with a broken index."""
    if demuxer.container.format.name != "mxf":
        return False
    stamps = {packet.pos: packet.dts for packet in islice(demuxer.packets(), _PACKETS_COMPARED)}
    for stamp in list(stamps.values())[: _PACKETS_COMPARED // 2 : 5]:
        demuxer.seek(stamp or 0)
        if any(stamps.get(packet.pos) != packet.dts for packet in islice(demuxer.packets(), 1)):
            return True
    return False
