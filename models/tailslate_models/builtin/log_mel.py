"""Whisper's input, the log-mel spectrogram, computed inside its graph."""

import numpy as np
import numpy.typing as npt

from tailslate_models.onnx.graph import Graph

_RATE = 16_000
# Windows of 25 ms, every 10 ms.
_WINDOW, _HOP = 400, 160
_BINS, _BANDS = _WINDOW // 2 + 1, 80
# What is more than this many powers of ten below the loudest band counts as silence.
_RANGE = 8
# Sines and logarithms differ in their last bits between processors. Rounding to this many decimals
# gives the graph the same bytes, and so the same name, on all of them.
_DECIMALS = 7


def log_mel(graph: Graph, samples: str) -> str:
    """16-bit `samples` [N, T] to [N, 80, T / 160]."""
    op, constant = graph.op, graph.constant
    x = graph.reshape(op("Div", graph.cast(samples, np.float32), constant(2**15)), 0, 1, -1)
    # Windows are centred on their times. One sample less at the end leaves out the last.
    edges = constant([0, 0, _WINDOW // 2, 0, 0, _WINDOW // 2 - 1], np.int64)
    x = op("Conv", op("Pad", x, edges, mode="reflect"), constant(_fourier()), strides=[_HOP])
    filters = _rounded(_mel_filters())
    x = op("MatMul", constant(np.hstack([filters, filters])), op("Mul", x, x))
    x = op("Div", op("Log", op("Max", x, constant(1e-10))), constant(np.log(10)))
    loudest = op("ReduceMax", x, constant([1, 2], np.int64))
    x = op("Max", x, op("Sub", loudest, constant(_RANGE)))
    return op("Div", op("Add", x, constant(4)), constant(4))


def _fourier() -> npt.NDArray[np.float64]:
    """Kernels for each bin's real part and then its imaginary part, under a Hann window."""
    turns = 2 * np.pi * np.arange(_WINDOW) / _WINDOW
    angles = np.outer(np.arange(_BINS), turns)
    return _rounded(np.vstack([np.cos(angles), np.sin(angles)]) * np.sin(turns / 2) ** 2)[:, None]


def _mel_filters() -> npt.NDArray[np.float64]:
    """Triangles of equal area on Slaney's scale: linear to 15 mels at 1 kHz, then logarithmic."""
    mels_per_log = 27 / np.log(6.4)
    mels = np.linspace(0, 15 + mels_per_log * np.log(_RATE / 2 / 1000), _BANDS + 2)
    hertz = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) / mels_per_log))
    bins = np.linspace(0, _RATE / 2, _BINS)
    corners = np.lib.stride_tricks.sliding_window_view(hertz, 3)
    return np.array([np.interp(bins, each, [0, 2 / np.ptp(each), 0]) for each in corners])


def _rounded(values: npt.NDArray[np.float64]) -> npt.NDArray[np.float64]:
    return values.round(_DECIMALS) + 0.0  # Adding zero turns -0.0 into 0.0.
