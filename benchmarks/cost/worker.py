"""One process of the comparison of architectures. It prints what it sent to the models.

python -m benchmarks.cost.worker FILM ADDRESS|- [START_S...]

With starts, it puts one frame a second of each such segment to both models. Without, it runs
`credits`. `-` runs the models in this process.
"""

import asyncio
import json
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from tailslate import Look, Pipeline, Span
from tailslate.engine.inference import pin_served
from tailslate.engine.planner import SEGMENT_S, plan
from tailslate.engine.scanner import scan
from tailslate.lettering.lines import detection_size, find_lines
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tailslate.pipelines.credits import Credits
from tailslate.pipelines.credits.observation import SIGLIP_SIZE
from tailslate_connector import InProcess, TritonPool
from tailslate_models import fetch


class EverySecond(Pipeline[int]):
    uses = ("text_detection", "visual_recognition")
    starts_s: list[float]

    def look(self, video, seen):
        for start_s in self.starts_s:
            span = Span(video.ticks(start_s), video.ticks(start_s + SEGMENT_S))
            yield Look(span=span, size=detection_size(video), every=video.ticks(1))

    async def observe(self, batch, models):
        lines = await find_lines(batch.pixels, models)
        small = [cv2.resize(f, SIGLIP_SIZE, interpolation=cv2.INTER_AREA) for f in batch.pixels]
        await models.infer("visual_recognition", pixels=np.stack(small))
        return [len(boxes) for boxes in lines]

    def conclude(self, video, seen):
        return []


class Counting(TritonPool):
    sent_bytes = 0

    async def infer(self, model, tensors):
        self.sent_bytes += sum(tensor.nbytes for tensor in tensors.values())
        return await super().infer(model, tensors)


async def main(film: str, address: str, *starts_s: str) -> None:
    pipeline = EverySecond(starts_s=starts_s) if starts_s else Credits()
    if address == "-":
        models = map(fetch, pipeline.uses)
        connector = InProcess({model.id.served_name: model.path for model in models}, threads=1)
    else:
        connector = Counting([address])
    pipelines, scans = {"it": pipeline}, []
    async with connector:
        pins = await pin_served(connector, pipeline.uses)
        with FileSource(Path(film)) as source, Reader(source, probe(source)[0]) as reader:
            while segments := plan(reader.video, pipelines, scans):
                scans += [await scan(reader, part, pipelines, connector, pins) for part in segments]
        report = {"sent_bytes": getattr(connector, "sent_bytes", 0)}
        if address == "-":  # Its one thread has loaded the models and run them, and nothing else.
            report["inference_s"] = connector._threads.submit(time.thread_time).result()
    print(json.dumps(report))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
