"""Finds silence: stretches in which no sample of the mono mix is above a level."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from tailslate import Sound, Span, Video

QuietRuns = list[tuple[int, int]]
"""A window's silent stretches, each from its first sample up to the next loud one."""

_FULL_SCALE = 2**15

SHORTEST_PAUSE_S = 0.25
"""Over black, shorter silence is only a gap between two words or notes."""
# Lossy codecs smear sound into the silence beside it, by up to about this long.
_SMEAR_S = 0.1


def quiet_runs(sound: Sound, level_db: float, shortest_s: float) -> Iterator[QuietRuns | None]:
    """For each window, the stretches that are long enough or may go on in a neighbour."""
    limit = _FULL_SCALE * 10 ** (level_db / 20)
    for samples in sound.samples:
        loud = np.flatnonzero((samples > limit) | (samples < -limit))
        starts, ends = np.append(0, loud + 1), np.append(loud, len(samples))
        at_edge = (starts == 0) | (ends == len(samples))
        kept = (starts < ends) & (at_edge | (ends - starts >= shortest_s * sound.rate))
        yield list(zip(starts[kept].tolist(), ends[kept].tolist(), strict=True)) or None


def silences(video: Video, windows: Mapping[int, QuietRuns], shortest_s: float) -> Iterator[Span]:
    """The windows' stretches, joined across their edges."""
    joined: list[tuple[int, int]] = []  # In samples from the video's zero.
    samples_per_tick = Sound.rate * video.time_base
    for time, runs in windows.items():
        offset = round(time * samples_per_tick)
        for start, end in runs:
            # A window may not be a whole number of samples, so its edge may be off by one.
            continues = joined and start == 0 and offset - joined[-1][1] <= 1
            joined.append((joined.pop()[0] if continues else offset + start, offset + end))
    for edges in joined:
        span = Span(*(round(edge / samples_per_tick) for edge in edges)).clip(video.span)
        if span.length >= video.ticks(shortest_s):
            yield span


def silent_parts(video: Video, black: Span, pauses: Iterable[Span]) -> Iterator[Span]:
    """Where a stretch of black is silent. With no sound track, all of it is."""
    smear = video.ticks(_SMEAR_S)
    for pause in pauses if video.has_sound else [black]:
        if (part := pause.clip(black)).length:
            start = black.start if part.start - black.start <= smear else part.start
            end = black.end if black.end - part.end <= smear else part.end
            if end - start >= min(black.length, video.ticks(SHORTEST_PAUSE_S)):
                yield Span(start, end)
