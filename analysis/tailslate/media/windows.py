"""Groups the windows of sound that pipelines asked for into batches."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from time import perf_counter

import numpy as np

from tailslate.contract import Sound
from tailslate.media.reader import Reader
from tailslate.video import Span

# The largest batch that `voice_activity` takes on Triton: a minute of sound in windows of 4 s.
_MAX_BATCH_WINDOWS = 16


def sounds(reader: Reader, windows: Iterable[Span]) -> Iterator[Sound]:
    """The windows that can be decoded, each once, in batches of one window length."""
    ordered = sorted(set(windows), key=lambda window: (window.length, window.start))
    for length, group in groupby(ordered, lambda window: window.length):
        alike = list(group)
        for first in range(0, len(alike), _MAX_BATCH_WINDOWS):
            began = perf_counter()
            decoded = {
                window.start: samples
                for window in alike[first : first + _MAX_BATCH_WINDOWS]
                if (samples := reader.samples(window)) is not None
            }
            reader.busy_s += perf_counter() - began
            if decoded:
                yield Sound(reader.video, list(decoded), length, np.stack(list(decoded.values())))
