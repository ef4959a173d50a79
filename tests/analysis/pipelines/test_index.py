"""Which frames are embedded. A mean of the pixels stands in for SigLIP, which is slow."""

import asyncio
from itertools import pairwise

import numpy as np
import pytest

from tailslate import Look
from tailslate.embeddings.frames import WIDTH, from_bytes
from tailslate.engine.planner import plan
from tailslate.engine.scanner import scan
from tailslate.engine.segments import Scan, Segment, seen_by
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tailslate.pipelines.index import Index
from tailslate.result import Work
from tailslate_models import ModelId
from tests.films import encode, shot

PINS = {"visual_recognition": ModelId("visual_recognition", 1, "a" * 64)}
BLACK = np.zeros((96, 160, 3), np.uint8)


class MeanLevel:
    backend = "onnxruntime"

    async def infer(self, model, tensors):
        levels = tensors["pixels"].mean(axis=(1, 2, 3))
        return {"embedding": np.repeat(levels[:, None], WIDTH, axis=1)}


def scene(seed):
    return next(shot(seed, 1))


def indexed(path, segment_s=1000, earlier=lambda video: ([], [])):
    """The spans of the frames, and how many were embedded. `earlier` gives scans and segments."""
    pipelines = {"index": Index(every_s=1)}
    with FileSource(path) as source, Reader(source, video := probe(source)[0]) as reader:
        scans, segments = earlier(video)
        while segments := segments or plan(video, pipelines, scans, segment_s):
            done = asyncio.run(scan(reader, segments.pop(), pipelines, MeanLevel(), PINS))
            scans.append(Scan.model_validate_json(done.model_dump_json()))
    assert segment_s > video.seconds(video.span.length) or any(s.segment.span.start for s in scans)
    stored = pipelines["index"].artefact(video, seen_by("index", pipelines["index"], scans))
    spans = [(start_s, end_s) for start_s, end_s, _ in from_bytes(stored).tolist()]
    return spans, sum(each.work.inferences.get("visual_recognition", 0) for each in scans)


def clip(folder, pictures):
    """An MP4's index is too vague to divide so few frames into segments."""
    return encode(folder / "clip.mkv", pictures, rate=2, options={"g": "3"})


@pytest.mark.parametrize("segment_s", [1000, 1, 2.5])
def test_black_frames_and_those_like_the_one_before_are_not_embedded(tmp_path, segment_s):
    with_car = scene(2).copy()
    with_car[40:58, 60:90] = 255 - with_car[40:58, 60:90]
    dark = [scene(seed) // 6 for seed in (3, 4)]
    seconds = [scene(1)] * 3 + [BLACK] * 2 + [scene(1), scene(2), scene(2), with_car, *dark]
    spans, embedded = indexed(clip(tmp_path, np.repeat(seconds, 2, axis=0)), segment_s)
    assert spans == [(0, 3), (5, 6), (6, 8), (8, 9), (9, 10), (10, 11)]
    assert embedded == 6


def test_a_slow_dissolve_is_embedded_as_it_drifts(tmp_path):
    mixes = np.linspace(0, 1, 80)
    path = clip(tmp_path, [(scene(1) * (1 - m) + scene(2) * m).astype(np.uint8) for m in mixes])
    spans, embedded = indexed(path)
    assert 4 <= embedded == len(spans) <= 20
    assert all(a[1] == b[0] for a, b in pairwise(spans))
    assert indexed(path, 3) == (spans, embedded)


def test_a_short_video_that_begins_black_is_still_indexed(tmp_path):
    assert indexed(clip(tmp_path, [BLACK, scene(1)])) == ([(0.5, 1)], 1)
    assert indexed(clip(tmp_path, [BLACK] * 4)) == ([], 0)


def test_what_an_earlier_release_scans_is_scanned_again(tmp_path):
    def earlier(video):
        first, *others = plan(video, {"index": Index(every_s=1)}, [], 1)
        assert others
        # It kept nothing of a frame with no label. It has also taken the first repeat.
        return [Scan(segment=first, observations={}, damaged=[], work=Work())] * 2, others

    path = clip(tmp_path, np.repeat([scene(1), scene(2), scene(3), scene(3), scene(4)], 2, axis=0))
    assert indexed(path, earlier=earlier) == ([(0, 1), (1, 2), (2, 4), (4, 5)], 4)


def test_a_job_that_the_first_release_began_starts_again(tmp_path):
    def earlier(video):
        looks = {"index": [Look(span=video.span, size=(224, 224), every=video.ticks(1))]}
        done, queued = (
            Segment(round=0, span=(video.ticks(at), video.ticks(at + 1)), looks=looks, share=0.1)
            for at in (0, 1)
        )
        scores = {"index": [(0, {"dog": 0.9})]}
        return [Scan(segment=done, observations=scores, damaged=[], work=Work())], [queued]

    path = clip(tmp_path, [scene(1), scene(1), scene(2), scene(2)])
    assert indexed(path, earlier=earlier) == ([(0, 1), (1, 2)], 2)
