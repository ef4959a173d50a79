"""A skimming look goes without some B-frames: the same ones, however the video is read."""

from itertools import pairwise

import numpy as np
import pytest

from tailslate import Look, Span
from tailslate.media.batches import batches
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tests.films import encode, shot

FRAMES, CONTEXT = 90, 5
PYRAMID = "keyint=30:bframes=3:b-adapt=0:scenecut=0"
FORMATS = {
    "pyramid.mp4": {"options": {"x264-params": PYRAMID}},
    "open_gop.ts": {"options": {"x264-params": f"{PYRAMID}:open-gop=1"}},
    "rounded_times.mkv": {"options": {"x264-params": PYRAMID}},
    "variable_rate.mp4": {
        "options": {"x264-params": PYRAMID},
        "times": [*range(60), *range(62, 122, 2)],
    },
    "mpeg2.ts": {"codec": "mpeg2video", "options": {"bf": "2", "g": "30", "qmax": "2", "b": "5M"}},
}


@pytest.fixture(scope="module", params=FORMATS)
def reader(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("skimming") / request.param
    [still] = shot(0, 1)
    noise = np.random.default_rng(0).integers(0, 40, (FRAMES // 4 + 2, *still.shape))
    # The picture drifts from one grain to the next, which a B-frame can predict from both sides.
    grain = (noise[n // 4] * (4 - n % 4) + noise[n // 4 + 1] * (n % 4) for n in range(FRAMES))
    encode(path, (np.uint8(still * 0.8 + each / 4) for each in grain), **FORMATS[request.param])
    with FileSource(path) as source, Reader(source, probe(source)[0]) as reader:
        yield reader


def look_at(reader, **more):
    return Look(span=reader.video.span, size=(16, 8), **more)


def read(reader, look, segments, company=()):
    """By time, each of the look's frames with its context. A skipped frame is None."""
    found = {}
    for segment in segments:
        for batch in batches(reader, [*company, look], segment):
            if batch.look == look:
                pixels = enumerate([*batch.before, *batch.pixels], -len(batch.before))
                run = [None if at in batch.skipped else each.tobytes() for at, each in pixels]
                for at, time in enumerate(batch.times, len(batch.before)):
                    assert time not in found
                    found[time] = run[max(0, at - look.context) : at + 1]
    return dict(sorted(found.items()))


def test_skimming_decodes_fewer_frames_and_leaves_the_others_as_they_are(reader):
    whole = read(reader, look_at(reader), [reader.video.span])
    reader.take_stats()
    skimmed = read(reader, look_at(reader, skim=True), [reader.video.span])
    skipped = [frames == [None] for frames in skimmed.values()]
    assert reader.take_stats()[0].frames_decoded == FRAMES - sum(skipped) < 0.95 * FRAMES
    assert list(skimmed) == list(whole)
    assert all(frames in ([None], whole[time]) for time, frames in skimmed.items())
    assert (True, True) not in pairwise(skipped)


@pytest.mark.parametrize("order", [1, -1])
def test_the_same_frames_are_skipped_in_any_segments_and_any_company(reader, order):
    video, look = reader.video, look_at(reader, skim=True, context=CONTEXT)
    edges = [*range(*video.span, 7 * video.frame_ticks + 1), video.span.end]
    segments = [Span(*ends) for ends in pairwise(edges)][::order]
    alone = read(reader, look, [video.span])
    assert read(reader, look, segments) == alone
    for other in (look_at(reader, context=2), look_at(reader, every=5 * video.frame_ticks)):
        assert read(reader, look, segments, [other]) == alone
        assert read(reader, other, segments, [look]) == read(reader, other, [video.span])


def test_a_look_that_does_not_skim_is_stored_as_the_first_release_expects():
    assert "skim" not in Look(span=Span(0, 1), size=(8, 8)).model_dump_json()


def test_a_sparse_look_cannot_skim():
    with pytest.raises(ValueError, match="only a look at every frame can skim"):
        Look(span=Span(0, 100), size=(8, 8), every=10, skim=True)
