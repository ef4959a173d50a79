"""Hashes of sound that survive a change of volume or codec, and where two episodes share them.

Each bit is the sign of a difference between the energies of neighbouring bands, over time.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tailslate import Sound

Hashes = NDArray[np.uint32]
"""One for each `HOP_S`, counted from the video's zero. Zero stands for silence."""

_HOP, _FRAME = 512, 4096  # In samples. Long frames hide that two episodes' grids are not aligned.
HOP_S = _HOP / Sound.rate
_LAG_HOPS = 2
_BAND_EDGES = np.round(np.geomspace(250, 3500, 34) * _FRAME / Sound.rate).astype(int)
_TAPER = np.hanning(_FRAME).astype(np.float32)
_SILENT_RMS = 2  # Of 32,768: about -84 dB.

# Copies of one sound differ in about 13% of their bits, and unrelated sounds in 50%.
_SAME_BELOW = 0.36
# Silence in both says little: this share of a hop that plainly differs.
_SILENCE_PENALTY = 0.1
# A shared stretch ends where its score has fallen by as much as this much unrelated sound costs.
_GIVE_UP_S = 1.5

# Offsets are proposed by exact matches of this many bits, since all 32 rarely survive.
_KEY_BITS = 22
_MIN_VOTES = 8
_MAX_OFFSETS = 3


def hashes_of(window: NDArray[np.int16]) -> Hashes:
    lead = _LAG_HOPS * _HOP // 2
    padded = np.pad(window.astype(np.float32), _FRAME // 2 + lead)
    frames = sliding_window_view(padded, _FRAME)[::_HOP][: len(window) // _HOP + _LAG_HOPS]
    power = np.abs(np.fft.rfft(frames * _TAPER)[:, : _BAND_EDGES[-1]]) ** 2
    slopes = np.diff(np.log(np.add.reduceat(power, _BAND_EDGES[:-1], axis=1) + 1), axis=1)
    bits = slopes[_LAG_HOPS:] > slopes[:-_LAG_HOPS]
    bits[frames[_LAG_HOPS // 2 : -_LAG_HOPS // 2].std(axis=1) < _SILENT_RMS] = False
    return np.packbits(bits, axis=1).view("<u4")[:, 0]


def shared_offsets(one: Hashes, other: Hashes) -> list[float]:
    """The likeliest times in seconds by which a sound comes later in `other` than in `one`."""
    keys = []
    for hashes in (one, other):
        key, first, count = np.unique(
            hashes >> (32 - _KEY_BITS), return_index=True, return_counts=True
        )
        telling = (key != 0) & (count <= 2)  # A hum or a loop matches at any offset.
        keys.append((key[telling], first[telling]))
    _, here, there = np.intersect1d(keys[0][0], keys[1][0], assume_unique=True, return_indices=True)
    votes = np.bincount(keys[1][1][there] - keys[0][1][here] + len(one), minlength=1)
    offsets: list[float] = []
    while len(offsets) < _MAX_OFFSETS and votes[best := int(votes.argmax())] >= _MIN_VOTES:
        offsets.append((best - len(one)) * HOP_S)
        votes[max(0, best - 8) : best + 9] = 0
    return offsets


def shared_stretch(
    one: Hashes, other: Hashes, offset_s: float, around_s: float
) -> tuple[float, float] | None:
    """The stretch of `one` around a time that `other` has too, at about this offset."""
    middle, guess = round(around_s / HOP_S), round(offset_s / HOP_S)
    nearby = np.arange(middle - round(2 / HOP_S), middle + round(2 / HOP_S))
    shift = max(range(guess - 6, guess + 7), key=lambda s: _scores(one, other, s, nearby).sum())
    if _scores(one, other, shift, nearby).sum() <= 0:
        return None
    before = _reach(_scores(one, other, shift, np.arange(middle - 1, -1, -1)))
    after = _reach(_scores(one, other, shift, np.arange(middle, len(one))))
    return (middle - before) * HOP_S, (middle + after) * HOP_S


def _scores(one: Hashes, other: Hashes, shift: int, hops: NDArray[np.int64]) -> NDArray[np.float64]:
    """Above zero for each hop that sounds the same in both."""
    unrelated = _SAME_BELOW - 0.5
    scores = np.full(len(hops), unrelated)
    heard = (hops >= max(0, -shift)) & (hops < min(len(one), len(other) - shift))
    here, there = one[hops[heard]], other[hops[heard] + shift]
    alike = _SAME_BELOW - np.bitwise_count(here ^ there) / 32
    alike[(here == 0) | (there == 0)] = unrelated
    alike[(here == 0) & (there == 0)] = unrelated * _SILENCE_PENALTY
    scores[heard] = alike
    return scores


def _reach(scores: NDArray[np.float64]) -> int:
    """How many of these hops belong to a shared stretch that begins with the first."""
    totals = np.concatenate([[0], np.cumsum(scores)])
    lost = np.maximum.accumulate(totals) - totals > (0.5 - _SAME_BELOW) * _GIVE_UP_S / HOP_S
    return int(totals[: lost.argmax() if lost.any() else None].argmax())
