"""A synthetic voice, near enough to speech for a voice activity model."""

import numpy as np
import numpy.typing as npt

# The first three resonances of the vowels in "father", "see", "boot" and "bed", in Hz.
_FORMANTS = [(730, 1090, 2440), (270, 2290, 3010), (300, 870, 2240), (530, 1840, 2480)]


def vowels(seed: int, length: int, rate: int = 16_000) -> npt.NDArray[np.int16]:
    """`length` int16 samples of syllables, five a second, with a gliding pitch."""
    chance, times_s = np.random.default_rng(seed), np.arange(length) / rate
    knots_s = np.arange(0, times_s[-1] + 0.2, 0.2)
    pitch = np.interp(times_s, knots_s, chance.uniform(100, 170, len(knots_s)))
    formants = [
        np.interp(times_s, knots_s, each) for each in chance.choice(_FORMANTS, len(knots_s)).T
    ]
    phase = 2 * np.pi * np.cumsum(pitch) / rate
    wave = sum(
        np.sin(n * phase) / n * sum(1 / (1 + ((n * pitch - each) / 80) ** 2) for each in formants)
        for n in range(1, 25)
    )
    wave *= np.abs(np.cos(5 * np.pi * times_s))
    return np.asarray(12_000 * wave / np.abs(wave).max(), np.int16)
