import numpy as np

from tailslate import analyze
from tailslate.evaluation.samples import from_videos
from tailslate.pipelines.text import Text
from tailslate_models.library import ModelLibrary


def test_the_recogniser_is_calibrated_on_the_strips_that_a_pipeline_sends_it(sample):
    sent = []

    class Recorder:
        def __init__(self, models):
            self.models = models

        async def infer(self, model, /, **inputs):
            if model == "text_recognition":
                sent.extend(inputs["pixels"])
            return await self.models.infer(model, **inputs)

    class RecordedText(Text):
        async def observe(self, batch, models):
            return await super().observe(batch, Recorder(models))

    # Both take 5 frames of the 75 seconds.
    analyze(sample, {"text": RecordedText(every_s=15)})
    library = ModelLibrary()
    samples = from_videos(library, library.fetch("text_recognition"), [str(sample)], 5)

    assert len(samples) == 5
    for strip in samples.tensors["pixels"]:
        assert strip.shape == (48, 320, 3)
        assert any(np.array_equal(strip[:, : each.shape[1]], each[:, :320]) for each in sent)
