"""A job's steps, run one by one, for tests that choose the segments' length."""

import asyncio

from tailslate.engine.conclusion import conclude
from tailslate.engine.phrases import embed_phrases
from tailslate.engine.planner import plan
from tailslate.engine.registry import load_pipelines, models_used
from tailslate.engine.scanner import scan
from tailslate.engine.segments import Scan
from tailslate.media.opening import open_source
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate_connector import InProcess
from tailslate_models import fetch
from tailslate_models.library import ModelLibrary


def run(path, pipelines, segment_s):
    """The result. Segments go last first, and through JSON, as a cluster might take them."""
    return asyncio.run(_run(path, load_pipelines(pipelines), segment_s))


async def _run(path, pipelines, segment_s):
    models = [fetch(name) for name in models_used(pipelines)]
    pins = {model.id.name: model.id for model in models}
    scans = []
    async with InProcess({model.id.served_name: model.path for model in models}) as connector:
        with open_source(path) as source:
            video, probing = probe(source)
            with Reader(source, video) as reader:
                while segments := plan(video, pipelines, scans, segment_s):
                    for segment in reversed(segments):
                        scanned = await scan(reader, segment, pipelines, connector, pins)
                        scans.append(Scan.model_validate_json(scanned.model_dump_json()))
    pipelines = embed_phrases(pipelines, ModelLibrary())
    return conclude(
        video, pipelines, scans, probing=probing, models=pins, backend=connector.backend
    )
