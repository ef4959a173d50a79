"""Finds out whether a stream's timestamps can be trusted, without reading all of it."""

from fractions import Fraction
from itertools import islice, pairwise
from statistics import median_high
from typing import NamedTuple

from tailslate.media.demuxer import JUMP_S, Demuxer, is_jump

# A transport stream's clock is sampled at the ends of this many equal parts.
_PARTS = 16

# A short piece at either end fits in one part, so samples come closer together there: each is this
# many times further from the end than the one before. They are denser at the start, where the
# restarted clock soon overtakes the first.
_START_SPACING, _END_SPACING = 1.25, 2

# This much of each end is read packet by packet, and so is any stretch that is no longer.
_READ_IN_ORDER_BYTES = 256 * 1024

# Where the clock runs this many times faster per byte than usual, it may have leapt. Or the
# picture is only simple, as credits are.
_SUSPICIOUS_PACE = 8

# How many packets `seeking_alters_timestamps` compares: a few GOPs of broadcast video.
_PACKETS_COMPARED = 48


class _Sample(NamedTuple):
    offset: int
    time_s: Fraction


def timestamps_jump(demuxer: Demuxer, size: int) -> bool:
    """Whether this is a broadcast-style stream whose clock restarts or leaps along the way."""
    if demuxer.container.format.name not in {"mpegts", "mpeg"}:
        return False
    if _jumps_before(demuxer, 2 * _READ_IN_ORDER_BYTES):
        return True
    samples = sorted({each for at in _offsets(size) if (each := _sample(demuxer, at))})
    if len(samples) > 1:
        paces = ((b.time_s - a.time_s) / max(1, b.offset - a.offset) for a, b in pairwise(samples))
        usual_pace = median_high(paces)
        if any(_jumps_between(demuxer, *pair, usual_pace) for pair in pairwise(samples)):
            return True
    if not samples:
        return False
    demuxer.seek_byte(min(samples[-1].offset, max(0, size - _READ_IN_ORDER_BYTES)))
    return _jumps_before(demuxer, size)


def _offsets(size: int) -> list[int]:
    offsets = [size * part // _PARTS for part in range(1, _PARTS)]
    for spacing, end in [(_START_SPACING, 0), (_END_SPACING, size)]:
        distance = float(_READ_IN_ORDER_BYTES)
        while distance * (spacing - 1) < size / _PARTS and distance < size:
            offsets.append(abs(end - round(distance)))
            distance *= spacing
    return sorted(offsets)


def _sample(demuxer: Demuxer, offset: int) -> _Sample | None:
    demuxer.seek_byte(offset)
    stamps = (packet.dts for packet in demuxer.packets() if packet.dts is not None)
    return next((_Sample(offset, stamp * demuxer.time_base) for stamp in stamps), None)


def _jumps_between(demuxer: Demuxer, first: _Sample, last: _Sample, usual_pace: Fraction) -> bool:
    step_s, length = last.time_s - first.time_s, last.offset - first.offset
    if step_s < JUMP_S + _SUSPICIOUS_PACE * usual_pace * length:
        return step_s < 0 and is_jump(step_s)
    if length > _READ_IN_ORDER_BYTES and (middle := _sample(demuxer, first.offset + length // 2)):
        halves = pairwise([first, middle, last])
        return any(_jumps_between(demuxer, *half, usual_pace) for half in halves)
    demuxer.seek_byte(first.offset)
    return _jumps_before(demuxer, last.offset + _READ_IN_ORDER_BYTES)


def _jumps_before(demuxer: Demuxer, offset: int) -> bool:
    """Whether the clock jumps from one packet to the next, between here and a byte offset."""
    expected = None
    for packet in demuxer.packets():
        stamp = expected if packet.dts is None else packet.dts  # Not every packet has one.
        if stamp is not None:
            if expected is not None and is_jump((stamp - expected) * demuxer.time_base):
                return True
            expected = stamp + (packet.duration or 0)
        if (packet.pos or 0) > offset:
            break
    return False


def seeking_alters_timestamps(demuxer: Demuxer) -> bool:
    """Whether frames get other times after a seek, as in an MXF file with a broken index."""
    if demuxer.container.format.name != "mxf":
        return False

    # An intact file too may give the first packet after a seek another decoding timestamp.
    def stamps(count: int) -> dict[int | None, int | None]:
        return {p.pos: p.dts if p.pts is None else p.pts for p in islice(demuxer.packets(), count)}

    in_order = stamps(_PACKETS_COMPARED)
    for stamp in list(in_order.values())[: _PACKETS_COMPARED // 2 : 5]:
        demuxer.seek(stamp or 0)
        if not stamps(1).items() <= in_order.items():
            return True
    return False
