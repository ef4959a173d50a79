"""Voice activity: when someone is talking, in any language. Singing mostly does not count."""

import numpy as np
from numpy.typing import NDArray

from tailslate.contract import Models, Sound

# Silero VAD scores steps of this many samples: 32 ms.
STEP_SAMPLES = 512
# A step is speech from this score on. It is a probability of 0.5, as the model's makers advise.
SPEECH_SCORE = 128


def steps_of(sound: Sound) -> NDArray[np.int16]:
    """The samples as `[windows, steps, STEP_SAMPLES]`, with zeros to fill the last step."""
    windows, length = sound.samples.shape
    padded = np.pad(sound.samples, ((0, 0), (0, -length % STEP_SAMPLES)))
    return padded.reshape(windows, -1, STEP_SAMPLES)


async def speech_scores(sound: Sound, models: Models) -> NDArray[np.uint8]:
    """`[windows, steps]`: the probability that each step is speech, times 255."""
    steps = steps_of(sound)
    scores = np.zeros(steps.shape[:2], np.uint8)
    if (audible := sound.samples.any(axis=1)).any():
        answer = await models.infer("voice_activity", samples=steps[audible].astype(np.int32))
        scores[audible] = answer["speech"]
    return scores


async def speech_shares(sound: Sound, models: Models) -> list[tuple[float, ...]]:
    """For each window, the share of each of its seconds that is speech, from 0 to 1.

    The pipeline must name `voice_activity` in its `uses`. A window that is not a whole number of
    seconds is divided evenly into the nearest number.
    """
    is_speech = await speech_scores(sound, models) >= SPEECH_SCORE
    seconds = max(1, round(sound.samples.shape[1] / sound.rate))
    return [
        tuple(round(float(second.mean()), 2) for second in np.array_split(window, seconds))
        for window in is_speech
    ]
