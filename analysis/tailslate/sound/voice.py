"""Voice activity: when someone is talking, in any language. Singing mostly does not count."""

import numpy as np

from tailslate.contract import Models, Sound

# Silero VAD scores steps of this many samples: 32 ms.
_STEP_SAMPLES = 512
# A step is speech from this score on. It is a probability of 0.5, as the model's makers advise.
_SPEECH_SCORE = 128


async def speech_shares(sound: Sound, models: Models) -> list[tuple[float, ...]]:
    """For each window, the share of each of its seconds that is speech, from 0 to 1.

    The pipeline must name `voice_activity` in its `uses`. A window that is not a whole number of
    seconds is divided evenly into the nearest number.
    """
    windows, length = sound.samples.shape
    padded = np.pad(sound.samples, ((0, 0), (0, -length % _STEP_SAMPLES)))
    steps = padded.reshape(windows, -1, _STEP_SAMPLES)
    is_speech = np.zeros(steps.shape[:2], bool)
    if (audible := sound.samples.any(axis=1)).any():
        answer = await models.infer("voice_activity", samples=steps[audible].astype(np.int32))
        is_speech[audible] = answer["speech"] >= _SPEECH_SCORE
    seconds = max(1, round(length / sound.rate))
    return [
        tuple(round(float(second.mean()), 2) for second in np.array_split(window, seconds))
        for window in is_speech
    ]
